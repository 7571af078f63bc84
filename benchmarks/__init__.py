"""Commands that measure the product's speed and accuracy."""

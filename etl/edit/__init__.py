"""A user's corrections: values, merges and splits, undoing and erasing. Each is one transaction."""

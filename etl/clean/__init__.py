"""From scraped text to the sung words, and one version for each song."""

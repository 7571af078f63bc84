"""Feeling and imagery, by published lexicons."""

FAMILY_MODULES = ("afinn", "imagery", "opinion", "sentistrength", "vader")

"""Counts, word lists and rules that the word-level families share."""

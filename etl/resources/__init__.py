"""Lexicon files: those inside installed packages, and those that a user downloads."""

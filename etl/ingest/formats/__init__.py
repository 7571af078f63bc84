"""A module for each kind of file. Each turns one into rows of text."""

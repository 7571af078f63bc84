"""Tokens, tags, lemmas, dependencies and names: computed once, shared by all families."""

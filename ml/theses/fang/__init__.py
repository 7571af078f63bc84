"""Fang's experiments on genre, period and popularity (chapters 4 and 5)."""

"""Filling the feature store: its tables, what is left to do, and the batches that do it."""

"""Metrics, intervals and tests, as functions of arrays. Nothing here reads the database."""

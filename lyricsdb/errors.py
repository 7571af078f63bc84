"""Failures that a user can put right."""


class UserError(Exception):
    """An expected failure. Its message names the cause and the next step, in a line or two."""

"""The error of an experiment that the data cannot support."""

from lyricsdb.errors import UserError


class TooLittleData(UserError):
    """A score would mean nothing. `versebase run` says so and goes on to the next task."""

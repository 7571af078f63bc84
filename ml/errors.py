"""The errors of an experiment that the data cannot support."""

from lyricsdb.errors import UserError


class TooLittleData(UserError):
    """A score would mean nothing. `versebase run` says so and goes on to the next task."""


class NoValues(TooLittleData):
    def __init__(self, feature_set: str) -> None:
        super().__init__(
            f"These songs have no value of {feature_set} that a model may read.\n"
            "Choose another --set. A label that comes from a feature rules out its family."
        )

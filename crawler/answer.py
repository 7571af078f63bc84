"""A question to a source, and what came of it."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Outcome(StrEnum):
    FOUND = "found"
    INSTRUMENTAL = "instrumental"
    NO_TEXT = "no_text"
    NOT_FOUND = "not_found"
    WRONG_SONG = "wrong_song"
    BLOCKED = "blocked"
    LAYOUT_CHANGED = "layout_changed"
    ERROR = "error"


# Only these say something about the song. After any other, the next crawl asks again.
KNOWN = (Outcome.FOUND, Outcome.INSTRUMENTAL)
MISSING = (Outcome.NO_TEXT, Outcome.NOT_FOUND)


@dataclass(frozen=True)
class WantedSong:
    artist: str
    title: str
    song_id: int | None = None
    duration_ms: int | None = None
    spotify_id: str | None = None


@dataclass(frozen=True)
class Page:
    url: str
    text: str
    status: int = 200
    was_redirected: bool = False


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    detail: str | None = None
    facts: dict[str, Any] = field(default_factory=dict)  # columns of raw.records
    page: Page | None = None  # kept for parsing again


INSTRUMENTAL = Answer(Outcome.INSTRUMENTAL, facts={"is_instrumental": True})


def found(**facts: Any) -> Answer:
    return Answer(Outcome.FOUND, facts=facts)


def wrong_song(artist: str, title: str) -> Answer:
    return Answer(Outcome.WRONG_SONG, f"got {title!r} by {artist!r}")


@dataclass
class Tally:
    """What has come of asking one source so far."""

    source: str
    total: int | None = None  # songs that were left to ask
    outcomes: dict[str, int] = field(default_factory=Counter)
    detail: str | None = None  # of the last answer
    stopped: str | None = None  # why the source was given up


class LookupFailed(Exception):
    """The source gave no answer about this song."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        super().__init__(detail)
        self.answer = Answer(outcome, detail)


class Disallowed(LookupFailed):
    """robots.txt rules out this page, which says nothing about the site's other pages."""


class SourceStopped(Exception):
    """The source must not, or cannot, be asked any more in this run."""

    def __init__(self, reason: str, *, blocked: bool = False) -> None:
        super().__init__(reason)
        self.blocked = blocked

"""Whom "I", "we" and "you" stand for: the singer's, or those of a quoted voice."""

import re
from bisect import bisect_right
from collections import defaultdict

from etl.features.discourse.antecedents import Entity, Mention

# A quotation that does not close soon is a stray mark.
_QUOTATION = re.compile(r'(?:“|(?<![^\s(])"(?=\S))[^"“”]{1,600}["”]')
_SPEECH_VERBS = frozenset(
    {"say", "tell", "ask", "reply", "answer", "add", "write", "cry", "scream", "shout"}
    | {"whisper", "sing", "yell", "think"}
)
# Characters from "she" to the opening mark in: she said to me, "..."
_LONGEST_LEAD_IN = 60


class Speakers:
    def __init__(self, text: str) -> None:
        self._edges = [edge for match in _QUOTATION.finditer(text) for edge in match.span()]
        self._entities: dict[tuple[str, bool], Entity] = defaultdict(Entity)
        self._quoted_speakers: dict[int, Entity] = {}

    def entity(self, pronoun: Mention) -> Entity:
        word, stretch = pronoun.phrase.word, bisect_right(self._edges, pronoun.start)
        if word == "i" and stretch in self._quoted_speakers:
            return self._quoted_speakers[stretch]
        return self._entities[word, stretch % 2 == 1]

    def note(self, mention: Mention) -> None:
        """The subject of a verb of speech is the "I" of the quotation that follows."""
        if not self._edges or mention.phrase.role != "nsubj":
            return
        line, stretch = mention.syntax.line, bisect_right(self._edges, mention.start)
        if (
            stretch % 2 == 0
            and stretch < len(self._edges)
            and self._edges[stretch] - mention.end <= _LONGEST_LEAD_IN
            and line.lemmas[line.heads[mention.phrase.head]] in _SPEECH_VERBS
        ):
            self._quoted_speakers[stretch + 1] = mention.entity

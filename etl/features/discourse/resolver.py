"""Coreference: rules for the speaker and the addressee, and a ranking model for the rest."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence

from etl.annotate.lyric import Lyric
from etl.features.discourse.antecedents import (
    Entity,
    Memory,
    Mention,
    cues_for_link,
    cues_for_none,
)
from etl.features.discourse.mentions import phrases
from etl.features.discourse.nominals import SPEAKERS
from etl.features.discourse.sentences import Sentences
from etl.features.discourse.weights import load_weights, score

MODEL = "coreference"
# Below 1, as a missed link costs more than a wrong one. Chosen on GUM's dev split.
_CAUTION = 0.7
# A quotation that does not close soon is a stray mark.
_QUOTATION = re.compile(r'(?:“|(?<![^\s(])"(?=\S))[^"“”]{1,600}["”]')
_SPEECH_VERBS = frozenset(
    {"say", "tell", "ask", "reply", "answer", "add", "write", "cry", "scream", "shout"}
    | {"whisper", "sing", "yell", "think"}
)
# Characters from "she" to the opening mark in: she said to me, "..."
_LONGEST_LEAD_IN = 60
Chooser = Callable[[Mention, Sequence[Mention]], Mention | None]


class Speakers:
    """Whom "I", "we" and "you" stand for: the singer's, or those of a quoted voice."""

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


def best_antecedent(mention: Mention, candidates: Sequence[Mention]) -> Mention | None:
    """The likeliest candidate, unless all of them together are less likely than none."""
    weights = load_weights(MODEL)
    odds = [
        math.exp(score(weights, cues_for_link(mention, earlier, rank)))
        for rank, earlier in enumerate(candidates)
    ]
    if sum(odds) < _CAUTION * math.exp(score(weights, cues_for_none(mention))):
        return None
    return candidates[odds.index(max(odds))]


def chains(lyric: Lyric, choose: Chooser = best_antecedent) -> list[list[Mention]]:
    """The entities that are mentioned more than once, in order of their first mentions."""
    sentences = lyric.shared(Sentences)
    found = {line: phrases(syntax) for line, syntax in sentences.syntax.items()}
    speakers = Speakers(lyric.text)
    first_sung: dict[int, Entity] = {}
    memory = Memory()
    entities: dict[Entity, None] = {}
    for line, offset, first in zip(lyric.lines, lyric.offsets, sentences.firsts, strict=True):
        syntax = sentences.syntax[line]
        for phrase in found[line]:
            start, end = offset + line.starts[phrase.start], offset + line.ends[phrase.end - 1]
            mention = Mention(phrase, syntax, start, end, first + phrase.sentence, Entity())
            if phrase.form == "pronoun" and phrase.word in SPEAKERS:
                mention.join(speakers.entity(mention))
            else:
                # A line that is sung again speaks of the same things again.
                entity = first_sung.get(id(phrase))
                if entity is None:
                    candidates = memory.candidates(mention)
                    earlier = choose(mention, candidates) if candidates else None
                    entity = first_sung[id(phrase)] = (earlier or mention).entity
                mention.join(entity)
                memory.add(mention)
            speakers.note(mention)
            entities[mention.entity] = None
    repeated = [entity.mentions for entity in entities if len(entity.mentions) > 1]
    for entity in entities:
        entity.mentions = []  # breaks the cycle with its mentions, which would be dear to collect
    return repeated

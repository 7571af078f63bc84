"""Coreference: rules for the speaker and the addressee, and a ranking model for the rest."""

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
from etl.features.discourse.pronouns import SPEAKERS
from etl.features.discourse.sentences import Sentences
from etl.features.discourse.weights import load_weights, score

MODEL = "coreference"
Chooser = Callable[[Mention, Sequence[Mention]], Mention | None]

# A quotation that does not close soon is a stray mark.
_QUOTATION = re.compile(r'(?:“|(?<![^\s(])"(?=\S))[^"“”]{1,600}["”]')


def best_antecedent(mention: Mention, candidates: Sequence[Mention]) -> Mention | None:
    weights = load_weights(MODEL)
    best, highest = None, score(weights, cues_for_none(mention))
    for rank, earlier in enumerate(candidates):
        strength = score(weights, cues_for_link(mention, earlier, rank))
        if strength > highest:
            best, highest = earlier, strength
    return best


def chains(lyric: Lyric, choose: Chooser = best_antecedent) -> list[list[Mention]]:
    """The entities that are mentioned more than once, in order of their first mentions."""
    sentences = lyric.shared(Sentences)
    quotations = [edge for match in _QUOTATION.finditer(lyric.text) for edge in match.span()]
    found = {line: phrases(syntax) for line, syntax in sentences.syntax.items()}
    speakers: dict[tuple[str, bool], Entity] = defaultdict(Entity)
    first_sung: dict[int, Entity] = {}
    memory = Memory()
    entities: dict[Entity, None] = {}
    for line, offset, first in zip(lyric.lines, lyric.offsets, sentences.firsts, strict=True):
        syntax = sentences.syntax[line]
        for phrase in found[line]:
            start, end = offset + line.starts[phrase.start], offset + line.ends[phrase.end - 1]
            mention = Mention(phrase, syntax, start, end, first + phrase.sentence, Entity())
            if phrase.form == "pronoun" and phrase.word in SPEAKERS:
                is_quoted = bisect_right(quotations, start) % 2 == 1
                mention.join(speakers[phrase.word, is_quoted])
            else:
                # A line that is sung again speaks of the same things again.
                entity = first_sung.get(id(phrase))
                if entity is None:
                    candidates = memory.candidates(mention)
                    earlier = choose(mention, candidates) if candidates else None
                    entity = first_sung[id(phrase)] = (earlier or mention).entity
                mention.join(entity)
                memory.add(mention)
            entities[mention.entity] = None
    return [entity.mentions for entity in entities if len(entity.mentions) > 1]

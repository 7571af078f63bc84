"""Which earlier mentions a mention could refer back to, and the cues for choosing among them."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice

from etl.features.discourse.mentions import Phrase
from etl.features.discourse.nominals import SPEAKERS
from etl.features.discourse.sentences import Syntax

_KINDS_BY_PRONOUN = {
    "he": {"male", "person", "named", "thing"},
    "she": {"female", "person", "named", "thing"},
    "it": {"thing", "group", "place"},
}
# Endings of common nouns that may be people: driver, artist, waitress.
_AGENTS = ("er", "or", "ist", "ian", "man", "ant", "ent", "ess")
_COMPLEMENTS = frozenset({"acomp", "attr", "xcomp", "ccomp", "advcl"})
_PRONOUN_CANDIDATES = 8
_NOUN_CANDIDATES = 4
# Bands for the sentences between two mentions, and for the mentions that an entity has.
_DISTANCES = (0, 1, 2, 3, 3, 5, 5, 5, 5, 5, 10)
_SIZES = (0, 1, 2, 3, 3, 5)


@dataclass(slots=True, eq=False)
class Entity:
    mentions: list[Mention] = field(default_factory=list)
    pronoun: str = ""  # he, she, it or they, once it has been called so


@dataclass(slots=True, eq=False)
class Mention:
    """A phrase where it is sung: at `[start, end)` of the text, in sentence number `sentence`."""

    phrase: Phrase
    syntax: Syntax
    start: int
    end: int
    sentence: int
    entity: Entity

    def join(self, entity: Entity) -> None:
        self.entity = entity
        entity.mentions.append(self)
        if self.phrase.form == "pronoun" and self.phrase.word not in SPEAKERS:
            entity.pronoun = self.phrase.word


class Memory:
    """The mentions so far, filed so that each look-up takes constant time."""

    def __init__(self) -> None:
        self._by_word: dict[str, list[Mention]] = defaultdict(list)
        self._by_pronoun: dict[str, list[Mention]] = defaultdict(list)

    def add(self, mention: Mention) -> None:
        phrase = mention.phrase
        if phrase.form == "pronoun":
            self._by_pronoun[phrase.word].append(mention)
            return
        if phrase.form == "demonstrative":
            self._by_pronoun["they" if phrase.word in ("these", "those") else "it"].append(mention)
            return
        self._by_word[phrase.word].append(mention)
        if phrase.form == "name":
            for word in phrase.modifiers:
                self._by_word[word].append(mention)
        if phrase.is_plural or phrase.kind == "group":
            self._by_pronoun["they"].append(mention)
        if phrase.is_plural:
            return
        if phrase.kind == "thing" and phrase.form != "name" and not phrase.word.endswith(_AGENTS):
            self._by_pronoun["it"].append(mention)
            return
        for pronoun, kinds in _KINDS_BY_PRONOUN.items():
            if phrase.kind in kinds:
                self._by_pronoun[pronoun].append(mention)

    def candidates(self, mention: Mention) -> list[Mention]:
        """Nearest first. No phrase refers to one that it lies within."""
        phrase = mention.phrase
        if phrase.form == "demonstrative":
            return []
        if phrase.form != "pronoun":
            earlier = self._by_word.get(phrase.word, [])[: -_NOUN_CANDIDATES - 1 : -1]
            return [other for other in earlier if other.end <= mention.start]
        recent = islice(reversed(self._by_pronoun[phrase.word]), 3 * _PRONOUN_CANDIDATES)
        latest: dict[Entity, Mention] = {}
        for other in recent:
            if other.end <= mention.start and other.entity.pronoun in ("", phrase.word):
                latest.setdefault(other.entity, other)
        return list(latest.values())[:_PRONOUN_CANDIDATES]


def cues_for_none(mention: Mention) -> list[str]:
    """The cues that a mention refers to nothing earlier."""
    phrase, line = mention.phrase, mention.syntax.line
    if phrase.form != "pronoun":
        form = phrase.form
        return [
            f"new {form}",
            f"new {form} {phrase.is_plural}",
            f"new {form} tail {phrase.has_tail}",
            f"new {form} modified {bool(phrase.modifiers)}",
            f"new {form == 'name'} {phrase.role}",
            f"new {form} {phrase.kind}",
            f"new word {phrase.word}",
        ]
    word, governor = phrase.word, line.heads[phrase.head]
    cues = [f"new {word}", f"new {line.norms[phrase.head]} {phrase.role}"]
    if word == "it":
        # "It is hard to say" and "it seems that" point at nothing.
        later = mention.syntax.children[governor][-6:]
        roles = " ".join(line.deps[child] for child in later if line.deps[child] in _COMPLEMENTS)
        cues += [f"new it {phrase.role} {roles}", f"new it verb {line.lemmas[governor]}"]
        cues += [
            f"new it before {line.lemmas[child]}" for child in later if line.deps[child] == "acomp"
        ]
    return cues


def cues_for_link(mention: Mention, earlier: Mention, rank: int) -> list[str]:
    """The cues that `mention` refers to `earlier`, the candidate at `rank` from the nearest."""
    distance = _DISTANCES[min(mention.sentence - earlier.sentence, len(_DISTANCES) - 1)]
    size = _SIZES[min(len(earlier.entity.mentions), len(_SIZES) - 1)]
    cues = _pronoun_cues if mention.phrase.form == "pronoun" else _noun_cues
    return cues(mention, earlier, rank, distance, size)


def _pronoun_cues(
    mention: Mention, earlier: Mention, rank: int, distance: int, size: int
) -> list[str]:
    this, that, line = mention.phrase, earlier.phrase, mention.syntax.line
    word = "he/she" if this.word in ("he", "she") else this.word
    is_owner = this.role == "poss"
    cues = [
        f"pronoun rank {rank}",
        f"pronoun to {that.role}",
        f"pronoun {is_owner} {distance} {that.role.startswith('nsubj')}",
        f"{word} distance {distance} {that.form == 'pronoun'}",
        f"{word} size {size}",
        f"{word} to {that.form} {that.kind}",
        f"{word} called so {bool(earlier.entity.pronoun)}",
        f"pronoun parallel {this.role == that.role}",
    ]
    if word != "he/she":
        cues.append(f"{word} {this.role} to {that.role} {distance < 2}")
    elif that.form != "pronoun":
        cues.append(
            f"{this.word} is {that.text.partition(' ')[0] if that.form == 'name' else that.word}"
        )
    if distance == 0 and line.heads[this.head] == line.heads[that.head]:
        cues.append(f"same verb {line.norms[this.head].endswith(('self', 'selves'))}")
    return cues


def _noun_cues(
    mention: Mention, earlier: Mention, rank: int, distance: int, size: int
) -> list[str]:
    this, that = mention.phrase, earlier.phrase
    if this.text == that.text:
        match = "same"
    elif this.word != that.word:
        is_given_name = that.kind == "named" and that.text.startswith(f"{this.text} ")
        match = "given name" if is_given_name else "part"
    elif this.modifiers == that.modifiers:
        match = "tails differ" if this.has_tail and that.has_tail else f"tail {this.has_tail}"
    elif this.modifiers < that.modifiers:
        match = f"fewer {this.has_tail}"
    else:
        match = "more" if this.modifiers > that.modifiers else "other"
    form = this.form
    return [
        f"noun rank {rank}",
        f"noun {match}",
        f"noun {form} {match}",
        f"noun {form} to {that.form}",
        f"noun {form} to {that.form} {match == 'same'}",
        f"noun {form == 'name'} distance {distance}",
        f"noun {form == 'name'} size {size}",
        f"noun {match} {bool(this.modifiers)} {this.has_tail}",
        f"noun {match} {that.kind}",
        f"noun to {that.role}",
    ]

"""The phrases of a line that can refer to something: pronouns, names and noun phrases."""

from dataclasses import dataclass

from etl.annotate.lyric import Line
from etl.features.discourse.sentences import Syntax

_DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
_INDEFINITES = frozenset({"a", "an", "some", "any", "no", "every", "each", "another", "many"})
_MODIFIERS = frozenset({"compound", "amod", "nummod", "nmod"})
# Words that the parser hangs on a noun but that are no part of its phrase.
_OUTSIDE = frozenset(
    {"punct", "intj", "dep", "parataxis", "advcl", "ccomp", "mark", "nsubj", "aux", "neg", "advmod"}
)
_COORDINATION = frozenset({"cc", "conj", "preconj"})
_LONGEST_PHRASE = 40

_NOUNS_BY_KIND = {
    "male": "man boy guy father dad daddy papa brother son husband boyfriend uncle king prince mr "
    "mr. mister sir lord gentleman grandfather grandpa dude fellow lad god jesus cowboy",
    "female": "woman girl lady mother mom mum mama momma sister daughter wife girlfriend aunt "
    "queen princess mrs mrs. ms ms. miss madam grandmother grandma chick gal shawty shorty bride",
    "person": "person people child kid baby friend lover darling honey stranger someone somebody "
    "everyone everybody anyone anybody nobody parent student teacher doctor president author "
    "partner neighbor neighbour citizen member worker leader player artist officer judge human "
    "folk patient participant user resident soldier angel fool devil individual dr. professor",
    "group": "government company team family group band police army party crowd court committee",
}
_KIND_OF_NOUN = {noun: kind for kind, nouns in _NOUNS_BY_KIND.items() for noun in nouns.split()}
_KIND_OF_NAME = {"PERSON": "named", "ORG": "group", "GPE": "place", "LOC": "place", "FAC": "place"}


@dataclass(slots=True)
class Phrase:
    """Tokens `[start, end)` of a line, around the token `head`."""

    start: int
    end: int
    head: int
    sentence: int  # within the line
    word: str  # a pronoun's paradigm, else the head word
    # pronoun, demonstrative, name, list, or a noun's determiner: the, this, owned, a, bare
    form: str
    role: str  # the head's dependency label
    is_plural: bool = False
    kind: str = "thing"  # or male, female, person, named (a person), group, place
    text: str = ""  # without a leading determiner or a closing 's
    modifiers: frozenset[str] = frozenset()
    has_tail: bool = False  # a prepositional phrase or a clause follows the head


def phrases(syntax: Syntax) -> list[Phrase]:
    """In order of their starts, an outer phrase before those within it."""
    line = syntax.line
    found = [
        Phrase(token, token + 1, token, syntax.sentence_of(token), word, form, line.deps[token])
        for form, words in (("pronoun", syntax.pronouns), ("demonstrative", _demonstratives(line)))
        for token, word in words.items()
    ]
    if heads := _phrase_heads(syntax):
        lefts, rights = _subtree_edges(line)
        labels = {token: name.label for name in line.names for token in range(name.start, name.end)}
        for head in heads:
            found += _noun_phrases(syntax, head, lefts, rights, labels.get(head))
    found.sort(key=lambda phrase: (phrase.start, -phrase.end, phrase.head))
    return found


def _demonstratives(line: Line) -> dict[int, str]:
    return {
        token: norm
        for token, norm in enumerate(line.norms)
        if norm in _DEMONSTRATIVES and line.tags[token] == "DT" and line.deps[token] != "det"
    }


def _phrase_heads(syntax: Syntax) -> list[int]:
    """Nouns that modify no other, names that modify a common noun, and years."""
    line = syntax.line
    heads = [
        token
        for token in syntax.nouns
        if token not in syntax.pronouns
        and (
            line.deps[token] not in _MODIFIERS
            or (line.tags[token] == "NNP" and line.pos[line.heads[token]] != "PROPN")
        )
    ]
    if "CD" in line.tags:
        heads += [
            token
            for token, (norm, tag) in enumerate(zip(line.norms, line.tags, strict=True))
            if tag == "CD" and len(norm) == 4 and norm.isdigit() and line.deps[token] != "nummod"
        ]
    return heads


def _subtree_edges(line: Line) -> tuple[list[int], list[int]]:
    lefts, rights = list(range(len(line.heads))), list(range(len(line.heads)))
    for token, head in enumerate(line.heads):
        if lefts[token] < lefts[head]:
            lefts[head] = lefts[token]
    for token in reversed(range(len(rights))):
        head = line.heads[token]
        if rights[token] > rights[head]:
            rights[head] = rights[token]
    return lefts, rights


def _noun_phrases(
    syntax: Syntax, head: int, lefts: list[int], rights: list[int], label: str | None
) -> list[Phrase]:
    """The noun's own phrase, and the list that it opens, if it does."""
    line = syntax.line
    first, last = syntax.bounds(head)
    start = end = list_end = head
    determiner = "bare"
    modifiers = []
    kind = _KIND_OF_NOUN.get(line.lemmas[head]) or _KIND_OF_NAME.get(label or "", "thing")
    for child in syntax.children[head]:
        role, norm = line.deps[child], line.norms[child]
        if role in _OUTSIDE or lefts[child] < first or rights[child] >= last:
            continue
        if role in _COORDINATION or list_end > head:
            list_end = max(list_end, rights[child])
        elif rights[child] - start < _LONGEST_PHRASE:
            start, end = min(start, lefts[child]), max(end, rights[child])
        if role == "poss":
            determiner = "owned"
            modifiers.append(syntax.pronouns.get(child, norm))
        elif role == "det":
            determiner = (
                "a" if norm in _INDEFINITES else "this" if norm in _DEMONSTRATIVES else "the"
            )
        elif role in _MODIFIERS:
            modifiers.append(norm)
            if line.pos[head] == "PROPN" and _KIND_OF_NOUN.get(norm) in ("male", "female"):
                kind = _KIND_OF_NOUN[norm]
    start, end = _trimmed(line, start, end, head)
    core_end = end - (line.tags[end - 1] == "POS")
    own = Phrase(
        start,
        end,
        head,
        syntax.sentence_of(head),
        line.norms[head],
        "name" if line.tags[head] in ("NNP", "NNPS", "CD") else determiner,
        line.deps[head],
        line.tags[head] in ("NNS", "NNPS"),
        kind,
        " ".join(line.norms[start + (line.tags[start] == "DT") : core_end]),
        frozenset(modifiers),
        core_end > head + 1,
    )
    if list_end < end or own.role == "conj" or list_end - start >= _LONGEST_PHRASE:
        return [own]
    start, end = _trimmed(line, start, list_end, head)
    text = " ".join(line.norms[start:end])
    whole = Phrase(start, end, head, own.sentence, text, "list", own.role, True, kind, text)
    own.role = "conj"
    return [own, whole] if end > own.end else [own]


def _trimmed(line: Line, first: int, last: int, head: int) -> tuple[int, int]:
    while first < head and line.pos[first] == "PUNCT":
        first += 1
    while last > head and line.norms[last] in ",.;:!?-—–":
        last -= 1
    return first, last + 1

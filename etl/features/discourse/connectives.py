"""Finding the words that can be connectives, and deciding which of them join two clauses."""

from collections.abc import Iterator
from typing import NamedTuple

from etl.annotate.lyric import Line
from etl.features.discourse.inventory import ROLE_OF
from etl.features.discourse.sentences import Syntax
from etl.features.discourse.weights import load_weights, score

MODEL = "connectives"
FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
SUBJECTS = frozenset({"nsubj", "nsubjpass", "expl", "csubj"})

_PHRASES: dict[str, list[list[str]]] = {}
for _words in sorted(map(str.split, ROLE_OF), key=len, reverse=True):
    _PHRASES.setdefault(_words[0], []).append(_words)

_SAME_WORD = {"till": "until", "&": "and", "whilst": "while"}
_SUBJECT_PRONOUNS = frozenset({"i", "we", "he", "she", "they"})
_VERBAL = frozenset({"VERB", "AUX"})
# How far from a connective its clause is looked for. It also keeps an endless line linear.
_REACH = 12


class Candidate(NamedTuple):
    """Tokens `[start, end)` of a line spell `phrase`."""

    start: int
    end: int
    phrase: str


def candidates(syntax: Syntax) -> Iterator[Candidate]:
    norms = syntax.line.norms
    end = 0
    for start, norm in enumerate(norms):
        if norm not in _PHRASES or start < end:
            continue
        for words in _PHRASES[norm]:
            if norms[start : start + len(words)] == words:
                end = start + len(words)
                candidate = Candidate(start, end, " ".join(words))
                if _can_connect(syntax, candidate):
                    yield candidate
                break


def _can_connect(syntax: Syntax, candidate: Candidate) -> bool:
    """Everyday prepositions would swamp the count of all connectives."""
    line, (start, end, phrase) = syntax.line, candidate
    if ROLE_OF[phrase] == "preposition":
        return "VBG" in line.tags[end : end + 1] or any(
            line.deps[child] in ("pcomp", "conj") and line.tags[child] in ("VBG", "VB")
            for child in syntax.children[end - 1]
        )
    if phrase in ("for", "like"):
        return line.deps[start] == "mark" or "VBG" in line.tags[end : end + 1]
    return True


def is_discourse_use(syntax: Syntax, candidate: Candidate) -> bool:
    # A sung line is parsed alone, so the clause that these join it to is out of sight.
    if candidate.phrase in ("and", "but") and _opens(syntax.line, 0, candidate.start):
        return True
    return score(load_weights(MODEL), cues(syntax, candidate)) > 0


def cues(syntax: Syntax, candidate: Candidate) -> list[str]:
    """What the detector sees: each fact for the connective's role, and for the word itself."""
    line, (start, end, phrase) = syntax.line, candidate
    norms, tags, deps, pos = line.norms, line.tags, line.deps, line.pos
    first, last = syntax.bounds(start)
    role, word = ROLE_OF[phrase], _SAME_WORD.get(phrase, phrase)
    opens = _opens(line, first, start)
    before = "^" if opens else tags[start - 1]
    after, next_word = (tags[end], norms[end]) if end < last else ("$", "$")
    joined = joined_word(syntax, candidate)
    clause = _clause_kind(syntax, joined)
    ahead = _what_follows(line, end, last)
    facts = [
        "any",
        f"opens {opens}",
        f"before {before}",
        f"after {after}",
        f"dep {deps[end - 1]}",
        f"clause {clause}",
        f"clause {clause} {deps[joined]}",
        f"ahead {ahead}",
        f"ahead {ahead} {opens or before in (',', 'CC', ':')}",
    ]
    if role == "coordinator":
        head = line.heads[start]
        facts += [
            f"joins {pos[head]} {clause}",
            f"left {pos[head]} {deps[head]}",
            f"adjacent verbs {head == start - 1 and pos[head] in _VERBAL}",
            f"same tag {before == after}",
        ]
    else:
        facts.append(f"comma {opens or before == ','} {after == ','}")
    return [
        *(f"{role}|{fact}" for fact in facts),
        *(f"{word}|{fact}" for fact in facts),
        f"{word}|tag {tags[start]}",
        f"{word}|next word {next_word}",
        f"{word}|last word {'^' if opens else norms[start - 1]}",
        f"{word}|after if {'if' in norms[max(first, start - 3 * _REACH) : start]}",
    ]


def joined_word(syntax: Syntax, candidate: Candidate) -> int:
    """The head of the phrase or clause that the connective brings in."""
    line, token = syntax.line, candidate.end - 1
    deps, head = line.deps, line.heads[token]
    if deps[token] == "cc" and head < token:
        for later in range(token + 1, min(token + 3 * _REACH, len(deps))):
            if deps[later] == "conj" and line.heads[later] <= token:
                return later
    for child in syntax.children[token]:
        if deps[child] in ("pcomp", "pobj"):
            return child
    return line.heads[head] if candidate.start <= head < candidate.end else head


def _clause_kind(syntax: Syntax, head: int) -> str:
    line = syntax.line
    if line.pos[head] not in _VERBAL:
        return line.pos[head]
    below = {line.deps[child] for child in syntax.children[head][:_REACH]}
    if not SUBJECTS.isdisjoint(below):
        return "full"
    tag = "finite" if line.tags[head] in FINITE_TAGS else line.tags[head]
    return f"{tag} {'bare' if below <= {'cc', 'conj', 'punct'} else 'phrase'}"


def _what_follows(line: Line, start: int, end: int) -> str:
    """Whether a clause follows, judged from tags alone: they survive where the parse fails."""
    has_noun = False
    for token in range(start, min(end, start + _REACH)):
        tag = line.tags[token]
        if line.norms[token] in _SUBJECT_PRONOUNS and not has_noun:
            return "pronoun"
        if tag in FINITE_TAGS:
            return "clause" if has_noun else "verb"
        if tag.startswith("VB") and not has_noun:
            return tag
        if tag in ("WDT", "WP", "WRB") or (has_noun and tag in (",", ":", "CC", "PRP")):
            return "other"
        has_noun = has_noun or tag.startswith(("NN", "EX")) or line.pos[token] == "PRON"
    return "nothing"


def _opens(line: Line, first: int, token: int) -> bool:
    """Whether only brackets and quotation marks stand between `first` and `token`."""
    return token - first < 3 and not any(norm[0].isalnum() for norm in line.norms[first:token])

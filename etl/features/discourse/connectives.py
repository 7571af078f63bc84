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
_ALWAYS_TIE = frozenset({"and", "&", "but", "because", "if", "no matter"})
_VERBAL = frozenset({"VERB", "AUX"})
# How far from a connective its clause is looked for. It also keeps an endless line linear.
_REACH = 12


class Candidate(NamedTuple):
    """Tokens `[start, end)` of a line spell `phrase`."""

    start: int
    end: int
    phrase: str


def candidates(syntax: Syntax) -> Iterator[Candidate]:
    return (found for found in listed_phrases(syntax.line) if _can_connect(syntax, found))


def listed_phrases(line: Line) -> Iterator[Candidate]:
    """The longest phrase of the inventory at each place, whatever its use."""
    norms = line.norms
    end = 0
    for start, norm in enumerate(norms):
        if norm not in _PHRASES or start < end:
            continue
        for words in _PHRASES[norm]:
            if norms[start : start + len(words)] == words:
                end = start + len(words)
                yield Candidate(start, end, " ".join(words))
                break


def _can_connect(syntax: Syntax, candidate: Candidate) -> bool:
    """Words that seldom connect would swamp the count of all connectives."""
    line, (start, end, phrase) = syntax.line, candidate
    if ROLE_OF[phrase] == "preposition":
        return "VBG" in line.tags[end : end + 1] or any(
            line.deps[child] in ("pcomp", "conj") and line.tags[child] in ("VBG", "VB")
            for child in syntax.children[end - 1]
        )
    if phrase in ("for", "like", "in that"):
        return line.deps[end - 1] == "mark" or "VBG" in line.tags[end : end + 1]
    if phrase in ("where", "whether"):
        return line.deps[line.heads[start]] == "advcl"
    if phrase == "rather":
        return {"would", "'d"}.isdisjoint(line.norms[max(0, start - 2) : start])
    if phrase == "given":
        return line.deps[start] == "prep"
    return True


def is_discourse_use(syntax: Syntax, candidate: Candidate) -> bool:
    return _ties_lines(syntax, candidate) or score(load_weights(MODEL), cues(syntax, candidate)) > 0


def _ties_lines(syntax: Syntax, candidate: Candidate) -> bool:
    """A sung line is parsed alone, so the clause that its first word leans on is out of sight."""
    line, (start, end, phrase) = syntax.line, candidate
    if not _opens(line, 0, start):
        return False
    if phrase in _ALWAYS_TIE:
        return True
    if phrase == "so" and line.tags[end : end + 1] in (["VB"], ["WRB"], ["WP"]):
        return True
    leans = phrase == "so" or ROLE_OF[phrase] == "subordinator"
    return leans and _what_follows(line, end, min(end + 3, len(line.tags))) in ("pronoun", "clause")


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

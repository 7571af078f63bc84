"""The type of relation that a discourse connective signals.

Most connectives have one sense nine times in ten. The rest have too few openly licensed examples
to train on, so each has a rule.
"""

import re
from collections.abc import Callable

from etl.features.discourse.connectives import Candidate, joined_word
from etl.features.discourse.inventory import USUAL_TYPE
from etl.features.discourse.sentences import Syntax

_RESULTS = re.compile(
    r"\b(?:thus|therefore|hence|thereby|consequently|as a result|is why|'s why)\b"
)
_SO_AND_A_CLAUSE = tuple(f"so {word} " for word in (",", "i", "you", "he", "she", "we", "they"))
_STATES = frozenset({"be", "have", "need", "want", "seem", "mean", "require", "contain", "know"})
_COMPLEMENTS = frozenset({"acomp", "attr", "dobj", "prep", "xcomp", "ccomp"})
_DEGREE_WORDS = frozenset({"as", "same", "such", "much"})
_NEAR = 4
_FAR = 30


def sense_type(syntax: Syntax, connective: Candidate) -> str:
    rule = _RULES.get(connective.phrase)
    return (rule and rule(_Use(syntax, connective))) or USUAL_TYPE[connective.phrase]


class _Use:
    """A connective in its sentence."""

    def __init__(self, syntax: Syntax, connective: Candidate) -> None:
        self.line = line = syntax.line
        first, last = syntax.bounds(connective.start)
        self.before = line.norms[max(first, connective.start - _FAR) : connective.start]
        self.after = line.norms[connective.end : min(last, connective.end + _NEAR)]
        self.verb = joined_word(syntax, connective)
        self.below = {line.deps[child]: child for child in syntax.children[self.verb][:_FAR]}
        self.is_set_off = self.before[-1:] in ([","], ["("])


def _and(use: _Use) -> str | None:
    following = " ".join(use.after)
    if _RESULTS.search(following) or following.startswith(_SO_AND_A_CLAUSE):
        return "Cause"
    return "Contrast" if use.after[:1] in (["yet"], ["instead"]) else None


def _but(use: _Use) -> str | None:
    """After "not only" it adds."""
    before = " ".join(use.before)
    is_paired = "not only" in before or ("not just" in before and "also" in use.after)
    return "Conjunction" if is_paired else None


def _as(use: _Use) -> str | None:
    """A likeness is a conjunction, an aside or a state gives a reason, and an event a time."""
    lemma, tag = use.line.lemmas[use.verb], use.line.tags[use.verb]
    is_elliptical = lemma in ("be", "do", "have") and _COMPLEMENTS.isdisjoint(use.below)
    if is_elliptical or not (use.is_set_off or _DEGREE_WORDS.isdisjoint(use.before[-_NEAR:])):
        return "Conjunction"
    if tag != "VBG" and (use.is_set_off or lemma in _STATES or tag == "VBN" or "aux" in use.below):
        return "Cause"
    return None


def _while(use: _Use) -> str | None:
    """Put first or after a comma, a denial or a clause about something else is a contrast."""
    line = use.line
    subject = use.below.get("nsubj", use.below.get("nsubjpass"))
    if line.tags[use.verb] == "VBG":
        return "Conjunction" if use.is_set_off and subject is None else None
    is_detached = line.heads[use.verb] > use.verb or use.is_set_off
    is_about_another = subject is not None and line.tags[subject] != "PRP"
    return "Contrast" if is_detached and (is_about_another or "neg" in use.below) else None


def _since(use: _Use) -> str | None:
    """With a past event it gives a date, as in "since you left"."""
    line = use.line
    is_past = line.tags[use.verb] == "VBD" and line.lemmas[use.verb] not in _STATES
    is_dated = is_past or "been" in use.after or use.before[-1:] == ["ever"]
    return "Asynchronous" if is_dated else None


def _then(use: _Use) -> str | None:
    return "Condition" if "if" in use.before or "would" in use.after else None


def _finally(use: _Use) -> str | None:
    """Opening a sentence, it brings in the last of several points."""
    return "Conjunction" if use.after[:1] == [","] and use.line.tags[use.verb] != "VBD" else None


_RULES: dict[str, Callable[[_Use], str | None]] = {
    "and": _and,
    "as": _as,
    "but": _but,
    "finally": _finally,
    "since": _since,
    "then": _then,
    "while": _while,
    "whilst": _while,
}

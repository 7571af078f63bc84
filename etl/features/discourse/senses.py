"""The type of relation that a discourse connective signals.

Most connectives have one sense nine times in ten. The rest have too few openly licensed examples
to train on, so each has a rule.
"""

from collections.abc import Callable

from etl.features.discourse.connectives import Candidate, joined_word
from etl.features.discourse.inventory import USUAL_TYPE
from etl.features.discourse.sentences import Syntax

_RESULT_ADVERBS = frozenset({"so", "thus", "therefore", "hence", "thereby", "consequently"})
_STATES = frozenset({"be", "have", "need", "want", "seem", "mean", "require", "contain", "cost"})
_REPORTS = frozenset(
    {"say", "know", "see", "show", "mention", "note", "describe", "discuss", "put", "call"}
    | {"explain", "state", "suggest", "tell", "write", "argue", "indicate", "report", "do"}
)
_NEARBY = 5


def sense_type(syntax: Syntax, connective: Candidate) -> str:
    rule = _RULES.get(connective.phrase)
    return (rule and rule(syntax, connective)) or USUAL_TYPE[connective.phrase]


def _and(syntax: Syntax, connective: Candidate) -> str | None:
    following = syntax.line.norms[connective.end : connective.end + 1]
    return None if _RESULT_ADVERBS.isdisjoint(following) else "Cause"


def _as(syntax: Syntax, connective: Candidate) -> str | None:
    """A comparison is a conjunction, a state gives a reason, and an event gives a time."""
    line, start = syntax.line, connective.start
    verb = joined_word(syntax, connective)
    if "as" in line.norms[max(0, start - _NEARBY) : start] or line.lemmas[verb] in _REPORTS:
        return "Conjunction"
    helpers = {line.lemmas[child] for child in syntax.children[verb] if "aux" in line.deps[child]}
    is_ongoing = line.tags[verb] == "VBG"
    if line.lemmas[verb] in _STATES or (helpers and not is_ongoing):
        return "Cause"
    return None


def _while(syntax: Syntax, connective: Candidate) -> str | None:
    """Set off by a comma or put first, a clause about something else is a contrast."""
    line, start = syntax.line, connective.start
    verb = joined_word(syntax, connective)
    subjects = [child for child in syntax.children[verb] if line.deps[child].startswith("nsubj")]
    if not subjects or line.tags[verb] == "VBG" or line.tags[subjects[0]] == "PRP":
        return None
    is_fronted = line.heads[verb] > verb
    return "Contrast" if is_fronted or (start and line.norms[start - 1] == ",") else None


def _since(syntax: Syntax, connective: Candidate) -> str | None:
    """ "Since you left" dates a state by a past event."""
    line = syntax.line
    verb = joined_word(syntax, connective)
    is_past = line.tags[verb] == "VBD" and line.lemmas[verb] not in _STATES
    is_perfect = (
        line.tags[verb] in ("VBG", "VBN") and "been" in line.norms[connective.end : verb + 1]
    )
    follows_ever = connective.start > 0 and line.norms[connective.start - 1] == "ever"
    return "Asynchronous" if is_past or is_perfect or follows_ever else None


def _then(syntax: Syntax, connective: Candidate) -> str | None:
    first, _ = syntax.bounds(connective.start)
    before = syntax.line.norms[max(first, connective.start - 6 * _NEARBY) : connective.start]
    return "Condition" if "if" in before else None


_RULES: dict[str, Callable[[Syntax, Candidate], str | None]] = {
    "and": _and,
    "as": _as,
    "while": _while,
    "whilst": _while,
    "since": _since,
    "then": _then,
}

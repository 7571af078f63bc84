"""The record of why a text changed."""

import re
from typing import NamedTuple

_QUOTED_CHARACTERS = 200


class Change(NamedTuple):
    """`rule` replaced `before` by `after`, which is empty for a removal."""

    rule: str
    before: str
    after: str = ""


class Changes(list[Change]):
    def record(self, rule: str, before: str, after: str = "") -> None:
        self.append(Change(rule, _quoted(before), _quoted(after)))

    def replace(self, rule: str, pattern: re.Pattern[str], text: str, by: str = "") -> str:
        """Replace each match, and record it."""

        def recorded(match: re.Match[str]) -> str:
            self.record(rule, match[0])
            return by

        return pattern.sub(recorded, text)

    def replace_all(self, rule: str, pattern: re.Pattern[str], text: str, by: str = "") -> str:
        """Replace marks that stand on every line, and record them together."""
        if found := pattern.findall(text):
            self.record(rule, " ".join(found))
            return pattern.sub(by, text)
        return text


def _quoted(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _QUOTED_CHARACTERS else text[: _QUOTED_CHARACTERS - 1] + "…"

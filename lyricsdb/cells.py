"""Numbers and gaps in the cells of users' tables, as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable

# What R, pandas, databases and spreadsheets write for no value, in lower case.
NO_VALUE = frozenset({"na", "n/a", "#n/a", "nan", "<na>", "null", "\\n", "-", "--", "?", "[]"})

_LONGEST_VALUE = 60
_BOOKKEEPING_MINUS = re.compile(r"^\(([\d.]+)\)$|^([\d.]+)-$")
_OTHER_GROUPING = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
GROUPED_BY_COMMAS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_WITH_COMMA = re.compile(r"[-+]?\d+,\d+%?")


def normalised(cell: str) -> str:
    """With ordinary digits, spaces and minus. What is too long for a number or date is refused."""
    if len(cell) > _LONGEST_VALUE:
        raise ValueError(cell)
    return unicodedata.normalize("NFKC", cell).replace("−", "-")


def _shows_decimal_comma(digits: str) -> bool:
    if _GROUPED_BY_POINTS.fullmatch(digits):
        return digits.count(".") + digits.count(",") > 1
    return bool(_WITH_COMMA.fullmatch(digits)) and not GROUPED_BY_COMMAS.fullmatch(digits)


def has_decimal_comma(cells: Iterable[str]) -> bool:
    """Whether some cell of a column, such as 0,5 or 1.234.567, can be read in no other way."""
    usable = (cell for cell in cells if len(cell) <= _LONGEST_VALUE)
    return any(_shows_decimal_comma(_OTHER_GROUPING.sub("", normalised(cell))) for cell in usable)


def number(cell: str, *, decimal_comma: bool = False) -> float:
    """A finite number, or ValueError. 1,234 is over a thousand unless `decimal_comma` is set."""
    digits = _OTHER_GROUPING.sub("", normalised(cell.strip()))
    if decimal_comma or _shows_decimal_comma(digits):
        if _GROUPED_BY_POINTS.fullmatch(digits):
            digits = digits.replace(".", "")
    elif GROUPED_BY_COMMAS.fullmatch(digits):
        digits = digits.replace(",", "")
    digits = _BOOKKEEPING_MINUS.sub(r"-\1\2", digits.replace(",", "."))
    value = round(float(digits[:-1]) / 100, 12) if digits.endswith("%") else float(digits)
    if not abs(value) < float("inf"):
        raise ValueError(cell)
    return value

"""A user's own labels, from cells as people write them to classes or numbers."""

import contextlib
import re
import unicodedata

import pandas as pd

from lyricsdb.cells import NO_VALUE, has_decimal_comma, number
from lyricsdb.process.terminal import note

# Numbers with fewer distinct values than this, such as star ratings, are classes.
_FEWEST_VALUES_OF_A_QUANTITY = 12
# A class is part of the key of its scores, and an index holds no more.
_LONGEST_LABEL = 500
_LEAST_SHARE_OF_NUMBERS = 0.9


def _tidy(cell: str) -> str:
    """pandas writes 3 as 3.0 in a column that has gaps."""
    spelled = unicodedata.normalize("NFC", " ".join(cell.split()))
    return re.sub(r"^(-?\d+)\.0$", r"\1", spelled)


def _numbers(cells: pd.Series[str]) -> pd.Series[float]:
    """NaN for what is no number. 1,234 is over a thousand, unless other cells rule that out."""
    distinct = cells.unique()
    decimal_comma = has_decimal_comma(distinct)
    numbers = {}
    for cell in distinct:
        with contextlib.suppress(ValueError):
            numbers[cell] = number(cell, decimal_comma=decimal_comma)
    return cells.map(numbers).astype(float)


def is_quantity(labels: pd.DataFrame) -> bool:
    return pd.api.types.is_numeric_dtype(labels["label"])


def read_labels(cells: pd.Series[str], name: str) -> pd.Series:
    """Numbers if the cells are a quantity, or else class names. Cells without a value go."""
    cells = cells.map(_tidy).astype(str)
    absent = cells.str.casefold().isin(NO_VALUE)
    if absent.any():
        note(f"Left out {absent.sum():,} values of {name} such as {cells[absent].min()!r}.")
    is_long = cells.str.len() > _LONGEST_LABEL
    if is_long.any():
        note(f"Left out {is_long.sum():,} values of {name} of over {_LONGEST_LABEL} characters.")
    cells = cells[~absent & ~is_long & (cells != "")]
    numbers = _numbers(cells)
    is_number = numbers.notna()
    # One word for a gap, such as "unknown", may fill many rows.
    share = max(is_number.mean(), is_number[~cells.duplicated()].mean())
    if numbers.nunique() >= _FEWEST_VALUES_OF_A_QUANTITY and share > _LEAST_SHARE_OF_NUMBERS:
        if not is_number.all():
            note(f"Left out {(~is_number).sum():,} values of {name} that are not numbers.")
        return numbers[is_number]
    # "Sad" and "sad" are one class, under its commonest spelling.
    commonest = sorted(cells.value_counts().items(), key=lambda item: item[::-1])
    spellings = {str(label).casefold(): label for label, _ in commonest}
    return cells.map(lambda label: spellings[label.casefold()]).astype(str)

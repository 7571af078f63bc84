"""What spreadsheets and delimited text share: a header that may have other rows above it."""

from collections.abc import Iterable, Mapping, Sequence

from etl.ingest.columns import header_score
from etl.ingest.rows import NOT_TEXT, UnreadableError, storable

HEADER_SEARCH_ROWS = 30


def find_header(rows: Iterable[Sequence[str]], chosen: Mapping[str, str]) -> tuple[float, int]:
    """The score and the place of the row that is most like a header; the first of equals."""
    scores = [header_score(tuple(cells), chosen) for cells in rows]
    best = max(scores, default=0)
    return best, scores.index(best) if best else 0


def no_columns(header: Sequence[str], missing: str = "title") -> UnreadableError:
    if any(storable(name) != name for name in header):
        return UnreadableError(f"{NOT_TEXT}. If it is a workbook or an archive, correct its suffix")
    shown = ", ".join(name.strip()[:30] for name in header[:12])
    example = "artist=NAME, or give --artist" if missing == "artist" else f"{missing}=NAME"
    return UnreadableError(
        f"no {missing} column was recognised among: {shown}. Name it with --column {example}"
    )

"""Excel workbooks: every visible sheet that has a header."""

import itertools
import warnings
import zipfile
from collections.abc import Iterator, Mapping

import openpyxl

from etl.ingest.files import File, check_expansion
from etl.ingest.formats.nested import cell_text
from etl.ingest.formats.tables import HEADER_SEARCH_ROWS, find_header, no_columns
from etl.ingest.rows import Row, UnreadableError


def _text(value: object) -> str:
    return cell_text(value).replace("_x000D_", "").replace("\r\n", "\n")


def read(file: File, _encoding: str, chosen: Mapping[str, str]) -> Iterator[Row]:
    with file.on_disk() as path, path.open("rb") as stream:
        with zipfile.ZipFile(path) as archive:
            check_expansion(sum(part.file_size for part in archive.infolist()), path.stat().st_size)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        unrecognised, has_table = [], False
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # some programs state a wrong size
            rows = (list(map(_text, row)) for row in sheet.iter_rows(values_only=True))
            top = list(itertools.islice(rows, HEADER_SEARCH_ROWS))
            score, place = find_header(top, chosen)
            if not score:
                unrecognised += [cells for cells in top if any(cells)]
                continue
            has_table, header = True, tuple(top[place])
            for line, cells in enumerate(itertools.chain(top[place + 1 :], rows), place + 2):
                if "".join(cells).strip():
                    spare = len(cells) - len(header)
                    yield line, header + ("",) * spare, cells + [""] * -spare
        if not has_table:
            raise no_columns(unrecognised[0]) if unrecognised else UnreadableError("it is empty")

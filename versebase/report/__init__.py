"""The HTML report on a database: one file that opens offline and holds no lyrics."""

import datetime
from importlib.metadata import version
from pathlib import Path

from lyricsdb.connection import Connection, database_folder
from lyricsdb.freshness import current_marts
from versebase.pages import render
from versebase.report import downloads
from versebase.report.blocks import Section
from versebase.report.catalogue import catalogue


def write_report(
    connection: Connection, path: Path | None = None, *, notice: str | None = None
) -> Path:
    """`notice` is a warning for the top of the page. Outdated marts are refused."""
    with current_marts(connection):
        sections = [Section("features", "Features", list(catalogue(connection)))]
    page = render(
        "report",
        database=connection.info.dbname,
        written=datetime.date.today().isoformat(),
        version=version("versebase"),
        notice=notice,
        sections=sections,
        as_csv=downloads.as_csv,
        as_latex=downloads.as_latex,
        data_url=downloads.data_url,
    )
    path = path or database_folder("reports") / "report.html"
    path.write_text(page, "utf-8")
    return path

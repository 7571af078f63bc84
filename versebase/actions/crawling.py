"""Crawling. Scrapy runs in a subprocess, because its reactor can start only once."""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from crawler.answer import Outcome, Tally
from etl.ingest.importer import import_files
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.process.children import python_process
from lyricsdb.process.terminal import note, progress
from lyricsdb.songs.linking import link_songs
from versebase.tables.terminal import print_table


def _run_spiders(
    sources: Sequence[str],
    base_urls: Mapping[str, str] | None,
    sites_file: Path | None,
    timeout: float | None,
    **arguments: Any,
) -> list[Tally]:
    job = {
        "sources": list(sources),
        "base_urls": dict(base_urls or {}),
        "sites_file": sites_file and str(sites_file),
        "timeout": timeout,
        "arguments": arguments,
    }
    summaries: list[Tally] = []
    with (
        python_process("-m", "crawler", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        progress() as bars,
    ):
        assert process.stdin and process.stdout
        print(json.dumps(job), file=process.stdin, flush=True)
        tasks = {}
        for message in map(json.loads, process.stdout):
            if "error" in message:
                raise UserError(message["error"])
            summaries = [Tally(**tally) for tally in message["tallies"]]
            for summary in summaries:
                if summary.source not in tasks:
                    tasks[summary.source] = bars.add_task(summary.source, total=None)
                done = sum(summary.outcomes.values())
                bars.update(tasks[summary.source], total=summary.total, completed=done)
        if process.wait():
            raise UserError(
                f"The crawler ended with status {process.returncode}.\n"
                "Its answers so far are kept. Run the command again to go on."
            )
    return summaries


def _print_outcomes(outcomes: Mapping[str, Mapping[str, int]]) -> None:
    shown = [o for o in Outcome if o is Outcome.FOUND or any(o in c for c in outcomes.values())]
    print_table(
        ["source", *(outcome.replace("_", " ") for outcome in shown)],
        (
            [name, *(counts.get(outcome, 0) for outcome in shown)]
            for name, counts in outcomes.items()
        ),
    )


def _link_songs(database: Database) -> int:
    """Bring the list of songs up to date, and count them."""
    with database.connect(create=True) as connection:
        link_songs(connection)
        return int(scalar(connection, "select count(*) from lyrics.songs"))


def crawl(
    database: Database,
    sources: Sequence[str] = (),
    base_urls: Mapping[str, str] | None = None,
    *,
    retry_missing: bool = False,
    only_missing: bool = False,
    sites_file: Path | None = None,
    timeout: float | None = None,
) -> list[Tally]:
    """Ask the sources about the database's songs, and print what came of it.

    A source that blocks us or cannot be reached is reported, in `stopped`, and is not an error.
    """
    song_count = _link_songs(database)
    with tempfile.TemporaryDirectory() as downloads:
        summaries = _run_spiders(
            sources,
            base_urls,
            sites_file,
            timeout,
            retry_missing=retry_missing,
            only_missing=only_missing,
            download_folder=downloads,
            db=database.name,
        )
        if files := sorted(Path(downloads).iterdir()):
            with database.connect(create=True) as connection:
                import_files(connection, files)
    if any(summary.outcomes for summary in summaries):
        _print_outcomes({summary.source: summary.outcomes for summary in summaries})
        _link_songs(database)
    elif not song_count:
        note("This database has no songs to look up. Run `versebase import FILE` first.")
    elif not any(summary.total for summary in summaries):
        hint = "" if retry_missing else " --retry-missing asks again for those not found."
        note(f"No song is left to ask about.{hint}")
    for summary in summaries:
        if summary.stopped:
            note(
                f"Stopped asking {summary.source}: {summary.stopped}.\n"
                "Nothing was marked as missing for that reason; a later crawl goes on from here."
            )
    return summaries


def check_sources(
    sources: Sequence[str],
    base_urls: Mapping[str, str],
    *,
    sites_file: Path | None = None,
    timeout: float | None = None,
) -> bool:
    """Try each source on one well-known song, with no database. True if all found it."""
    summaries = _run_spiders(sources, base_urls, sites_file, timeout, check=True)
    print_table(
        ["source", "outcome", "detail"],
        ([s.source, next(iter(s.outcomes), "stopped"), s.stopped or s.detail] for s in summaries),
    )
    return all(Outcome.FOUND in summary.outcomes for summary in summaries)


def reparse_responses(
    database: Database, sources: Sequence[str], sites_file: Path | None = None
) -> None:
    """Read the stored responses of these sources, or of all, again."""
    from crawler.reparse import reparse
    from crawler.sources import all_sources, choose_sources
    from crawler.spiders.lyrics import LyricsSpider

    outcomes, changed_count = {}, 0
    with database.connect(create=True) as connection:
        for source in choose_sources(sources or list(all_sources(sites_file)), {}, sites_file):
            if issubclass(source, LyricsSpider):
                counts, changed = reparse(connection, source)
                changed_count += changed
                if counts:
                    outcomes[source.name] = counts
    _link_songs(database)
    if outcomes:
        _print_outcomes(outcomes)
    read_count = sum(counts.total() for counts in outcomes.values())
    note(f"Read {read_count:,} stored responses again; {changed_count:,} answers changed.")


def print_sources(sites_file: Path | None = None) -> None:
    from crawler.sources import all_sources

    print_table(
        ["source", "gives", "runs", "stance"],
        (
            [name, ", ".join(s.gives), "by default" if s.is_default else "if named", s.stance]
            for name, s in all_sources(sites_file).items()
        ),
    )

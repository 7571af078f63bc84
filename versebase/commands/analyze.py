"""`versebase analyze`"""

import json
import sys
import tempfile
from pathlib import Path

import click

from etl.clean.limits import RAW_CHARACTERS
from versebase.commands.options import html_option, layer_option, write_songs

_WIDEST_CHARACTER = 4  # bytes


def _read_lyric(name: str) -> str:
    from etl.ingest.files import read_text

    if name != "-":
        return read_text(Path(name), name, RAW_CHARACTERS)
    with tempfile.NamedTemporaryFile() as copy:
        copy.write(sys.stdin.buffer.read(_WIDEST_CHARACTER * (RAW_CHARACTERS + 2)))
        copy.flush()
        return read_text(Path(copy.name), "standard input", RAW_CHARACTERS)


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each file.")
@html_option
@layer_option
@click.option("--no-clean", is_flag=True, help="Take the text as given, as usable English.")
@click.option("--title", help="The song's title, which the cleaner and a few features use.")
@click.option("--artist", help="The song's artist, which the cleaner uses.")
def command(
    files: tuple[str, ...],
    as_json: bool,
    html: bool,
    layers: tuple[str, ...],
    no_clean: bool,
    title: str | None,
    artist: str | None,
) -> None:
    """Features and evidence of the lyrics in text FILES (- is standard input). No database."""
    from etl.analysis import Given, analyze_texts
    from etl.registry import installed_families, skipped_notes
    from lyricsdb.process.terminal import note
    from versebase.analysis import analyzed_families, as_mapping
    from versebase.explain.explanation import analyzed_song

    if as_json and html:
        raise click.UsageError("Choose one of --json and --html.")
    families = analyzed_families()
    for line in skipped_notes([e for e in installed_families() if e.family.name in families]):
        note(line)
    texts = (Given(_read_lyric(file), artist, title) for file in files)
    analyses = analyze_texts(texts, cleaning=not no_clean, families=families)
    results = zip(files, analyses, strict=True)
    if as_json:
        for file, analysis in results:
            click.echo(json.dumps(as_mapping(analysis, file)))
        return
    songs = [
        analyzed_song(analysis, title or click.format_filename(file, shorten=True), artist)
        for file, analysis in results
    ]
    write_songs(songs, layers, html=html)

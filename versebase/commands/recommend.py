"""`versebase recommend`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from lyricsdb.process.command import chosen_database

if TYPE_CHECKING:
    from ml.model.importance import Importance


def _describe(traits: Sequence[Importance], meanings: Mapping[str, str]) -> str:
    if not traits:
        return "No single feature or word sets this playlist apart by more than chance would."
    lines = ["What holds it together, in standard deviations from the average song:"]
    lines += [
        f"  {t.effect:+.1f} {t.name}: {meanings[t.name]}" for t in traits if t.kind == "feature"
    ]
    if words := [trait.name for trait in traits if trait.kind == "word"]:
        lines.append(f"  Words that its artists share: {', '.join(words)}")
    return "\n".join(lines)


@click.command()
@click.argument("playlist")
@click.option("--background", metavar="DB", help="Take candidates from this corpus too.")
@click.option(
    "--top", type=click.IntRange(1), help="Songs to list. Default: 20, or all with --csv."
)
@click.option("--csv", "as_csv", is_flag=True, help="Write CSV.")
def command(playlist: str, background: str | None, top: int | None, as_csv: bool) -> None:
    """Rank the songs that fit PLAYLIST, and say what holds it together.

    With no other songs to compare it with, describe the playlist instead.
    """
    from etl.registry import installed_versions
    from lyricsdb.process.terminal import note, out, printable
    from lyricsdb.songs.external_ids import ID_COLUMNS
    from ml.api.recommending import recommend
    from ml.data.loading import open_marts
    from ml.data.options import Options
    from versebase.results.profiles import print_profile
    from versebase.tables.terminal import print_table

    options = Options.of("playlist", background=background)
    with (
        chosen_database().connect() as connection,
        open_marts(connection, options, installed_versions()) as loader,
    ):
        found = recommend(loader, playlist)
    traits = _describe(found.traits, dict(found.playlist.catalog[["name", "description"]].values))
    if found.ranked is None:
        note("There are too few other songs to rank. Add --background DB, naming another corpus.")
        print_profile(found.name, found.playlist, as_csv=as_csv)
        return
    best = found.ranked[: top or (None if as_csv else 20)].fillna("")
    best = best.assign(rank=range(1, len(best) + 1), score=best["score"].map("{:.4f}".format))
    id_names = [name for name in ID_COLUMNS if name in best]
    if as_csv:
        headers = ["rank", "artist", "title", "score", "song_id", *id_names]
        print_table(headers, best[headers].itertuples(index=False), as_csv=True)
        note(traits)
        return
    rows = best[["rank", "artist", "title", "score", *id_names[:1]]].itertuples(index=False)
    headers = ["Rank", "Artist", "Title", "Score", *(["Id"] if id_names else [])]
    print_table(headers, rows, title=f"Songs that fit {found.name}")
    out.print(printable(traits), soft_wrap=True)

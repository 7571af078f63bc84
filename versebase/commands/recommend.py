"""`versebase recommend`."""

import sys

import click

from lyricsdb.process.command import chosen_database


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
    from lyricsdb.process.spreadsheet import write_csv
    from lyricsdb.process.terminal import note, out, print_table, printable
    from lyricsdb.songs.external_ids import ID_COLUMNS
    from ml.profile import print_profile
    from ml.recommending import describe_traits, recommend

    with chosen_database().connect() as connection:
        found = recommend(connection, playlist, background)
        traits = describe_traits(connection, found.traits)
    if found.ranked is None:
        note("There are too few other songs to rank. Add --background DB, naming another corpus.")
        print_profile(found.name, found.playlist, as_csv=as_csv)
        return
    best = found.ranked[: top or (None if as_csv else 20)].fillna("")
    best = best.assign(rank=range(1, len(best) + 1), score=best["score"].map("{:.4f}".format))
    id_names = [name for name in ID_COLUMNS if name in best]
    if as_csv:
        headers = ["rank", "artist", "title", "score", "song_id", *id_names]
        write_csv(sys.stdout, headers, best[headers].itertuples(index=False))
        note(traits)
        return
    rows = best[["rank", "artist", "title", "score", *id_names[:1]]].itertuples(index=False)
    headers = ["Rank", "Artist", "Title", "Score", *["Id" for _ in id_names[:1]]]
    print_table(headers, rows, title=f"Songs that fit {found.name}")
    out.print(printable(traits), soft_wrap=True)

"""`versebase features`"""

import sys

import click


@click.command()
@click.argument("words", nargs=-1)
@click.option("--set", "feature_set", metavar="SET", help="Only this feature set, such as LX.")
@click.option("--family", metavar="NAME", help="Only this family.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every field, as CSV.")
def command(
    words: tuple[str, ...], feature_set: str | None, family: str | None, as_csv: bool
) -> None:
    """List the features that mention all of the WORDS. A feature's own name shows it in full.

    It reads the installed families, and needs no database.
    """
    from lyricsdb.process.spreadsheet import write_csv
    from lyricsdb.process.terminal import note, print_table
    from versebase.actions.feature_search import Entry, search

    entries = search(words, feature_set=feature_set, family=family)
    if as_csv:
        write_csv(sys.stdout, Entry._fields, entries)
        return
    if words == (entries[0].name,):
        print_table(["field", "value"], zip(Entry._fields, entries.pop(0), strict=True))
    if entries:
        print_table(
            ["name", "family", "sets", "description"],
            [
                (entry.name, entry.family, entry.feature_sets, entry.description)
                for entry in entries
            ],
        )
        note(f"Listed: {len(entries):,}. `versebase features NAME` gives the range and citation.")

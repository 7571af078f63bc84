"""`versebase features`"""

import click

_FIELDS = (
    "name family feature_sets description low high depends_on_length citation departure".split()
)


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
    from lyricsdb.process.terminal import note
    from versebase.actions.feature_search import search
    from versebase.tables.terminal import print_table

    entries = search(words, feature_set=feature_set, family=family)
    for entry in entries:
        entry["feature_sets"] = " ".join(entry["feature_sets"])
    rows = [[entry[field] for field in _FIELDS] for entry in entries]
    if as_csv:
        print_table(_FIELDS, rows, as_csv=True)
        return
    if words == (entries[0]["name"],):
        print_table(["field", "value"], zip(_FIELDS, rows.pop(0), strict=True))
    if rows:
        brief = ["name", "family", "sets", "description"]
        print_table(brief, (row[: len(brief)] for row in rows))
        note(f"Listed: {len(rows):,}. `versebase features NAME` gives the range and citation.")

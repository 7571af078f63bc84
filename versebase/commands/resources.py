"""`versebase resources`: the lexicons that no package ships."""

import click

from etl.resources.fetching import LEXICONS, fetch, installed_version
from etl.resources.lexicon import lexicon_folder
from lyricsdb.errors import UserError
from lyricsdb.process.terminal import note, print_table


@click.group("resources", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List or download the lexicons that have terms of their own.

    Each feeds the family of the same name, which is skipped while it is missing.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_lexicons)


@command.command("list")
def list_lexicons() -> None:
    """Show which lexicons are installed, and their terms."""
    versions = {name: installed_version(lexicon) for name, lexicon in LEXICONS.items()}
    print_table(
        ("name", "state", "lexicon", "terms"),
        (
            (name, "installed" if versions[name] else "missing", lexicon.title, lexicon.terms)
            for name, lexicon in LEXICONS.items()
        ),
    )
    note(f"They are read from {lexicon_folder()}.")
    if not all(versions.values()):
        note("`versebase resources fetch` downloads the missing ones.")


@command.command("fetch")
@click.argument("names", nargs=-1, type=click.Choice(list(LEXICONS)))
@click.option("--mirror", metavar="URL", help="Download each file from URL/<its name> instead.")
def fetch_lexicons(names: tuple[str, ...], mirror: str | None) -> None:
    """Download the named lexicons, or all that are missing, and show their terms."""
    if mirror is not None and not mirror.lower().startswith(("http://", "https://")):
        raise UserError(
            "--mirror must start with http:// or https://.\n"
            "To read lexicons from a folder, set VERSEBASE_RESOURCES to it."
        )
    failed = []
    for name in names or LEXICONS:
        lexicon = LEXICONS[name]
        note(f"{name}: {lexicon.title}\n  {lexicon.home}\n  Terms: {lexicon.terms}")
        if installed_version(lexicon):
            note("  Already installed.")
            continue
        try:
            fetch(lexicon, mirror)
        except UserError as error:
            note("  " + str(error).replace("\n", "\n  "))
            failed.append(name)
        else:
            note(f"  Saved in {lexicon_folder()}. `versebase etl` fills in its features.")
    if failed:
        raise UserError(f"Not downloaded: {', '.join(failed)}.")

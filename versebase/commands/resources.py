"""`versebase resources`: the lexicons that no package ships."""

from typing import Any

import click

from etl.resources.lexicon import Lexicon, fetch, lexicon_folder
from etl.resources.requirements import Unavailable
from lyricsdb.errors import UserError
from lyricsdb.process.terminal import note
from versebase.tables.terminal import print_table


def _lexicons() -> dict[str, Lexicon[Any]]:
    from etl.registry import downloadable_lexicons

    return downloadable_lexicons()


def _is_installed(lexicon: Lexicon[Any]) -> bool:
    try:
        return bool(lexicon.version())
    except Unavailable:
        return False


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
    lexicons = _lexicons()
    installed = {name: _is_installed(lexicon) for name, lexicon in lexicons.items()}
    print_table(
        ("name", "state", "lexicon", "terms"),
        (
            (name, "installed" if installed[name] else "missing", lexicon.title, lexicon.terms)
            for name, lexicon in lexicons.items()
        ),
    )
    note(f"They are read from {lexicon_folder()}.")
    if not all(installed.values()):
        note("`versebase resources fetch` downloads the missing ones.")


@command.command("fetch")
@click.argument("names", nargs=-1)
@click.option("--mirror", metavar="URL", help="Download each file from URL/<its name> instead.")
def fetch_lexicons(names: tuple[str, ...], mirror: str | None) -> None:
    """Download the named lexicons, or all that are missing, and show their terms."""
    if mirror is not None and not mirror.lower().startswith(("http://", "https://")):
        raise UserError(
            "--mirror must start with http:// or https://.\n"
            "To read lexicons from a folder, set VERSEBASE_RESOURCES to it."
        )
    lexicons = _lexicons()
    chosen = [click.Choice(list(lexicons)).convert(name, None, None) for name in names]
    failed = []
    for name in chosen or lexicons:
        lexicon = lexicons[name]
        note(f"{name}: {lexicon.title}\n  {lexicon.home}\n  Terms: {lexicon.terms}")
        if _is_installed(lexicon):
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

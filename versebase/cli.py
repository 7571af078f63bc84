"""The `versebase` command. A subcommand is imported only when it runs, so help is instant."""

import importlib

import click

from lyricsdb.process.command import add_database_option, run_command
from versebase.shadowing import refuse_shadowed

# Name: the module whose `command` it is, and its line in the help.
COMMANDS = {
    "run": ("versebase.commands.run", "From files of lyrics to features, scores and a report."),
    "demo": ("versebase.commands.demo", "Run every stage on invented songs."),
    "import": ("versebase.commands.import_", "Add lyrics, labels, playlists or charts from files."),
    "edit": ("versebase.commands.edit", "Correct, merge or erase songs; undo an import."),
    "crawl": ("versebase.commands.crawl", "Look up missing lyrics, years and genres."),
    "etl": ("versebase.commands.etl", "Clean the lyrics and compute missing features."),
    "dbt": ("versebase.commands.dbt", "Run dbt, which builds the marts."),
    "train": ("versebase.commands.train", "Run an experiment and log its scores."),
    "predict": ("versebase.commands.predict", "Label new lyrics with a saved model."),
    "recommend": ("versebase.commands.recommend", "Rank the songs that fit a playlist."),
    "report": ("versebase.commands.report", "Write the HTML report."),
    "show": ("versebase.commands.show", "Explain one stored song."),
    "analyze": ("versebase.commands.analyze", "Features of text files, with no database."),
    "export": ("versebase.commands.export", "Write features as Parquet, CSV or ARFF."),
    "features": ("versebase.commands.features", "Search the feature catalogue."),
    "status": ("versebase.commands.status", "How many songs are usable, and why not the rest."),
    "sql": ("versebase.commands.sql", "Run a query, or open psql."),
    "resources": ("versebase.commands.resources", "List or download the lexicons."),
    "db": ("versebase.commands.db", "Start, stop, back up or restore the database."),
    "env": ("versebase.commands.env", "Print shell settings for dbt, psql, alembic and scrapy."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        refuse_shadowed("etl", "ml")
        if cmd_name in ("crawl", "demo", "run"):
            refuse_shadowed("crawler")
        return add_database_option(importlib.import_module(COMMANDS[cmd_name][0]).command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="versebase")
def versebase() -> None:
    """Song lyrics in; a SQL feature store and honest experiments out."""


def main() -> None:
    run_command(versebase, "versebase")

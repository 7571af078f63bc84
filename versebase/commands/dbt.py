"""`versebase dbt`."""

import click

from lyricsdb.process.command import chosen_database


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def command(context: click.Context, arguments: tuple[str, ...]) -> None:
    """Run dbt on the chosen database. The ARGUMENTS go to dbt as they are.

    \b
    versebase dbt build                        build staging and marts, and test them
    versebase dbt run --vars 'top_rank: 40'    build them with another threshold
    versebase dbt run --help                   dbt's own help for a command

    VERSEBASE_GENRES names a CSV file (label,genre) to use in place of the bundled genre classes.
    VERSEBASE_DBT_VARS stands in for --vars, here and in `versebase run`.
    """
    if arguments in [(), ("--help",), ("-h",)]:
        click.echo(context.get_help())
        return
    from versebase.actions.dbt import run_dbt

    run_dbt(chosen_database(), *arguments)

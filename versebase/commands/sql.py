"""`versebase sql`"""

import os
import shutil

import click

from lyricsdb.errors import UserError
from lyricsdb.process.command import chosen_database


def _open_psql() -> None:
    from lyricsdb.server.cluster import program

    database = chosen_database()
    database.connect().close()
    psql = shutil.which("psql") or program("psql")
    os.execve(psql, ["psql"], {**os.environ, **database.client_environment()})


@click.command()
@click.argument("query", required=False)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, not a table.")
def command(query: str | None, as_csv: bool) -> None:
    """Run QUERY and print its rows. With no QUERY, open psql."""
    if query is None:
        if as_csv:
            raise UserError("--csv needs a query. Give one, in quotes.")
        return _open_psql()
    from lyricsdb.process.terminal import note
    from lyricsdb.queries import explaining_sql_errors
    from versebase.tables.terminal import print_table

    with chosen_database().connect() as connection, explaining_sql_errors(connection):
        cursor = connection.execute(query).set_result(-1)
        result = cursor.pgresult
        if cursor.description is None or result is None:
            return note(cursor.statusmessage or "")
        headers = [column.name for column in cursor.description]
        # As the server spells them, so that numbers, arrays and dates read as they do in psql.
        rows = (
            [bytes(result.get_value(row, column) or b"").decode() for column in range(len(headers))]
            for row in range(result.ntuples)
        )
        return print_table(headers, rows, as_csv=as_csv)

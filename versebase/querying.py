"""The database as DataFrames."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import psycopg

from lyricsdb.bulk import column_list
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame
from lyricsdb.freshness import current_marts
from lyricsdb.queries import explaining_sql_errors


def sql(
    query: str,
    params: Sequence[Any] | Mapping[str, Any] | None = None,
    *,
    db: str | None = None,
) -> pd.DataFrame:
    """The rows of any SQL statement. `params` fill its `%s` or `%(name)s` placeholders."""
    with Database.named(db).connect() as connection, explaining_sql_errors(connection):
        # Only a lone `select` can take the fast way, and this finds out before running it.
        with contextlib.suppress(psycopg.errors.SyntaxError, psycopg.errors.FeatureNotSupported):
            return read_frame(connection, query.rstrip().rstrip(";"), params)
        cursor = connection.execute(query, params).set_result(-1)
        if cursor.description is None:
            return pd.DataFrame()
        names = [column.name for column in cursor.description]
        return pd.DataFrame(cursor.fetchall(), columns=names, dtype=object).convert_dtypes()


def load(
    relation: str, columns: Iterable[str] | None = None, *, db: str | None = None
) -> pd.DataFrame:
    """A table or view, such as `marts.song_features`. The schema defaults to `marts`.

    Marts that are older than the imported songs or the installed code are refused.
    """
    from etl.registry import installed_versions  # slow, and `sql` can do without

    schema, _, name = relation.rpartition(".")
    identifier = psycopg.sql.Identifier(schema or "marts", name)
    names = [columns] if isinstance(columns, str) else [] if columns is None else list(columns)
    selected = column_list(names) if names else psycopg.sql.SQL("*")
    query = psycopg.sql.SQL("select {} from {}").format(selected, identifier)
    with Database.named(db).connect() as connection, explaining_sql_errors(connection):
        is_mart = schema in ("", "marts")
        with (
            current_marts(connection, installed_versions()) if is_mart else contextlib.nullcontext()
        ):
            if not scalar(connection, "select to_regclass(%s)", [identifier.as_string()]):
                raise UserError(f"There is no table or view {relation!r}. Check its name and `db`.")
            return read_frame(connection, query)

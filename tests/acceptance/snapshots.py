"""The contents of a database, in a form that can be compared."""

from psycopg import sql

# What rightly differs between two runs of the same commands: serial numbers, times, and the log
# of imports, which gains a row for each attempt.
_SERIALS = ["answer_id", "edit_id", "file_id", "import_id", "run_id"]
_LOGS = ["files", "imports"]


def snapshot(connection, *, exact=False):
    """For each table, its number of rows and a digest of them."""
    tables = connection.execute(
        """
        select table_schema, table_name, array_agg(column_name::text order by column_name)
        from information_schema.columns join information_schema.tables
            using (table_schema, table_name)
        where table_type = 'BASE TABLE' and table_schema not in ('pg_catalog', 'information_schema')
            and (%s or column_name <> all(%s) and column_name !~ '_at$' and table_name <> all(%s))
        group by 1, 2
        """,
        [exact, _SERIALS, _LOGS],
    ).fetchall()
    query = sql.SQL(
        "select count(*), sum(hashtextextended(kept::text, 0)) from (select {} from {}) as kept"
    )
    return {
        f"{schema}.{table}": connection.execute(
            query.format(
                sql.SQL(", ").join(map(sql.Identifier, columns)), sql.Identifier(schema, table)
            )
        ).fetchone()
        for schema, table, columns in tables
    }


def differences(first, second):
    return sorted(table for table in first | second if first.get(table) != second.get(table))

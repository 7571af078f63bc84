"""Letting a graphical client in: on loopback, with a password, as a role that cannot write."""

from psycopg import sql

from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.freshness import rebuilding_marts
from lyricsdb.server import control
from lyricsdb.server.cluster import CLIENT_ROLE


def open_port(database: Database, port: int, password: str) -> None:
    """Restart the private server so that it listens on the port until it next stops."""
    role = sql.Identifier(CLIENT_ROLE)
    with database.connect(create=True) as connection, rebuilding_marts(connection):
        # Hashed here, so that the password itself never reaches the server or its log.
        hashed = connection.pgconn.encrypt_password(
            password.encode(), CLIENT_ROLE.encode(), b"scram-sha-256"
        )
        if not scalar(connection, "select to_regrole(%s)", [CLIENT_ROLE]):
            connection.execute(
                sql.SQL("create role {} login in role pg_read_all_data").format(role)
            )
        connection.execute(sql.SQL("alter role {} password {}").format(role, hashed.decode()))
        connection.execute(sql.SQL("grant create on schema public to {}").format(role))
    control.stop()
    if control.start(port) != port:
        raise UserError("Another command restarted the server first. Run this again when it ends.")

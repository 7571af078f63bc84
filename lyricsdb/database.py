"""A handle on one database, which is started, created and migrated on the way to a connection."""

import contextlib
import difflib
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from lyricsdb import migrations, settings
from lyricsdb.connection import Connection, exclusive, scalar
from lyricsdb.errors import UserError
from lyricsdb.hashing import hex_id
from lyricsdb.process import disk
from lyricsdb.server import cluster, control

_USUAL_NAME = "versebase"
_OLDEST_SERVER = 15
_RECOVERY_SECONDS = 120
_MOST_NAMED = 10


class _AbsentDatabaseError(UserError):
    pass


@dataclass(frozen=True)
class Database:
    """It holds no address or password, so it can be sent to a worker on another machine.

    Each machine finds the server by its own settings.
    """

    name: str

    @classmethod
    def named(cls, name: str | None = None) -> Self:
        """With no name, the one that VERSEBASE_DB or else VERSEBASE_DATABASE_URL gives."""
        chosen = settings.checked_database_name(name) if name else settings.database_name()
        return cls(chosen or _default_name())

    @classmethod
    def of(cls, connection: Connection) -> Self:
        return cls(connection.info.dbname)

    def parameters(self) -> dict[str, Any]:
        """libpq's parameters for the database. They may hold a password: never print them."""
        if url := settings.database_url():
            return {**_url_parameters(url), "dbname": self.name}
        port = control.start()
        socket_folder = str(cluster.socket_folder())
        return {"host": socket_folder, "port": str(port), "user": cluster.ROLE, "dbname": self.name}

    def client_environment(self) -> dict[str, str]:
        """Variables that point psql, pg_dump and dbt at the database.

        A password goes into a file that only this user can read, so they are safe to print.
        """
        options = self.parameters()
        if password := options.pop("password", None):
            options["passfile"] = _password_file(password, options)
        variables = {
            option.keyword.decode(): option.envvar.decode()
            for option in psycopg.pq.Conninfo.get_defaults()
            if option.envvar
        }
        return {variables[key]: str(value) for key, value in options.items() if key in variables}

    def folder(self, kind: str) -> Path:
        """A folder of the home for this database's files of one kind, such as `models`."""
        folder = settings.home() / kind / self.name.replace("/", "_")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def connect(self, *, create: bool | None = None) -> Connection:
        """A connection in autocommit mode: group writes with `connection.transaction()`.

        Unless told, it creates only the default database. Another absent name is likely mistyped.
        """
        if create is None:
            create = self.name in (_USUAL_NAME, _default_name())
        connection = self.connect_unmigrated(create=create)
        try:
            if connection.info.server_version < _OLDEST_SERVER * 10_000:
                raise UserError(
                    f"This server is too old. Use PostgreSQL {_OLDEST_SERVER} or later."
                )
            # Without this, the query of a killed command would run on and keep its locks.
            with contextlib.suppress(psycopg.errors.InvalidParameterValue):  # servers on Windows
                connection.execute("set client_connection_check_interval = 500")
            if not migrations.is_current(connection):
                _require_ownership(connection)
                with exclusive(connection, "migration"):
                    migrations.upgrade(lambda: _open(self.parameters()))
        except BaseException:
            connection.close()
            raise
        return connection

    def connect_unmigrated(self, *, create: bool = False) -> Connection:
        """A connection to the database as it stands, for backups and migrations."""
        # Twice, because the private server may die between the look at it and the connection.
        for _ in range(1 if settings.database_url() else 2):
            options = self.parameters()
            try:
                return _open(options)
            except psycopg.OperationalError as error:
                reason = str(error).partition("\n")[0]
            if "permission denied for database" in reason:
                raise UserError(
                    f"This role lacks the privilege CONNECT on the database {self.name}.\n"
                    "Ask the database's owner to grant it."
                )
            try:
                if create:
                    _create_database(options)
                    return _open(options)
                _refuse_if_absent(options)
            except psycopg.OperationalError as error:
                if is_for_lack_of_space(error):
                    raise UserError(disk.FULL) from error
        step = "VERSEBASE_DATABASE_URL" if settings.database_url() else "the database's name"
        raise UserError(f"Cannot connect to PostgreSQL: {reason}\nCheck {step}.")

    @contextlib.contextmanager
    def connect_provisionally(self) -> Iterator[Connection]:
        """Like `connect_unmigrated`, but a database made for the block is dropped if that fails."""
        with contextlib.ExitStack() as undo:
            try:
                connection = self.connect_unmigrated()
            except _AbsentDatabaseError:
                connection = self.connect_unmigrated(create=True)
                undo.callback(_drop_if_empty, self.parameters())
            with connection:
                yield connection
            undo.pop_all()


def _url_parameters(url: str) -> dict[str, Any]:
    scheme, separator, rest = url.partition("://")
    try:
        # SQLAlchemy users write the driver into the scheme.
        given = conninfo_to_dict(scheme.partition("+")[0] + separator + rest if rest else url)
    except psycopg.ProgrammingError:
        given = None  # libpq's own message would quote the password
    # An unescaped '@' or '/' in a password spills the rest of it into the host or the port.
    if given is None or "@" in "".join(str(given.get(k, "")) for k in ("host", "port", "dbname")):
        raise UserError(
            "VERSEBASE_DATABASE_URL is not a PostgreSQL URL.\n"
            "Write postgresql://user:password@host:5432/name, with the password percent-encoded."
        )
    return given


def _default_name() -> str:
    url = settings.database_url()
    return (url and _url_parameters(url).get("dbname")) or _USUAL_NAME


def _password_file(password: str, options: dict[str, Any]) -> Path:
    folder = settings.home() / "passwords"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / hex_id(*(str(options.get(key)) for key in ("host", "port", "user")))
    escaped = password.replace("\\", "\\\\").replace(":", "\\:")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as draft:
        draft.write(f"*:*:*:*:{escaped}\n")
    Path(draft.name).replace(file)
    return file


def _open(options: dict[str, Any]) -> Connection:
    defaults: dict[str, Any] = {"connect_timeout": 10, "application_name": "versebase"}
    deadline = time.monotonic() + _RECOVERY_SECONDS
    while True:
        try:
            return psycopg.connect(
                **{**defaults, **options, "client_encoding": "utf8"}, autocommit=True
            )
        except psycopg.OperationalError as error:
            if "the database system is" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.2)  # it is starting, or recovering from a crash


def is_for_lack_of_space(error: psycopg.OperationalError) -> bool:
    # A server that cannot write its write-ahead log dies, and may have no time to say why.
    has_died = error.sqlstate is None and not settings.database_url()
    return (
        isinstance(error, psycopg.errors.DiskFull)
        or disk.says_full(str(error))
        or (has_died and disk.is_full(cluster.data_folder()))
    )


def _create_database(options: dict[str, Any]) -> None:
    name = options["dbname"]
    with _open({**options, "dbname": "postgres"}) as server:
        server.execute("select pg_advisory_lock(hashtext('versebase.create'))")
        if server.execute("select from pg_database where datname = %s", [name]).rowcount:
            return
        statement = sql.SQL("create database {} template template0 encoding 'UTF8'")
        try:
            server.execute(statement.format(sql.Identifier(name)))
        except psycopg.errors.InsufficientPrivilege as error:
            raise UserError(
                f"The database {name!r} does not exist, and this user may not create it.\n"
                "Ask the server's administrator to create it, or for the privilege CREATEDB."
            ) from error


def _drop_if_empty(options: dict[str, Any]) -> None:
    """Another command may have begun to use the database, and then it stays."""
    with contextlib.suppress(psycopg.Error):
        with _open(options) as connection:
            if scalar(connection, "select exists (select from pg_stat_user_tables)"):
                return
        with _open({**options, "dbname": "postgres"}) as server:
            server.execute(sql.SQL("drop database {}").format(sql.Identifier(options["dbname"])))


def _refuse_if_absent(options: dict[str, Any]) -> None:
    with _open({**options, "dbname": "postgres"}) as server:
        rows = server.execute("select datname from pg_database where not datistemplate")
        names = [name for (name,) in rows]
    wanted = options["dbname"]
    if wanted in names:
        return
    names.remove("postgres")
    nearest = difflib.get_close_matches(wanted, names, _MOST_NAMED, cutoff=0)
    more = f" and {len(names) - len(nearest):,} more" if len(names) > len(nearest) else ""
    choice = f"Choose from: {', '.join(nearest)}{more}. " if names else ""
    raise _AbsentDatabaseError(
        f"The database {wanted!r} does not exist.\n"
        f"{choice}`versebase run FILE --db {wanted}` would create it."
    )


def _require_ownership(connection: Connection) -> None:
    """A migration alters tables, for which no grant is enough."""
    for owner, role in connection.execute(
        "select relowner::regrole::text, quote_ident(current_user) from pg_class "
        "where oid = to_regclass(%s) and not pg_has_role(relowner, 'usage')",
        [f"public.{migrations.VERSION_TABLE}"],
    ):
        raise UserError(
            f"This release must migrate the database, which only its tables' owner can do.\n"
            f"Run `versebase db start` once as the role {owner}; {role} can then go on."
        )

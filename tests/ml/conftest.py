"""One corpus of invented songs, taken through the real ETL and dbt, and copied for each test."""

import pytest
from click.testing import CliRunner

from etl.ingest.importer import import_files
from etl.run import run_etl
from lyricsdb.database import Database
from lyricsdb.process.executor import Workers
from tests.ml import invented
from versebase.actions.dbt import run_dbt
from versebase.actions.pipeline import train_defaults
from versebase.cli import versebase


@pytest.fixture(scope="session")
def untrained_name(new_database, tmp_path_factory):
    path = invented.write_csv(tmp_path_factory.mktemp("songs") / "songs.csv", invented.songs())
    with new_database() as connection:
        import_files(connection, [path])
        run_etl(connection, Workers(1))
        run_dbt(Database.named(), "seed", quiet=True)
        run_dbt(Database.named(), "run", quiet=True)
        return connection.info.dbname


@pytest.fixture
def untrained(new_database, untrained_name):
    with new_database(untrained_name) as connection:
        yield connection


@pytest.fixture(scope="session")
def _trained_name(new_database, untrained_name):
    with new_database(untrained_name) as connection:
        train_defaults(connection)
        return connection.info.dbname


@pytest.fixture
def trained(_trained_name, monkeypatch):
    """After the default experiments. Shared, so tests add no run and change no song."""
    monkeypatch.setenv("VERSEBASE_DB", _trained_name)
    with Database.named().connect(create=True) as connection:
        yield connection


@pytest.fixture(scope="session")
def invoke():
    """Runs a command within this process, which is much cheaper than starting one."""

    def run(*arguments):
        line = list(map(str, arguments))
        return CliRunner().invoke(versebase, line, obj={}, catch_exceptions=False)

    return run

"""A real PostgreSQL server for the test run, and a new database for each test that asks."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from lyricsdb.database import Database
from lyricsdb.server import control
from tests import shared_data

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis_settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

_database_numbers = itertools.count(1)


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips",
        action="store_true",
        help="If the third-party data folder is there, fail a test that skips. CI gives this.",
    )


def _failing_if_skipped(report, node):
    is_strict = node.config.getoption("no_skips") and shared_data.FOLDER.is_dir()
    if report.skipped and is_strict and not node.get_closest_marker("privileged"):
        *_, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"--no-skips forbids this. {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _failing_if_skipped((yield), item)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _failing_if_skipped((yield), collector)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keeps every test away from the user's own data and settings."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("VERSEBASE_", "PG", "DBT_")) and name != "VERSEBASE_CACHE":
                patch.delenv(name)
        patch.setenv("VERSEBASE_HOME", str(folder))
        # An empty folder, so that results do not depend on the lexicons that this user fetched.
        patch.setenv("VERSEBASE_RESOURCES", str(tmp_path_factory.mktemp("no-lexicons")))
        patch.setenv("VERSEBASE_EMBEDDING_MODEL", "off")
        yield folder
        control.stop()


@pytest.fixture(scope="session")
def new_database(home):
    """`with new_database() as connection` chooses a new database, or a copy of `template`."""
    Database.named("migrated").connect(create=True).close()

    @contextlib.contextmanager
    def chosen(template="migrated"):
        name = f"test_{next(_database_numbers)}"
        with Database("postgres").connect_unmigrated() as server:
            server.execute(f'create database {name} template "{template}"')
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("VERSEBASE_DB", name)
            with Database.named().connect(create=True) as connection:
                yield connection

    return chosen


@pytest.fixture
def db(new_database):
    """A connection to an empty database, which commands run by the test also use."""
    with new_database() as connection:
        yield connection


@pytest.fixture(scope="session")
def built_template(home, tmp_path_factory):
    """The name of a database with the demo's songs, features and marts, for `new_database`."""
    from etl.ingest.importer import import_files
    from etl.run import run_etl
    from versebase.actions.crawling import crawl
    from versebase.actions.dbt import run_dbt
    from versebase.demo import serve_lyrics, write_files

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERSEBASE_DB", "built")
        with Database.named().connect(create=True) as connection, serve_lyrics() as url:
            import_files(connection, write_files(tmp_path_factory.mktemp("demo")))
            crawl(Database.named(), base_urls={"lrclib": url})
            run_etl(connection)
            run_dbt(Database.named(), "run", quiet=True)
    return "built"


@pytest.fixture
def built_db(new_database, built_template):
    """A connection to the test's own copy of the built demo corpus."""
    with new_database(built_template) as connection:
        yield connection


@pytest.fixture
def released_db(home, monkeypatch):
    """A connection to the test's own restored copy of what the first release backed up."""
    from lyricsdb.backup import restore

    monkeypatch.setenv("VERSEBASE_DB", f"test_{next(_database_numbers)}")
    restore(Database.named(), Path(__file__).parent / "released" / "backup.zip")
    with Database.named().connect(create=True) as connection:
        yield connection


@pytest.fixture(scope="session")
def cli():
    """Runs `versebase` as a user does. It must succeed unless `check=False`."""

    def run(*arguments, check=True, **options):
        result = subprocess.run(
            [sys.executable, "-m", "versebase", *map(str, arguments)],
            capture_output=True,
            text=True,
            **options,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    return run

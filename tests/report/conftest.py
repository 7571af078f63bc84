"""The demo corpus under awkward names, its report, and a browser."""

import contextlib
import shutil

import pytest
from click.testing import CliRunner

from tests.report.reading import DOLLARS, FOREIGN, FORMULA, SCRIPT
from versebase.actions.pipeline import train_defaults
from versebase.cli import versebase
from versebase.report import write_report

_QUIET_BROWSER = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="session")
def awkward_name(new_database, built_template):
    """Renaming in the marts spares a second build, and the pages read names only from there."""
    with new_database(built_template) as connection:
        for old, new in {"rap": SCRIPT, "metal": FORMULA, "country": DOLLARS}.items():
            query = "update marts.songs set genre = %s, genres = %s where genre = %s"
            assert connection.execute(query, [new, [new], old]).rowcount
        names = connection.execute("select distinct playlist from marts.playlist_tracks order by 1")
        for (old,), new in zip(names, [SCRIPT, FORMULA, DOLLARS, FOREIGN, "w" * 900], strict=True):
            query = "update marts.playlist_tracks set playlist = %s where playlist = %s"
            connection.execute(query, [new, old])
        query = "update marts.songs set title = %s, artist = %s where title = 'Five Stars'"
        connection.execute(query, [SCRIPT, f"[red]{FOREIGN}"])
        train_defaults(connection)
        return connection.info.dbname


@pytest.fixture
def trained(new_database, awkward_name):
    with new_database(awkward_name) as connection:
        yield connection


@pytest.fixture(scope="session")
def report_file(new_database, awkward_name):
    with new_database(awkward_name) as connection:
        return write_report(connection)


@pytest.fixture(scope="session")
def invoke():
    """Runs a command within this process, which is much cheaper than starting one."""

    def run(*arguments, **options):
        arguments = list(map(str, arguments))
        return CliRunner().invoke(versebase, arguments, catch_exceptions=False, **options)

    return run


# Not for the session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="module")
def visit():
    """`with visit(path, width) as page` fails on any error, dialog or request."""
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")

    @contextlib.contextmanager
    def opened(path, width=1300):
        page = browser.new_page(viewport={"width": width, "height": 900})
        page.set_default_timeout(300_000)  # the usual 30 seconds can pass on a busy machine
        problems, requests = [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda problem: problems.append(problem))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert problems == []
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        page.close()

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=_QUIET_BROWSER)
        yield opened
        browser.close()

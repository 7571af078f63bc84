"""A cache that has lost files is repaired. These tests have a cache of their own."""

import json
import os
import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from lyricsdb.server import control

QUERY = "do $$ begin end $$; select timestamptz '2001-02-03 00:00Z' at time zone 'Asia/Tokyo'"


@pytest.fixture(scope="module")
def cache(tmp_path_factory, cli):
    # Not pytest's folder, which the server's user cannot enter when the tests run as root.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        Path(folder).chmod(0o755)
        patch.setenv("VERSEBASE_CACHE", folder)
        patch.setenv("VERSEBASE_HOME", str(tmp_path_factory.mktemp("cache-home")))
        cli("db", "start")
        yield Path(folder)
        control.stop()


def delete(folder, *patterns):
    for pattern in patterns:
        files = list(folder.glob(pattern))
        assert files, pattern
        for file in files:
            file.unlink()


def test_a_running_servers_library_and_time_zone_come_back(cache, cli):
    delete(cache, "postgresql-18/lib/plpgsql.*", "postgresql-18/share/zoneinfo/Asia/Tokyo")
    repaired = cli("sql", QUERY)
    assert "Files are missing" in repaired.stderr
    assert "2001-02-03 09:00:00" in repaired.stdout
    assert cli("sql", QUERY).stderr == ""


def test_the_first_releases_cache_is_kept_if_whole_and_else_repaired(cache, cli):
    mark = cache / "postgresql-18" / ".complete"
    cli("db", "stop")
    mark.write_text("")
    assert cli("db", "start").stderr == ""
    cli("db", "stop")
    mark.write_text("")
    delete(cache, "postgresql-18/lib/libpq.*", "postgresql-18/conda-meta/libpq-*")
    assert "Files are missing" in cli("db", "start").stderr


def test_headers_and_manuals_are_not_missed(cache, cli):
    shutil.rmtree(cache / "postgresql-18" / "include")
    assert cli("sql", QUERY).stderr == ""


def test_being_offline_is_named_and_removes_nothing(cache, cli):
    delete(cache, "postgresql-18/bin/pg_dump")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        offline = os.environ | {"HTTPS_PROXY": proxy, "https_proxy": proxy}
        offline |= {"NO_PROXY": "", "no_proxy": ""}
        assert "Check the network" in cli("sql", QUERY, env=offline, check=False).stderr
    assert (cache / "postgresql-18" / "bin" / "postgres").exists()
    cli("sql", QUERY)
    assert (cache / "postgresql-18" / "bin" / "pg_dump").exists()


def test_the_spacy_pipeline_comes_back(cache, cli):
    def analyzed():
        return json.loads(cli("analyze", "--json", "--no-clean", "-", input="Ada sings").stdout)

    before = analyzed()
    delete(cache, "en_core_web_sm-*/**/tagger/model")
    assert analyzed() == before

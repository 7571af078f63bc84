"""A live server is recognised under any name of its folder, and keeps its lock file."""

import psutil
import pytest

from lyricsdb import settings
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.server import cluster, control


@pytest.fixture(scope="module", autouse=True)
def linked_home(tmp_path_factory):
    """The data was moved to another disk, and a link left in its place."""
    home = tmp_path_factory.mktemp("linked")
    (home / "postgres").symlink_to(tmp_path_factory.mktemp("elsewhere"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERSEBASE_HOME", str(home))
        yield
        control.stop()


def started_at():
    with Database.named().connect(create=True) as connection:
        return scalar(connection, "select pg_postmaster_start_time()")


@pytest.mark.parametrize("variable", ["HOME", "XDG_DATA_HOME"])
def test_an_ordinary_users_default_home_may_be_behind_a_link(variable, tmp_path, monkeypatch):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    monkeypatch.setattr(settings, "is_root", lambda: False)
    for name in ("VERSEBASE_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, str(tmp_path / "link"))
    assert settings.home().is_relative_to(tmp_path / "real")


def test_one_server_serves_every_command_and_stops():
    assert started_at() == started_at()
    assert control.stop()


def test_a_server_whose_lock_files_were_deleted_is_replaced():
    with Database.named().connect(create=True) as connection:
        connection.execute("create table kept as select 7")
    data = cluster.data_folder()
    for file in (data / "postmaster.pid", *data.glob(".s.PGSQL.*")):
        file.unlink()
    with Database.named().connect(create=True) as connection:
        assert scalar(connection, "table kept") == 7


def test_a_server_that_cannot_be_looked_into_is_left_running(monkeypatch):
    def refuse(process):
        raise psutil.AccessDenied(process.pid)

    before = started_at()
    monkeypatch.setattr(psutil.Process, "cwd", refuse)
    assert started_at() == before
    # The socket closes some time before the server ends. Here it seems to close at once.
    answers = iter([True])
    monkeypatch.setattr(control, "_is_listening", lambda: next(answers, False))
    assert control.stop()
    assert not (cluster.data_folder() / "postmaster.pid").exists()


def test_a_server_in_another_container_is_left_running(monkeypatch):
    before = started_at()
    monkeypatch.setattr(psutil.Process, "name", lambda process: "another program")
    assert started_at() == before
    with pytest.raises(UserError, match="another container"):
        control.stop()

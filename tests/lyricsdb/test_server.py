import os
import pwd
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import psycopg
import pytest

from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.server import cluster, control
from lyricsdb.server.cluster import program


@pytest.fixture(scope="module", autouse=True)
def own_home(tmp_path_factory):
    """A server that may be killed, in a path too long for a socket and awkward for a shell."""
    folder = tmp_path_factory.mktemp("server") / "it's a home, with spaces" / ("long" * 20)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERSEBASE_HOME", str(folder))
        yield folder
        control.stop()


def test_commands_that_start_at_once_share_one_new_server():
    query = "select pg_postmaster_start_time(), count(*) from raw.records"
    command = [sys.executable, "-m", "versebase", "sql", "--csv", query]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    outputs = {process.communicate()[0] for process in processes}
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert len(outputs) == 1


def test_a_killed_server_comes_back_with_what_was_committed():
    busy = Database.named().connect(create=True)
    busy.execute("create table kept as select 7 as number")
    busy.pgconn.send_query(b"select count(*) from (select generate_series(1, 1e11)) as endless")
    pid = int((cluster.data_folder() / "postmaster.pid").read_text().split()[0])
    psutil.Process(pid).kill()
    with Database.named().connect(create=True) as connection:
        assert scalar(connection, "select number from kept") == 7
    busy.close()


def test_no_port_is_open_by_default():
    with Database.named().connect(create=True) as connection:
        assert scalar(connection, "show listen_addresses") == ""


@pytest.mark.privileged
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("name", ["nobody", "daemon"])
def test_another_local_user_cannot_connect(name):
    options, user = Database.named().parameters(), pwd.getpwnam(name)
    result = subprocess.run(
        [program("psql"), "-h", options["host"], "-U", options["user"], "-c", "select 1"],
        user=user.pw_uid,
        group=user.pw_gid,
        cwd="/",
        env={},
        capture_output=True,
        text=True,
    )
    assert result.returncode != 0
    assert "Permission denied" in result.stderr


def test_a_graphical_client_needs_the_password_and_cannot_write(cli):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = cli("db", "start", "--port", port, input="s3cret words\n").stdout.strip()
    with psycopg.connect(url, password="s3cret words", autocommit=True) as client:
        client.execute("create view mine as select count(*) from raw.records")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            client.execute("delete from raw.records")
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(url, password="wrong")
    with pytest.raises(psycopg.OperationalError, match=r"pg_hba\.conf"):
        psycopg.connect(url, user=cluster.ROLE)
    assert "s3cret" not in cluster.log_file().read_text()

    remote = os.environ | {"VERSEBASE_DATABASE_URL": url.replace("@", ":s3cret%20words@")}
    assert cli("sql", "--csv", "select current_user", env=remote).stdout.split()[1] == "analyst"
    exports = cli("env", env=remote).stdout
    assert "s3cret" not in exports
    shell = subprocess.run(["sh", "-c", f"{exports}\npsql -wAtc 'select 5'"], capture_output=True)
    assert shell.stdout == b"5\n"
    for file in (Path(os.environ["VERSEBASE_HOME"]) / "passwords").iterdir():
        assert file.stat().st_mode & 0o077 == 0


def test_stop(cli):
    Database.named().connect(create=True).close()
    assert "Stopped" in cli("db", "stop").stdout
    assert "not running" in cli("db", "stop").stdout

import itertools
import os
import pwd
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from lyricsdb.server.cluster import program

OLDEST_SERVER = 15

_numbers = itertools.count(1)


class SharedServer:
    """A server that versebase does not run. Its administrator is `admin`."""

    def __init__(self, folder):
        self.folder = folder

    def url(self, role, database):
        return f"postgresql://{role}@/{database}?host={self.folder}"

    def environment(self, role, database):
        url = self.url(role, database)
        return os.environ | {"VERSEBASE_DATABASE_URL": url, "VERSEBASE_DB": database}

    def connect(self, database="postgres"):
        return psycopg.connect(self.url("admin", database), autocommit=True)

    def new_role(self):
        name = f"role_{next(_numbers)}"
        with self.connect() as server:
            server.execute(f"create role {name} login")
        return name

    def new_database(self, owner="admin", template="template0"):
        name = f"shared_{next(_numbers)}"
        with self.connect() as server:
            server.execute(f"create database {name} owner {owner} template {template}")
        return name


@pytest.fixture(scope="session")
def shared_server(home):
    """The oldest PostgreSQL that is supported, on a socket of its own."""
    # Not pytest's folder, which the server's user cannot enter when the tests run as root.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        identity = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

        def run(name, *arguments):
            command = [program(name, OLDEST_SERVER), "-D", Path(folder, "data"), *arguments]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **identity)

        run("initdb", "--username=admin", "--auth=trust", "--encoding=UTF8", "--locale=C", "-N")
        run("pg_ctl", "start", "--log=log", "-o", f"-h '' -k {folder} -c fsync=off")
        yield SharedServer(folder)
        run("pg_ctl", "stop", "--mode=immediate")

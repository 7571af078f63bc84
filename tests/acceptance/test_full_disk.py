import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.corpus import write_songs
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.process.disk import FULL
from lyricsdb.server import control


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", disk]
    if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small file system")
    monkeypatch.setenv("VERSEBASE_HOME", str(disk))
    yield disk
    control.stop()
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(folder, leaving=0):
    ballast = folder / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(folder).free - leaving))
    return ballast


def assert_says_full(result):
    assert (result.returncode, result.stderr.splitlines()[-1]) == (1, f"Error: {FULL}")
    assert result.stderr.count(FULL) == 1
    assert "Traceback" not in (result.stdout or "")


@pytest.mark.privileged
def test_a_full_disk_is_named_and_damages_nothing(small_disk, cli, tmp_path):
    draw = random.Random(0)
    songs = [
        {
            "artist": "Ada Vale",
            "title": f"Song {number}",
            "lyrics": draw.randbytes(1500).hex(" ", 3),
        }
        for number in range(3000)
    ]
    write_songs(tmp_path / "few.csv", songs[:10])
    write_songs(tmp_path / "many.csv", songs[10:])
    cli("import", tmp_path / "few.csv")
    ballast = fill(small_disk, leaving=2**20)

    refused = cli("import", tmp_path / "many.csv", check=False)
    assert refused.returncode == 1
    assert "The disk is full" in refused.stderr

    ballast.unlink()
    cli("import", tmp_path / "many.csv")
    with Database.named().connect(create=True) as connection:
        assert scalar(connection, "select count(*) from raw.records") == 3000


@pytest.mark.privileged
def test_a_download_a_first_start_and_a_restart_say_so(small_disk, cli):
    ballast = fill(small_disk, leaving=2**22)
    own_cache = os.environ | {"VERSEBASE_CACHE": str(small_disk / "cache")}
    assert_says_full(cli("db", "start", env=own_cache, check=False))
    assert_says_full(cli("db", "start", check=False))
    ballast.unlink()
    cli("db", "start")
    cli("db", "stop")
    fill(small_disk)
    assert_says_full(cli("db", "start", check=False))
    ballast.unlink()
    cli("db", "start")


@pytest.mark.privileged
def test_dbt_a_backup_and_a_new_database_say_so(small_disk, cli):
    cli("db", "start")
    ballast = fill(small_disk)
    assert_says_full(cli("dbt", "run", check=False))
    assert_says_full(cli("db", "backup", small_disk / "corpus.zip", check=False))
    assert_says_full(cli("db", "start", "--db", "another", check=False))
    ballast.unlink()
    cli("dbt", "parse")
    cli("db", "backup", small_disk / "corpus.zip")
    cli("db", "restore", small_disk / "corpus.zip", "--db", "another")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's ever-full device")
@pytest.mark.parametrize("options", [["--csv"], []])
def test_output_to_a_full_disk_says_so(options, db):
    command = [sys.executable, "-m", "versebase", "sql", *options, "select 1"]
    with Path("/dev/full").open("w") as full:
        assert_says_full(subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True))

import os
import random
import shutil
import subprocess

import pytest

from benchmarks.corpus import write_songs
from lyricsdb.connection import connect, scalar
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
    ballast = small_disk / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - 2**20))

    refused = cli("import", tmp_path / "many.csv", check=False)
    assert refused.returncode == 1
    assert "The disk is full" in refused.stderr

    ballast.unlink()
    cli("import", tmp_path / "many.csv")
    with connect() as connection:
        assert scalar(connection, "select count(*) from raw.records") == 3000

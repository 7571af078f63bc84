"""Which edits of `ml` make an experiment a new run."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ml
from ml.experiments.log import code_version

# With the syntax whose trees or tokens have differed between versions of Python.
SOURCE = '''
"""A module."""
LIMIT = 0  # a reason


class Model:
    """A class."""

    def fit(self, rows, *, width=None):
        """A method."""
        query = """select 1 # no comment"""
        return f"{rows!r:>{width}} of {len(rows):,} " f'{rows["a"]=}' "{}", query, [], lambda: ()
'''


def hash_of(folder, source):
    folder.mkdir()
    (folder / "model.py").write_text(source)
    return code_version(folder).partition("+")[2]


def test_every_python_gives_the_same_hash(tmp_path):
    assert hash_of(tmp_path / "ml", SOURCE) == "dd3f48d5"


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("a reason", "a better reason", True),
        ("A module.", "A module\nof two lines.", True),
        ('    """A class."""\n', "", True),
        ("A method.", "Fits.", True),
        ("LIMIT = 0", "\n# More.\nLIMIT = (\n0\n)", True),
        ("LIMIT = 0", "LIMIT = 1", False),
        ("LIMIT = 0", "LIMIT = 0.0", False),
        ("LIMIT = 0", "LIMIT = None", False),
        ("LIMIT = 0", "LIMIT = '0'", False),
        ("no comment", "still no comment", False),
        (":,}", ":_}", False),
        ("        return", "    return", False),
    ],
)
def test_only_an_edit_of_the_code_changes_it(tmp_path, old, new, is_same):
    assert old in SOURCE
    edited = hash_of(tmp_path / "edited", SOURCE.replace(old, new))
    assert (edited == hash_of(tmp_path / "ml", SOURCE)) == is_same


def test_a_comment_keeps_a_run_and_a_new_penalty_does_not(untrained, tmp_path):
    for name in ("etl", "ml", "versebase"):
        shutil.copytree(Path(ml.__file__).parents[1] / name, tmp_path / name)
    file = tmp_path / "ml" / "experiments" / "contenders.py"

    def train_after(old, new):
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
        # Python looks in the working folder first, and so finds the copy.
        command = [sys.executable, "-B", "-m", "versebase", "train", "genre", "--set", "LEN"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr

    assert "Training genre" in train_after("", "")
    assert "Run 1 has these genre scores already" in train_after("# On lyrics", "# For lyrics")
    assert "Training genre" in train_after("C=0.3", "C=0.03")

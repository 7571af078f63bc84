"""CI does not pass by skipping."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
IN_A_TEST = "def test_it(): pytest.skip('lacks a kite')"


@pytest.mark.parametrize(
    ("source", "has_data", "fails"),
    [
        (IN_A_TEST, True, True),
        ("pytest.importorskip('kite')", True, True),
        (IN_A_TEST, False, False),
    ],
)
def test_a_skip_fails_where_the_data_is(tmp_path, source, has_data, fails):
    (tmp_path / "test_kite.py").write_text(f"import pytest\n{source}\n")
    data = tmp_path if has_data else tmp_path / "absent"
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tests.conftest", "--no-skips", "test_kite.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "VERSEBASE_TEST_DATA": str(data)},
        capture_output=True,
        text=True,
    )
    assert (result.returncode != 0, "--no-skips forbids this" in result.stdout) == (fails, fails)

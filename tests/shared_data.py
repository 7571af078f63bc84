"""Real corpora and gold data, which lie outside the repository and may be absent."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("VERSEBASE_TEST_DATA") or Path(__file__).parents[2] / "shared/data")


def shared(name):
    """The path of a data file. Skips the test where there is none."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"needs {name} from the third-party data folder (VERSEBASE_TEST_DATA)")
    return path

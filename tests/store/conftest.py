import importlib
import sys

import pytest

from etl.registry import all_families


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """`plug_in(source)` installs the module `weather`, as a user's package would."""
    package = tmp_path / "weather-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: weather\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[versebase.families]\nweather = weather\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        sys.modules.pop("weather", None)
        importlib.invalidate_caches()
        all_families.cache_clear()

    def write(source):
        (tmp_path / "weather.py").write_text(source)
        forget()

    yield write
    forget()

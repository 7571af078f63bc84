"""A result may change only with its version, since a stored value is renewed only then."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from etl.annotate import annotator
from etl.annotate.annotator import annotate, annotator_version
from etl.family import DataFile
from etl.features.wording import diversity
from etl.registry import all_families, installed_versions
from tests.pinned import pins

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def every_family(tmp_path, monkeypatch):
    for name, value in pins.settings(tmp_path / "lexicons").items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("name", pins.NAMES)
def test_a_version_gives_what_it_always_gave(name):
    version = installed_versions()[name]
    pinned = json.loads(pins.PINS.read_text("utf-8")).get(name, {}).get(version)
    assert pinned, f"Version {version} of {name} is new. Run `{pins.RENEW}`."
    if complaint := pins.unannounced_change(name, version, pinned, pins.result_of(name)):
        pytest.fail(complaint)


def test_the_annotator_gives_what_it_always_gave():
    assert pins.read_frozen()["annotator"] == annotator_version(), f"Run `{pins.RENEW}`."
    advice = f"Undo the change, or raise the annotator's _VERSION and run `{pins.RENEW}`."
    frozen = pins.frozen_lyrics()
    pairs = [
        pair
        for old, new in zip(frozen, annotate([lyric.text for lyric in frozen]), strict=True)
        for pair in zip(old.line_counts, new.line_counts, strict=True)
    ]
    assert all((old.tokens, old.norms) == (new.tokens, new.norms) for old, new in pairs), advice
    fields = ("lemmas", "tags", "pos", "heads", "deps", "names")
    moved = [new.text for old, new in pairs if any(vars(old)[f] != vars(new)[f] for f in fields)]
    # Another processor's rounding can turn a near tie.
    assert len(moved) <= 2, advice


def test_renewing_the_pins_does_not_accept_a_change_under_the_same_version(tmp_path, monkeypatch):
    file = tmp_path / "pins.json"
    file.write_text("{}")
    assert pins.add_pins(file, ["diversity"]) == []
    before = file.read_text()
    monkeypatch.setattr(diversity, "_MTLD_THRESHOLD", 0.71)
    (complaint,) = pins.add_pins(file, ["diversity"])
    assert "raise the family's `version`" in complaint
    assert file.read_text() == before


def test_every_file_that_a_family_reads_is_in_its_version():
    command = [sys.executable, "-m", "tests.pinned.unversioned"]
    found = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    assert found.stdout == "", "Add these to the family's `requires`."


def test_another_spelling_dictionary_changes_every_family(tmp_path, monkeypatch):
    before = installed_versions()
    (tmp_path / "words").write_text("other words")
    monkeypatch.setattr(annotator, "DICTIONARY", DataFile(tmp_path / "words"))
    assert [name for name, now in installed_versions().items() if now == before[name]] == [
        "cleaner"
    ]


def test_every_family_module_is_found_in_the_order_of_the_names():
    modules = (ROOT / "etl" / "features").rglob("*.py")
    names = sorted(file.stem for file in modules if "\nFAMILY = " in file.read_text("utf-8"))
    assert list(all_families()) == names

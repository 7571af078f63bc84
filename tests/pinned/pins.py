"""What each version of the cleaner and of each family gives. `python -m tests.pinned.pins` adds
the pins of new versions, and never replaces one.

The songs are the demo's and three odd ones, frozen with their annotation. The tagger's arithmetic
differs between processors, so it is compared with a tolerance, and the families read the frozen
annotation and must agree exactly.
"""

import dataclasses
import gzip
import hashlib
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from etl.annotate.annotator import annotate, annotator_version
from etl.annotate.lyric import Line, Lyric, Name, SongContext
from etl.clean.cleaner import clean
from etl.compute import compute
from etl.registry import all_families, built_in_names, installed_versions
from tests.features.lexicons import write_lexicons

PINS = Path(__file__).with_name("pins.json")
SONGS = Path(__file__).with_name("songs.json.gz")
RENEW = "python -m tests.pinned.pins"
NAMES = ["cleaner", *sorted(built_in_names())]

# Sums may differ in their last digits. A decimal such as 0.0625 can lie just where decimal
# rounding turns, but no mean of a song's values lies between two of these steps.
_STEPS = 2**20
# An 8-bit model's vectors differ between processors, so some of their numbers stand for a digest.
_VECTOR_SONGS, _VECTOR_NUMBERS, _VECTOR_TOLERANCE = 12, 24, 0.01


def settings(folder):
    """The environment in which every built-in family runs."""
    return {"VERSEBASE_RESOURCES": str(write_lexicons(folder)), "VERSEBASE_EMBEDDING_MODEL": ""}


def read_frozen():
    return json.loads(gzip.decompress(SONGS.read_bytes()))


def frozen_lyrics():
    lyrics = []
    for song in read_frozen()["songs"]:
        lines = [
            Line(**line | {"names": [Name(*name) for name in line["names"]]})
            for line in song["lines"]
        ]
        distinct = {line.text: line for line in lines}
        lyrics.append(Lyric(song["text"], distinct, SongContext.from_json(song)))
    return lyrics


def _digest(content):
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _exact_part(findings):
    values = {
        name: round(value * _STEPS) for name, value in findings.values.items() if value is not None
    }
    return values, findings.evidence, findings.terms


def result_of(name):
    if name == "cleaner":
        songs = read_frozen()["songs"]
        return _digest([clean(s["upload"], artist=s["artist"], title=s["title"]) for s in songs])
    family, lyrics = all_families()[name], frozen_lyrics()
    if not family.has_vector:
        return _digest([_exact_part(result.findings) for result in compute(family, lyrics)])
    vectors = [result.findings.vector for result in compute(family, lyrics[:_VECTOR_SONGS])]
    return np.mean(vectors, axis=0)[:_VECTOR_NUMBERS].round(4).tolist()


def unannounced_change(name, version, pinned, result):
    """What to tell the developer if the result is not the pinned one; else None."""
    if isinstance(pinned, str):
        is_same = result == pinned
    else:
        is_same = np.allclose(result, pinned, rtol=0, atol=_VECTOR_TOLERANCE)
    if is_same:
        return None
    number = "CLEANER_VERSION" if name == "cleaner" else "the family's `version`"
    return (
        f"The results of {name} changed, but its version is still {version}, so databases would "
        f"keep the old ones. Undo the change, or raise {number} and run `{RENEW}`."
    )


def _freeze_annotation():
    frozen = read_frozen()
    if frozen["annotator"] == annotator_version():
        return
    songs = frozen["songs"]
    for song, lyric in zip(songs, annotate([song["text"] for song in songs]), strict=True):
        song["lines"] = [dataclasses.asdict(line) for line in lyric.line_counts]
    content = json.dumps({"annotator": annotator_version(), "songs": songs})
    SONGS.write_bytes(gzip.compress(content.encode(), mtime=0))


def add_pins(file, names):
    """Pin the versions that have no pin. Returns the complaints about those that have."""
    pins, versions = json.loads(file.read_text("utf-8")), installed_versions()
    complaints = []
    for name in names:
        version, result = versions[name], result_of(name)
        pinned = pins.setdefault(name, {}).setdefault(version, result)
        if complaint := unannounced_change(name, version, pinned, result):
            complaints.append(complaint)
    file.write_text(json.dumps(pins, indent=1) + "\n", "utf-8")
    return complaints


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as lexicons:
        os.environ.update(settings(Path(lexicons)))
        _freeze_annotation()
        sys.exit("\n".join(add_pins(PINS, NAMES)) or None)

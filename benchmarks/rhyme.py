"""Accuracy and cost of the sound and repetition families.

python -m benchmarks.rhyme DATA_FOLDER
"""

import csv
import gc
import gzip
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.corpus import real_songs
from etl.annotate.annotator import annotate
from etl.annotate.lyric import Lyric, Section, SongContext
from etl.clean.cleaner import clean
from etl.features.sound import rhyme
from etl.features.sound.letter_to_sound import guess
from etl.features.sound.pronunciation import entries, is_vowel, look_up
from etl.features.sound.scheme import Endings, shipped_model
from etl.features.structure.song_form import CHORUS_KINDS, infer_sections
from etl.registry import all_families
from gold.rhyme import (
    Decision,
    dictionary_words,
    line_pairs,
    read_rows,
    read_verses,
    scores,
    training_data,
    unparsed,
    unstressed,
)
from versebase.tables.terminal import print_table

FAMILIES = ("rhyme", "end_rhyme", "echoisms", "blocks", "repetition", "alliteration", "song_form")

_SONGS = 500
_WARM_UP = 200


def _by_last_vowel(endings: Endings) -> list[int]:
    return [
        ending.sound.tails[0][-1].vowel if ending else -1 - line
        for line, ending in enumerate(endings)
    ]


def end_rhyme_rows(data: Path) -> Iterator[tuple[str, Iterable[Decision]]]:
    songs, _ = training_data(data)
    groups = shipped_model().groups
    test = read_verses(data / "gold/chicago/test.jsonl.gz")
    yield "Songs: the shipped weights, on their training data", line_pairs(songs, groups, 3)
    yield "Songs: same last vowel", line_pairs(songs, _by_last_vowel, 3)
    yield "Chicago test, adjacent lines", line_pairs(test, groups, 1)
    yield "Chicago test, up to 3 lines apart", line_pairs(test, groups, 3)


def rhymed_words(file: Path) -> Iterator[Decision]:
    """Whether each word of MCFlow's rap verses is part of any rhyme."""
    rows: list[dict[str, Any]] = read_rows(file)
    for verse in (verse for row in rows for verse in row["verses"]):
        gold: list[bool] = []
        for syllable, *_, label in verse["syllables"]:
            word_so_far = syllable.startswith("-") and bool(gold) and gold.pop()
            gold.append(word_so_far or label != ".")
        text = "\n".join(verse["lines"])
        words = list(re.finditer(r"\S+", text))
        if len(words) == len(gold):
            rhymed = np.zeros(len(text), bool)
            for span in rhyme.compute(unparsed(text)).evidence.get("rhymes", ()):
                rhymed[span.start : span.end] = True
            yield from zip((rhymed[slice(*word.span())].any() for word in words), gold, strict=True)


def correlations(data: Path) -> tuple[list[float], list[float]]:
    """With Rhyme Analyzer's values: on all stanzas, and on those with dictionary words only."""
    stanzas = read_rows(data / "gold/chicago/test.jsonl.gz")
    with gzip.open(data / "gold/chicago/test.analyzer_features.tsv.gz", "rt") as file:
        rows = [row for row in list(csv.reader(file, delimiter="\t"))[1:] if row[1:]]
    lyrics = [unparsed("\n".join(stanzas[int(row[0])]["lines"])) for row in rows]
    found = [rhyme.compute(lyric).values for lyric in lyrics]
    ours = np.array([[values[f.name] for f in rhyme.FEATURES] for values in found], float)
    theirs = np.array([row[1:25] for row in rows], float)
    is_listed = np.array([all(map(entries().__contains__, lyric.words)) for lyric in lyrics])

    def correlate(wanted: np.ndarray) -> list[float]:
        defined = wanted[:, None] & ~np.isnan(ours + theirs)
        return [
            np.corrcoef(ours[kept, column], theirs[kept, column])[0, 1]
            for column, kept in enumerate(defined.T)
        ]

    return correlate(np.ones_like(is_listed)), correlate(is_listed)


def guessing_rows() -> list[tuple[str, float]]:
    words = dictionary_words(held_out=True)
    pairs = [(guess(word), look_up(word)) for word in words]
    plain = [(unstressed(ours), list(map(unstressed, gold))) for ours, gold in pairs]
    errors = sum(min(Levenshtein.distance(ours, one) for one in gold) for ours, gold in plain)
    counts = [
        sum(map(is_vowel, ours)) in [sum(map(is_vowel, one)) for one in gold]
        for ours, gold in pairs
    ]
    return [
        (f"Words right, of {len(words)}", fmean([ours in gold for ours, gold in plain])),
        ("Words right with stress", fmean([ours in gold for ours, gold in pairs])),
        ("Syllable count right", fmean(counts)),
        ("Phone error rate", errors / sum(len(gold[0]) for _, gold in plain)),
    ]


def sample_lyrics(data: Path) -> list[Lyric]:
    songs = real_songs(data / "genres.csv.gz", _SONGS)
    cleaned = [clean(song["lyrics"], artist=song["artist"], title=song["title"]) for song in songs]
    usable = [pair for pair in zip(songs, cleaned, strict=True) if pair[1].status == "ok"]
    lyrics = annotate([result.text for _, result in usable])
    for lyric, (song, result) in zip(lyrics, usable, strict=True):
        lyric.song = SongContext(song["title"], [Section(*part) for part in result.sections])
    return lyrics


def chorus_lines(lyrics: Iterable[Lyric], *, blank_lines: bool) -> Iterator[Decision]:
    def in_chorus(sections: Iterable[Section]) -> set[int]:
        choruses = (section for section in sections if section.kind in CHORUS_KINDS)
        return {line for _, start, end in choruses for line in range(start, end)}

    for lyric in lyrics:
        if gold := in_chorus(lyric.song.sections):
            text = lyric.text if blank_lines else re.sub("\n+", "\n", lyric.text)
            ours = in_chorus(infer_sections(unparsed(text)))
            yield from ((line in ours, line in gold) for line in range(len(lyric.lines)))


def milliseconds(lyrics: list[Lyric]) -> Iterator[tuple[str, float]]:
    # Splitting into words is shared with the other families, and paid by whichever runs first.
    for lyric in lyrics:
        _ = lyric.standard_words, [line.word_spans for line in lyric.line_counts]
    for name in FAMILIES:
        compute = all_families()[name].compute
        for lyric in lyrics[:_WARM_UP]:
            compute(lyric)
        gc.freeze()  # as in a worker, no time goes on collecting among the loaded models
        start = time.process_time()
        for lyric in lyrics[_WARM_UP:]:
            compute(lyric)
        yield name, 1000 * (time.process_time() - start) / len(lyrics[_WARM_UP:])


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    lyrics = sample_lyrics(data)
    times = dict(milliseconds(lyrics))
    times["all"] = sum(times.values())
    print_table(("family", "CPU-ms a song"), ((name, f"{ms:.2f}") for name, ms in times.items()))

    everywhere, listed = correlations(data)
    names = [*(feature.name for feature in rhyme.FEATURES), "median"]
    columns = ([f"{r:.3f}" for r in (*rs, np.median(rs))] for rs in (everywhere, listed))
    print_table(
        ("r with Rhyme Analyzer", "all stanzas", "dictionary words only"),
        zip(names, *columns, strict=True),
    )
    tasks = [
        *(
            (f"MCFlow {part}, rhymed words", rhymed_words(data / f"gold/mcflow/{part}.jsonl.gz"))
            for part in ("dev", "test")
        ),
        *end_rhyme_rows(data),
        ("Inferred chorus lines against labels", chorus_lines(lyrics, blank_lines=True)),
        ("The same without blank lines", chorus_lines(lyrics, blank_lines=False)),
    ]
    print_table(
        ("task", "precision", "recall", "F1"),
        ((task, *(f"{share:.1f}" for share in scores(decisions))) for task, decisions in tasks),
    )
    print_table(
        ("letter to sound, held-out words", "%"),
        ((name, f"{100 * share:.1f}") for name, share in guessing_rows()),
    )


if __name__ == "__main__":
    main()

"""Fits the end-rhyme weights: `python -m training.end_rhyme DATA_FOLDER`."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
import orjson
from sklearn.linear_model import LogisticRegression

from etl.annotate.lyric import Line, Lyric, distinct_lines
from etl.features.sounds.endings import Cues, Ending, cues, ending_of, near_pairs
from etl.features.sounds.scheme import WEIGHTS_FILE, Model, Setting

Example = tuple[tuple[float, ...], bool]

# Old verse rhymes more strictly than songs, and by eye, so it gets a small say.
_POEMS_WEIGHT = 0.15
_EVERY_NTH_POEM = 5


class Verse(NamedTuple):
    endings: list[Ending | None]
    scheme: list[int | str]


def unparsed(text: str) -> Lyric:
    """A lyric with words but no tokens, which is all that the sound families read."""
    return Lyric(text, {line: Line(line, *([] for _ in range(9))) for line in distinct_lines(text)})


def read_rows(file: Path) -> list[dict[str, list[str]]]:
    return list(map(orjson.loads, gzip.decompress(file.read_bytes()).splitlines()))


def read_verses(file: Path, step: int = 1) -> list[Verse]:
    verses = []
    for row in read_rows(file)[::step]:
        labelled = zip(row["lines"], row["scheme"], strict=True)
        kept = [(line, label) for line, label in labelled if line.strip()]
        lyric = unparsed("\n".join(line for line, _ in kept))
        verses.append(Verse(list(map(ending_of, lyric.lines)), [label for _, label in kept]))
    return verses


def training_data(data: Path) -> tuple[list[Verse], list[Verse]]:
    """Songs and poems."""
    return (
        read_verses(data / "gold/song_rhymes/dev.jsonl.gz"),
        read_verses(data / "gold/chicago/train.jsonl.gz", _EVERY_NTH_POEM),
    )


def _sound_examples(verses: Sequence[Verse]) -> list[tuple[Cues, bool]]:
    return [
        (max(found, key=_closeness), scheme[earlier] == scheme[later])
        for endings, scheme in verses
        for earlier, later, comparison in near_pairs(endings)
        if (found := cues(*comparison))
    ]


def _closeness(found: Cues) -> tuple[float, ...]:
    return found.same_vowel, found.same_stressed_vowel, found.vowel_score, found.consonant_score


def _regress(
    names: Sequence[str], examples: Sequence[Example], shares: list[float] | None = None
) -> dict[str, float]:
    inputs, answers = zip(*examples, strict=True)
    fitted = LogisticRegression(max_iter=1000).fit(inputs, answers, sample_weight=shares)
    weights = [*fitted.coef_[0].tolist(), float(fitted.intercept_[0])]
    return {name: round(weight, 2) for name, weight in zip([*names, "bias"], weights, strict=True)}


def fit(songs: Sequence[Verse], poems: Sequence[Verse]) -> dict[str, dict[str, float]]:
    sung, written = _sound_examples(songs), _sound_examples(poems)
    shares = [1.0] * len(sung) + [_POEMS_WEIGHT * len(sung) / len(written)] * len(written)
    sound = _regress(Cues._fields, sung + written, shares)

    by_sound = Model({"sound": sound, "setting": dict.fromkeys([*Setting._fields, "bias"], 0.0)})
    examples: list[Example] = [
        (setting, scheme[earlier] == scheme[later])
        for endings, scheme in songs
        for (earlier, later), setting in by_sound.settings(endings).items()
    ]
    return {"sound": sound, "setting": _regress(Setting._fields, examples)}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    WEIGHTS_FILE.write_bytes(orjson.dumps(fit(*training_data(data)), option=options))


if __name__ == "__main__":
    main()

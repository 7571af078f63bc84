"""Fits the end-rhyme weights: `python -m training.end_rhyme DATA_FOLDER`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import orjson
from sklearn.linear_model import LogisticRegression

from etl.features.sound import SCHEME_WEIGHTS
from etl.features.sound.endings import Cues, cues, near_pairs
from etl.features.sound.scheme import Model, Setting
from gold.rhyme import (
    Decision,
    Verse,
    line_pairs,
    scores,
    training_data,
)

Example = tuple[tuple[float, ...], bool]

# Old verse rhymes more strictly than songs, and by eye, so it gets a small say.
_POEMS_WEIGHT = 0.15
_FOLDS = 6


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


def cross_validated(songs: Sequence[Verse], poems: Sequence[Verse]) -> Iterator[Decision]:
    """Each song's lines up to 3 apart, judged by weights that were fitted without that song."""
    for fold in range(_FOLDS):
        others = [song for number, song in enumerate(songs) if number % _FOLDS != fold]
        yield from line_pairs(songs[fold::_FOLDS], Model(fit(others, poems)).groups, 3)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--cross-validate", is_flag=True, help="Score the method by song, and write nothing.")
def main(data: Path, cross_validate: bool) -> None:
    if cross_validate:
        precision, recall, f1 = scores(cross_validated(*training_data(data)))
        click.echo(f"precision {precision:.1f}, recall {recall:.1f}, F1 {f1:.1f}")
        return
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    SCHEME_WEIGHTS.path.write_bytes(orjson.dumps(fit(*training_data(data)), option=options))


if __name__ == "__main__":
    main()

"""What an experiment found: a verdict, its overall scores, and those of each class or playlist."""

import math
from collections.abc import Mapping

import pandas as pd

from lyricsdb.connection import Connection
from ml.names import ALL
from versebase.results.runs import (
    ARTEFACTS,
    CHANCE,
    LYRICS_ALONE,
    METRIC_NAMES,
    PROTOCOL_NAMES,
    Scores,
)
from versebase.tables import Column, Table, is_missing

_MOST_FEATURES, _MOST_WORDS = 4, 3
_MOST_PLAYLISTS = 300
_SIGNS = """
    select target, kind, name, weight from ml.importances
    where run_id = %s and (kind = 'feature' and rank <= %s or kind = 'word' and weight > 0)
    order by target, kind, rank
"""


def _spec(scores: Scores) -> str:
    """Errors are in the label's own unit, which may be small."""
    errors = scores.frame.loc[scores.frame["metric"] == "mae", "score"]
    if errors.empty:
        return ".1f"
    return f".{max(2, 2 - math.floor(math.log10(errors.max() or 1)))}f"


def verdict(scores: Scores) -> str:
    """What can be claimed, by the main metric under the strictest protocol. It may be empty."""
    protocol, metric, column = scores.protocols[0], scores.metrics[0], Column("", _spec(scores))
    unit = "%" if metric != "mae" else " years" if scores.run.task == "year" else ""
    score = {m: column.shown(scores.of(protocol, m, metric))[0] + unit for m in scores.models}
    default, sentences = scores.default, []
    if default:
        name = {"macro_f1": "a macro-F1", "mae": "a mean absolute error", "accuracy": "an accuracy"}
        result = f"{score[default]} {column.shown(scores.of(protocol, default, metric))[1]}"
        folds = "On artists that it had not seen" if protocol == "strict" else "With random folds"
        sentences.append(
            f"{folds}, the default model ({default.reads}) has {name[metric]} of {result.strip()}, "
            f"against {score[CHANCE]} for chance."
        )
    if not scores.beats(CHANCE):
        # To be ahead of tf-idf would then say only that tf-idf is below chance.
        if default:
            return f"{sentences[0]} That is no clear sign of skill."
        return "No model is clearly better than chance here, so gains may be noise."
    if not scores.beats(ARTEFACTS):
        sentences.append(
            f"Artefacts such as length reach {score[ARTEFACTS]}, so the words may matter little."
        )
    if default:
        _, low, high = scores.of(protocol, default, f"{metric}_gain")
        if low is not None and high is not None and not is_missing(low):
            standing = "is ahead of" if low > 0 else "is behind" if high < 0 else ""
            standing = standing or "does not differ clearly from"
            sentences.append(f"The model {standing} the tf-idf baseline.")
        if default != LYRICS_ALONE:
            alone = score[LYRICS_ALONE]
            sentences.append(f"Without audio or vectors such as embeddings, its score is {alone}.")
    return " ".join(sentences)


def overall_table(scores: Scores) -> Table:
    run, spec = scores.run, _spec(scores)
    main, *others = scores.metrics
    columns = {}
    for protocol in scores.protocols:
        group = PROTOCOL_NAMES[protocol]
        columns[protocol, main] = Column(METRIC_NAMES[main], spec, group)
        columns[protocol, f"{main}_gain"] = Column("Gain on tf-idf", f"+z{spec}", group)
        columns |= {(protocol, other): Column(METRIC_NAMES[other], spec, group) for other in others}
    # Strict folds may leave out a playlist that random ones can test.
    sizes = " and ".join(f"{count:,}" for count in dict.fromkeys(scores.song_counts))
    units = "tracks" if run.task == "playlist" else "songs"
    return Table(
        f"{run.subject}: cross-validated scores on {sizes} {units}. {run.source}",
        [Column("Model"), *columns.values()],
        [
            [model.name, *(scores.of(protocol, model, metric) for protocol, metric in columns)]
            for model in scores.models
        ],
    )


def read_signs(connection: Connection, scores: Scores, *, with_words: bool) -> dict[str, str]:
    """What mattered most to each target. Words are of the lyrics, which a report never holds."""
    # What a model without skill relied on is noise. A playlist's traits have a test of their own.
    if scores.run.task != "playlist" and not scores.beats(CHANCE):
        return {}
    features: dict[str, list[str]] = {}
    words: dict[str, list[str]] = {}
    for target, kind, name, weight in connection.execute(
        _SIGNS, [scores.run.run_id, _MOST_FEATURES]
    ):
        if kind == "feature":
            features.setdefault(target, []).append(f"{'high' if weight > 0 else 'low'}\xa0{name}")
        elif with_words:
            words.setdefault(target, []).append(f'"{name}"')
    return {
        target: ", ".join(features.get(target, []) + words.get(target, [])[:_MOST_WORDS])
        for target in features | words
    }


def signs_of_a_quantity(scores: Scores, signs: Mapping[str, str]) -> str:
    return f"Signs of a greater {scores.run.task}: {signs[ALL]}." if ALL in signs else ""


def target_table(scores: Scores, signs: Mapping[str, str], *, surest: int = 0) -> Table | None:
    """The default model on each class or playlist, the largest first; or on the surest few."""
    assert scores.default is not None
    run, first, is_playlist = scores.run, scores.protocols[0], scores.run.task == "playlist"
    main = "accuracy" if is_playlist else "f1"
    # Strict folds may leave out a playlist that random ones can test.
    tested = pd.concat(scores.by_target(protocol, main) for protocol in scores.protocols)
    sizes = tested.groupby("target")["song_count"].max().sort_values(ascending=False, kind="stable")
    if sizes.empty:
        return None
    if surest:
        # By the interval's lower end, so that a small playlist's lucky score does not lead.
        order = scores.by_target(first, main).sort_values(["ci_low", "target"], ascending=False)
        sizes = sizes[order["target"]]
    listed = sizes.head(surest or (_MOST_PLAYLISTS if is_playlist else len(sizes)))
    noun, plural = ("playlist", "playlists") if is_playlist else ("class", "classes")
    which = f"each {noun}"
    if len(listed) < len(sizes):
        which = f"the {'surest' if surest else 'largest'} {len(listed)} of {len(sizes):,} {plural}"
    if is_playlist:
        caption = (
            f"The default model's accuracy on {which}. Traits are ways in which a playlist "
            "differs from the corpus, at a false discovery rate of 5%."
        )
        columns = {
            (p, main): Column(PROTOCOL_NAMES[p], ".1f", "Accuracy (%)", is_detail=p != first)
            for p in scores.protocols
        }
        last, no_signs = Column("Traits", is_prose=True), "none found"
    else:
        caption = (
            f"{run.subject}: the default model on {which} and, if it beat chance, "
            "what weighed most for each."
        )
        cells = [(first, "precision"), (first, "recall"), *((p, main) for p in scores.protocols)]
        columns = {
            (p, m): Column(f"{m.capitalize()} (%)", ".1f", PROTOCOL_NAMES[p], is_detail=p != first)
            for p, m in cells
        }
        last, no_signs = Column("Signs of the class", is_prose=True, is_detail=not signs), None
    rows = []
    for name, size in zip(listed.index, listed, strict=True):
        estimates = (scores.of(p, scores.default, metric, name) for p, metric in columns)
        rows.append([name, size, *estimates, signs.get(name, no_signs)])
    names = [Column(noun.capitalize()), Column("Songs", ",")]
    return Table(f"{caption} {run.source}", [*names, *columns.values(), last], rows)

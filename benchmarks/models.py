"""The default models on the real corpora: python -m benchmarks.models DATA_FOLDER

Each corpus gets a database of its own name. As a check, tf-idf is also scored here by plain
scikit-learn on the logged folds, and both are scored on the part that no model choice has seen.
"""

import argparse
import time
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score, mean_absolute_error
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from etl.ingest.importer import import_files
from etl.registry import installed_versions
from etl.run import run_etl
from lyricsdb.database import Database
from lyricsdb.frames import read_frame
from lyricsdb.freshness import staleness
from lyricsdb.process.executor import Workers
from ml.api.training import run_experiment
from ml.data.options import Options
from versebase.actions.dbt import run_dbt
from versebase.results import print_run
from versebase.tables.terminal import print_table

CORPORA = {
    "genres": (["genres.csv.gz"], Options.of("genre")),
    "charts": (["charts.csv.gz"], Options.of("year")),
    "playlists": (
        ["playlists.csv.gz", "playlist_songs.csv.gz"],
        Options.of("playlist", max_size=100),
    ),
}


def is_odd(name):
    return zlib.crc32(name.lower().encode()) % 2 == 1


def plain_tfidf(songs, is_year):
    """Out-of-fold predictions that share no code with `ml`."""
    predicted = songs["label"].copy()
    for _, tested in songs.groupby("fold"):
        known = songs.drop(tested.index)
        model = make_pipeline(
            TfidfVectorizer(sublinear_tf=True, min_df=2, ngram_range=(1, 1 if is_year else 2)),
            Ridge() if is_year else LinearSVC(C=0.3, class_weight="balanced"),
        )
        model.fit(known["lyrics"], known["label"])
        predicted[tested.index] = model.predict(tested["lyrics"])
    return predicted


def check_songs(connection, run_id, is_year):
    label, guess = ("actual_value", "predicted_value") if is_year else ("actual", "predicted")
    rows = read_frame(
        connection,
        f"""
        select feature_set, artist, artist_id, lyrics, fold, {label} as label, {guess} as guess
        from ml.predictions join marts.songs using (song_id)
        where run_id = %s and protocol = 'strict' order by feature_set, song_id
        """,
        [run_id],
    )
    views = {name: frame.reset_index(drop=True) for name, frame in rows.groupby("feature_set")}
    songs = views["lyrics"]
    guesses = {"scikit-learn tf-idf": plain_tfidf(songs, is_year)}
    guesses |= {name: frame["guess"] for name, frame in views.items()}
    # Settings were tried on two halves of the artists, in turn. This quarter was in neither.
    unseen = songs["artist"].map(is_odd) & (songs["artist_id"] % 2 == 1)

    def score(guess, chosen):
        pair = songs["label"][chosen], guess[chosen]
        return mean_absolute_error(*pair) if is_year else 100 * f1_score(*pair, average="macro")

    parts = [np.ones(len(songs), bool), unseen]
    table = [[name, *(f"{score(g, part):.2f}" for part in parts)] for name, g in guesses.items()]
    print_table(["Folds by artist", "All", f"Set aside ({unseen.sum():,} songs)"], table)


def check_playlists(connection, run_id):
    scores = read_frame(
        connection,
        """
        select target, feature_set, score from ml.scores
        where run_id = %s and protocol = 'thesis' and target <> 'all'
        """,
        [run_id],
    )
    unseen: pd.DataFrame = scores[scores["target"].map(is_odd)]
    means = unseen.groupby("feature_set")["score"].mean()
    heading = f"Set aside ({unseen['target'].nunique()} playlists)"
    print_table(["Random folds", heading], [[name, f"{mean:.3f}"] for name, mean in means.items()])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpus", choices=list(CORPORA), action="append")
    arguments = parser.parse_args()
    for name in arguments.corpus or CORPORA:
        files, options = CORPORA[name]
        with Database(name).connect(create=True) as connection:
            if staleness(connection, installed_versions()):
                import_files(connection, [arguments.data / file for file in files])
                run_etl(connection)
                run_dbt(Database(name), "build", quiet=True)
            start = time.process_time()
            run_id = run_experiment(connection, options, installed_versions(), Workers(1))
            print(f"{name}: {time.process_time() - start:.0f} CPU-seconds of training")
            print_run(connection, run_id)
            if options.task == "playlist":
                check_playlists(connection, run_id)
            else:
                check_songs(connection, run_id, options.task == "year")


if __name__ == "__main__":
    main()

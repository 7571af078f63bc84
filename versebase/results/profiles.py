"""A playlist described by itself, for when there are no other songs to compare it with."""

from collections import Counter

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from etl.registry import installed_versions
from lyricsdb.connection import Connection
from ml.data.corpus import Corpus
from ml.data.loading import open_marts
from ml.data.memberships import load_memberships
from ml.data.options import Options
from ml.model.ngrams import count_terms
from versebase.tables.terminal import print_table

_HEADERS = ("aspect", "name", "value")
# Features that mean something without a corpus to compare them with.
_OF_LYRICS = ("token_count", "line_count", "tokens_per_line", "unique_token_ratio")
_OF_AUDIO = ("words_per_minute", "tempo", "energy", "danceability", "valence", "acousticness")
_MOST_WORDS = 15
_MOST_ARTISTS = 5
_MOST_PLAYLISTS = 5


def _spread(values: pd.Series[float], precision: str) -> str:
    low, middle, high = (format(value, precision) for value in values.quantile([0.25, 0.5, 0.75]))
    return f"median {middle}, middle half {low} to {high}"


def profile(playlist: Corpus) -> list[tuple[str, str, str]]:
    songs, size = playlist.songs, len(playlist)
    rows = [("size", "usable songs", f"{size:,}")]
    rows.append(("size", "artists", f"{songs['artist_id'].nunique():,}"))
    artists = Counter(sorted(songs.groupby("artist_id")["artist"].transform("min")))
    rows += [
        ("artist", name, f"{n} songs") for name, n in artists.most_common(_MOST_ARTISTS) if n > 1
    ]
    if songs["year"].notna().any():
        rows.append(("year", "year", _spread(songs["year"].dropna(), ".0f")))
    values = pd.DataFrame(playlist.values, columns=playlist.catalog["name"])
    for name in _OF_LYRICS + _OF_AUDIO:
        if name in values and values[name].notna().any():
            precision = ".0f" if values[name].median() >= 20 else ".2f"
            rows.append(("feature", name, _spread(values[name].dropna(), precision)))
    terms = count_terms(songs["lyrics"])
    counts = np.bincount(terms.counts.indices, minlength=len(terms.words))
    common = sorted(
        (-count, word)
        for word, count in zip(terms.words, counts, strict=False)
        if count > 1 and len(word) > 2 and word.isalpha() and word not in ENGLISH_STOP_WORDS
    )
    return rows + [("word", word, f"in {-n} of {size} songs") for n, word in common[:_MOST_WORDS]]


def print_profile(name: str, playlist: Corpus, *, as_csv: bool = False) -> None:
    headers = _HEADERS if as_csv else [heading.title() for heading in _HEADERS]
    print_table(headers, profile(playlist), title=f"Profile of {name}", as_csv=as_csv)


def print_profiles(connection: Connection) -> None:
    options = Options.of("playlist", embeddings=False)
    with open_marts(connection, options, installed_versions()) as loader:
        data = load_memberships(loader)
    for place, name in enumerate(data.names[:_MOST_PLAYLISTS]):
        print_profile(name, data.corpus.take(data.songs_of(place)))

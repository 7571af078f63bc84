"""The ten acoustic values, as they were imported or crawled."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings


def _feature(name: str, description: str, low: float | None = 0, high: float | None = 1) -> Feature:
    meaning = f"{description} NULL unless a file or a source supplied it."
    return Feature(name, meaning, ("AU",), "Wurzinger 2017, 5.1", low, high)


FEATURES = (
    _feature("danceability", "How well the recording suits dancing."),
    _feature("energy", "How intense and active the recording feels."),
    _feature("speechiness", "How much of the recording is spoken."),
    _feature("liveness", "Likelihood that an audience was present."),
    _feature("acousticness", "Likelihood that only voices and acoustic instruments are heard."),
    _feature("valence", "How cheerful the music sounds."),
    _feature("tempo", "Beats a minute.", high=None),
    _feature("duration_ms", "Length of the recording in milliseconds.", high=None),
    _feature("loudness", "Mean loudness in decibels, usually -60 to 0.", low=None, high=None),
    _feature("instrumentalness", "Likelihood that the recording has no vocals."),
)


def compute(lyric: Lyric) -> Findings:
    return Findings({feature.name: lyric.song.acoustic.get(feature.name) for feature in FEATURES})


FAMILY = Family(
    name="acoustic",
    description="Spotify's acoustic values, as they were imported or crawled.",
    features=FEATURES,
    compute=compute,
    version=1,
    keyed_by="song",
    languages=None,
)

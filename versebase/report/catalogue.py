"""The section that lists every feature."""

from collections.abc import Iterator

from lyricsdb.connection import Connection
from versebase.report.blocks import BRIEF, Block, Column, Table, Text

_FEATURES = """
    select
        name, concat_ws(' ', description, 'Departure: ' || departure), family,
        array_to_string(feature_sets, ' '), song_count, mean, deviation, citation
    from features.catalog
    left join marts.feature_statistics on feature = name
    order by position, name
"""
_SKIPPED = "select name from features.families where version is null order by name"


def catalogue(connection: Connection) -> Iterator[Block]:
    if skipped := [name for (name,) in connection.execute(_SKIPPED)]:
        yield Text(
            f"Not computed, for want of a lexicon or an extra: {', '.join(skipped)}. "
            "`versebase resources list` says how to add each."
        )
    yield Table(
        "The features. Songs counts the usable songs for which a feature is defined; "
        "the mean and standard deviation (SD) are theirs.",
        [
            *(Column("Feature"), Column("Meaning", is_prose=True), Column("Family")),
            *(Column("Sets"), Column("Songs", ","), Column("Mean", BRIEF), Column("SD", BRIEF)),
            Column("Source"),
        ],
        connection.execute(_FEATURES).fetchall(),
    )

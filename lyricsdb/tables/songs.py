"""The rebuildable mapping from raw records to songs."""

import sqlalchemy as sa

from lyricsdb.tables.base import key, required, table

artists = table(
    "lyrics.artists",
    "One row for each primary artist.",
    key("artist_id", sa.BigInteger, "Hash of the normalised name."),
    required("name", sa.Text, "The best spelling seen."),
)

songs = table(
    "lyrics.songs",
    "One row for each song that any record names.",
    key("song_id", sa.BigInteger, "Hash of the normalised primary artist and title."),
    required("artist_id", sa.BigInteger, "The primary artist."),
    required("artist", sa.Text, "The best spelling seen of the artist credit."),
    required("title", sa.Text, "The best spelling seen of the title."),
)

song_records = table(
    "lyrics.song_records",
    "One row for each record in force. A crawled record that a later answer replaced has none.",
    key("record_id", sa.BigInteger, "The row of raw.records."),
    required("song_id", sa.BigInteger, "The song that it describes.", index=True),
    required("identity_version", sa.SmallInteger, "Version of the name normalisation."),
)

song_aliases = table(
    "lyrics.song_aliases",
    "One row for each song_id that a change of name normalisation retired.",
    key("old_song_id", sa.BigInteger, "The retired id."),
    key("song_id", sa.BigInteger, "The id that its records have now."),
)

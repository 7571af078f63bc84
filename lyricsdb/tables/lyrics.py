"""The rebuildable mapping from raw records to songs, and each song's cleaned lyrics."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from lyricsdb.tables.base import flag, key, one_of, optional, required, table

record_keys = table(
    "lyrics.record_keys",
    "One row for each record, in force or not, with its names and ids in normalised form.",
    key("record_id", sa.BigInteger, "The row of raw.records."),
    required("subject", sa.Text, "What it names: a song, only a song's id, an artist or a year."),
    required("name_id", sa.BigInteger, "Hash of that subject's normalised name.", index=True),
    optional("artist_id", sa.BigInteger, "Hash of its normalised primary artist."),
    optional("ids", ARRAY(sa.Text), "All of the ids that it gives its song."),
    optional("spotify_id", sa.Text, "The one of them that is Spotify's."),
    optional("isrc", sa.Text, "The one of them that is an ISRC."),
    required("identity_version", sa.SmallInteger, "Version of the name normalisation."),
    one_of("subject", "song", "id", "artist", "year"),
)

artists = table(
    "lyrics.artists",
    "One row for each primary artist.",
    key("artist_id", sa.BigInteger, "Hash of the normalised name."),
    required("name", sa.Text, "The best spelling seen."),
)

songs = table(
    "lyrics.songs",
    "One row for each song that an imported record in force names.",
    key(
        "song_id",
        sa.BigInteger,
        "Hash of the normalised primary artist and title, and of what tells a namesake apart.",
    ),
    required("artist_id", sa.BigInteger, "The primary artist."),
    required("artist", sa.Text, "The best spelling seen of the artist credit."),
    required("title", sa.Text, "The best spelling seen of the title."),
    optional("name_id", sa.BigInteger, "Hash of the names alone: namesakes share it.", index=True),
    flag("is_namesake", "True if its names alone mean another song, or none for certain."),
    optional("records_digest", sa.BigInteger, "Hash of the records and edits under these names."),
)

song_records = table(
    "lyrics.song_records",
    "One row for each record in force that has found its song. Read lyrics.statements.",
    key("record_id", sa.BigInteger, "The row of raw.records."),
    required("song_id", sa.BigInteger, "The song that it describes.", index=True),
    required("identity_version", sa.SmallInteger, "Version of the name normalisation."),
    optional("source", sa.Text, "Its source, as in raw.in_force."),
    required("has_facts", sa.Boolean, "As in raw.in_force.", server_default=sa.true()),
    required("has_track", sa.Boolean, "As in raw.in_force.", server_default=sa.true()),
    optional("replaced", ARRAY(sa.Text), "As in raw.in_force."),
    optional("overridden", ARRAY(sa.Text), "Fields and columns for which an edit speaks instead."),
)

group_records = table(
    "lyrics.group_records",
    "One row for each record in force from a table of artists or of years.",
    key("record_id", sa.BigInteger, "The row of raw.records."),
    optional("artist_id", sa.BigInteger, "The artist whose songs it describes."),
    optional("credits", ARRAY(sa.Text), "The credits of those songs; NULL for all of them."),
    optional("year", sa.SmallInteger, "The year whose songs it describes."),
    required("source", sa.Text, "Its source, as in raw.in_force."),
)

song_aliases = table(
    "lyrics.song_aliases",
    "One row for each song_id that a correction or a change of name normalisation retired.",
    key("old_song_id", sa.BigInteger, "The retired id."),
    key("song_id", sa.BigInteger, "The id that its records have now."),
)


texts = table(
    "lyrics.texts",
    "One row for each distinct cleaned text.",
    key("text_id", sa.BigInteger, "Hash of the text."),
    required("text", sa.Text, "The sung words: a line a line, and a blank line between stanzas."),
    optional(
        "fingerprint", ARRAY(sa.BigInteger), "MinHash bands, which near-identical texts share."
    ),
)

versions = table(
    "lyrics.versions",
    "One row for each raw record that has lyrics or says that the song is instrumental.",
    key("record_id", sa.BigInteger, "The row of raw.records."),
    required("cleaner_version", sa.Text, "Version of the cleaner that read it."),
    required("status", sa.Text, "ok, or why this version cannot be used."),
    optional("reason", sa.Text, "The evidence for a status other than ok."),
    optional("language", sa.Text, "ISO 639 code of the text's language."),
    optional("text_id", sa.BigInteger, "The cleaned text."),
    optional("sections", JSONB, "Labelled sections, as [kind, first line, line after the last]."),
    optional("changes", JSONB, "Each removal and expansion, as {rule, before, after}."),
)

choices = table(
    "lyrics.choices",
    "One row for each song: the version that stands for it, and all else that families read.",
    key("song_id", sa.BigInteger, "The song."),
    required("status", sa.Text, "ok, or why the song cannot be used."),
    optional("reason", sa.Text, "The evidence for a status other than ok."),
    optional("record_id", sa.BigInteger, "The chosen version."),
    optional("text_id", sa.BigInteger, "Its cleaned text.", index=True),
    optional("language", sa.Text, "ISO 639 code of the text's language."),
    required("agreeing_source_count", sa.SmallInteger, "Independent sources with this text."),
    optional(
        "group_id", sa.BigInteger, "Shared by usable songs with near-identical lyrics.", index=True
    ),
    optional("context", JSONB, "The title, sections and acoustic values that families read."),
    optional("input_id", sa.BigInteger, "Hash of text_id and context; NULL unless status is ok."),
    optional(
        "contradicting_source_count",
        sa.SmallInteger,
        "Sources with other words, or that say instrumental.",
    ),
    optional("rule", sa.Text, "The rule that chose, with its version and the cleaner's."),
    optional("records_digest", sa.BigInteger, "Hash of the title and records that it chose from."),
)

settings = table(
    "lyrics.settings",
    "One row for each choice that the user made about how lyrics are derived.",
    key("name", sa.Text, "The setting, such as thesis_rule."),
    required("value", JSONB, "Its value."),
)

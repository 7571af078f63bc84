"""Cleaned lyrics, and the version chosen for each song."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from lyricsdb.tables.base import key, optional, required, table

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

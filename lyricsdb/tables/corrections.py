"""What users corrected and erased, and the files that an erased song may have reached."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from lyricsdb.tables.base import flag, key, one_of, optional, required, table, timestamp

edits = table(
    "raw.edits",
    "One row for each `versebase edit` that changed something.",
    key("edit_id", sa.BigInteger, "Number of the edit. Imports and edits are numbered together."),
    required("kind", sa.Text, "The command."),
    required("summary", sa.Text, "What it did, in words."),
    optional("artist", sa.Text, "The artist that it is about."),
    optional("title", sa.Text, "The song that it is about; NULL if it is about the artist."),
    optional("new_artist", sa.Text, "The artist that the rows are filed under from then on."),
    optional("new_title", sa.Text, "The title that the rows are filed under from then on."),
    optional("marks", ARRAY(sa.BigInteger), "Hashes of the spelling, album or id that it means."),
    optional("record_id", sa.BigInteger, "For set: the values, in raw.records."),
    optional("fields", ARRAY(sa.Text), "For set: what it overrides, with a value or without."),
    optional("anchor_id", sa.BigInteger, "For set: a record that tells its song from namesakes."),
    optional("target_id", sa.BigInteger, "For undo: the import or edit."),
    flag("is_undone", "True if `versebase edit undo` took it back."),
    timestamp("made_at", "When it was made."),
    one_of("kind", "set", "merge", "split", "undo", "forget"),
)

forgotten = table(
    "raw.forgotten",
    "One row for each hash by which an erased song or artist is known, should it come again.",
    key("edit_id", sa.BigInteger, "The edit that erased it."),
    key("hash", sa.BigInteger, "Hash of a name, an id, a row or a phrase."),
)

outputs = table(
    "ml.outputs",
    "One row for each report and export, so that `versebase edit forget` can name them.",
    key("path", sa.Text, "The file."),
    timestamp("written_at", "When it was last written."),
)

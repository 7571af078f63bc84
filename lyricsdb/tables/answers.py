"""What the crawler asked, and what it heard."""

import sqlalchemy as sa

from lyricsdb.tables.base import one_of, optional, required, serial_key, table, timestamp

answers = table(
    "raw.answers",
    "One row for each answer of a source about a song, unless it only repeats the last one. "
    "Rows are only appended.",
    serial_key("answer_id", "Grows with time."),
    required("source", sa.Text, "The site or service."),
    required("artist", sa.Text, "The artist asked for."),
    required("title", sa.Text, "The title asked for."),
    optional(
        "asked_song_id",
        sa.BigInteger,
        "The song's id at the time, so that a better spelling of its names is not asked anew.",
    ),
    required("outcome", sa.Text, "What came of asking."),
    optional("detail", sa.Text, "The reason for an outcome other than found."),
    optional(
        "record_id",
        sa.BigInteger,
        "What was learnt, in raw.records. Of the answers that have one for the same source, "
        "artist and title, the latest is in force.",
    ),
    optional("url", sa.Text, "Where the response came from."),
    optional("response", sa.LargeBinary, "The response as gzipped UTF-8, for parsing again."),
    timestamp("answered_at", "When the answer came."),
    one_of(
        "outcome",
        "found",
        "instrumental",
        "no_text",
        "not_found",
        "wrong_song",
        "blocked",
        "layout_changed",
        "error",
    ),
    sa.Index(None, "source", "asked_song_id"),
)

"""What the crawler asked, and what it heard."""

import sqlalchemy as sa

from lyricsdb.tables.base import one_of, optional, required, serial_key, table, timestamp

answers = table(
    "raw.answers",
    "One row for each time that a source was asked about a song. Rows are only appended.",
    serial_key("answer_id", "Grows with time."),
    required("source", sa.Text, "The site or service."),
    required("artist", sa.Text, "The artist asked for."),
    required("title", sa.Text, "The title asked for."),
    required("outcome", sa.Text, "What came of asking."),
    optional("detail", sa.Text, "The reason for an outcome other than found."),
    optional(
        "record_id",
        sa.BigInteger,
        "What was learnt, in raw.records. Of the answers that have one for the same source, "
        "artist and title, the latest is in force.",
    ),
    optional("response", sa.LargeBinary, "The compressed response, for parsing again."),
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
)

"""What files, sources and edits said, as they said it. Only `versebase edit forget` erases."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from lyricsdb.tables.base import flag, key, one_of, optional, required, serial_key, table, timestamp

imports = table(
    "raw.imports",
    "One row for each time that a file or folder was imported.",
    serial_key("import_id", "Number of the import. Imports and edits are numbered together."),
    required("path", sa.Text, "The file or folder."),
    timestamp("started_at", "When the import began."),
    optional("finished_at", sa.DateTime(timezone=True), "NULL until it ends."),
    optional("added_count", sa.BigInteger, "Rows that were new."),
    optional("known_count", sa.BigInteger, "Rows that were already there."),
    optional("rejected_count", sa.BigInteger, "Rows that could not be used."),
    optional("changed_count", sa.BigInteger, "Rows that corrected an earlier edition's."),
    optional("withdrawn_count", sa.BigInteger, "Rows of an earlier edition that it took away."),
    flag("is_replacing", "True if songs that it lacks leave its earlier editions: --replace."),
    flag("is_separate", "True if it corrects no other import: --separate."),
    optional("edition_of", sa.BigInteger, "The import that it was said to correct: --edition-of."),
    flag("is_truncated", "True if any of its files could not be read to the end."),
    flag("is_undone", "True if `versebase edit undo` took it back."),
)

files = table(
    "raw.files",
    "One row for each table that an import read, and one for all of its files of single songs.",
    serial_key("file_id", "Grows with time."),
    required("import_id", sa.BigInteger, "The import.", index=True),
    required("path", sa.Text, "The table, or the song file, or the folder of song files."),
    flag("is_loose", "True for files of single songs."),
    flag("is_cut_short", "True if the table could not be read to its end."),
    required("columns", ARRAY(sa.Text), "Its fields, and the user's own columns in lower case."),
    required("record_ids", ARRAY(sa.BigInteger), "Its rows, in raw.records."),
    required(
        "spared",
        ARRAY(sa.BigInteger),
        "Hashes of what it held in rows that were rejected or not selected. These are not lacking.",
    ),
    optional("first_file_id", sa.BigInteger, "The earliest of its editions; NULL if undone."),
    optional("source", sa.Text, "The source of its rows that name none, shared by all editions."),
    optional(
        "corrected_ids", ARRAY(sa.BigInteger), "Files of which it replaced rows or playlists."
    ),
    flag("is_news", "False if all of its rows were in force already."),
)

holdings = table(
    "raw.holdings",
    "One row for each record that a file still states. It follows from raw.files, in order.",
    required("record_id", sa.BigInteger, "The row of raw.records.", index=True),
    required("file_id", sa.BigInteger, "The earliest edition since which it has been stated."),
    required("has_facts", sa.Boolean, "False if only its chart entry or playlist track holds."),
    required("has_track", sa.Boolean, "False if a later export of its playlist replaced it."),
    optional("replaced", ARRAY(sa.Text), "Columns that an edition corrected, if it left others."),
)

renames = table(
    "raw.renames",
    "One row for each song whose names a new edition corrected. Edits follow the song.",
    key("file_id", sa.BigInteger, "The edition."),
    key("old_record_id", sa.BigInteger, "A record under the old names."),
    required("record_id", sa.BigInteger, "A record under the new names."),
)

records = table(
    "raw.records",
    "One row for each distinct statement, from a file's row, a crawl answer or an edit: any of a "
    "lyric version, genres, years, a chart entry, acoustic values and a playlist track. "
    "raw.in_force says which of them hold.",
    key("record_id", sa.BigInteger, "Hash of the content, so that a repeat adds nothing."),
    optional("import_id", sa.BigInteger, "The import that first added it, or else NULL."),
    optional("line", sa.BigInteger, "Where the row starts in its file."),
    timestamp("added_at", "When it was imported or fetched."),
    required("source", sa.Text, "The site that it came from, or else the file's name."),
    optional("external_id", sa.Text, "The source's own id for the song."),
    optional("artist", sa.Text, "As given. NULL in a row about an id or a year."),
    optional("title", sa.Text, "As given. NULL in a row about an id, an artist or a year."),
    optional("album", sa.Text, "As given."),
    optional("url", sa.Text, "The page of the lyrics."),
    optional("lyrics", sa.Text, "As given, with all of the site's noise."),
    optional("is_instrumental", sa.Boolean, "True if the source says that nothing is sung."),
    optional("genres", ARRAY(sa.Text), "Genre labels, as spelled by the source."),
    optional("genre_level", sa.Text, "What the labels describe: song, album, artist or playlist."),
    optional("release_year", sa.SmallInteger, "Year in which the song came out."),
    optional("album_year", sa.SmallInteger, "Year of the album, which may be a compilation."),
    optional("chart", sa.Text, "Name of the chart or list of top songs."),
    optional("chart_year", sa.SmallInteger, "Year of the chart entry."),
    optional("chart_date", sa.Date, "Week of the chart entry, for a weekly chart."),
    optional("chart_rank", sa.Integer, "Place in the chart; 1 is the top."),
    optional("playlist", sa.Text, "Name of the playlist that holds the song."),
    optional("playlist_owner", sa.Text, "The playlist's owner."),
    optional("playlist_external_id", sa.Text, "The source's own id for the playlist."),
    optional("playlist_position", sa.Integer, "Order of the track in its playlist."),
    optional("danceability", sa.REAL, "How well it suits dancing, 0 to 1."),
    optional("energy", sa.REAL, "Perceived intensity, 0 to 1."),
    optional("speechiness", sa.REAL, "Share of spoken words, 0 to 1."),
    optional("liveness", sa.REAL, "Likelihood of an audience, 0 to 1."),
    optional("acousticness", sa.REAL, "Likelihood that it is acoustic, 0 to 1."),
    optional("valence", sa.REAL, "How cheerful it sounds, 0 to 1."),
    optional("tempo", sa.REAL, "Beats a minute."),
    optional("duration_ms", sa.Integer, "Length in milliseconds."),
    optional("loudness", sa.REAL, "Mean loudness in decibels."),
    optional("instrumentalness", sa.REAL, "Likelihood that it has no vocals, 0 to 1."),
    optional("extra", JSONB, "The row's other columns, by their given names."),
    one_of("genre_level", "song", "album", "artist", "playlist"),
)

rejections = table(
    "raw.rejections",
    "One row for each row of a file that could not be used.",
    key("rejection_id", sa.BigInteger, "Hash of path, line, reason and text."),
    required("import_id", sa.BigInteger, "The import that first met it."),
    required("path", sa.Text, "The file; one inside an archive follows the archive's path."),
    optional("line", sa.BigInteger, "Where the row starts; NULL if the whole file is meant."),
    required("reason", sa.Text, "Why it could not be used."),
    optional("text", sa.Text, "The row, cut to 100,000 characters, with bad bytes escaped."),
)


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

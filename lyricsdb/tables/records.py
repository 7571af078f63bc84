"""What files and sources said, as they said it. Rows are added and never changed."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from lyricsdb.tables.base import key, one_of, optional, required, serial_key, table, timestamp

imports = table(
    "raw.imports",
    "One row for each time that a file or folder was imported.",
    serial_key("import_id", "Number of the import."),
    required("path", sa.Text, "The file or folder."),
    timestamp("started_at", "When the import began."),
    optional("finished_at", sa.DateTime(timezone=True), "NULL if it was interrupted."),
    optional("added_count", sa.BigInteger, "Rows that were new."),
    optional("known_count", sa.BigInteger, "Rows that were already there."),
    optional("rejected_count", sa.BigInteger, "Rows that could not be used."),
)

records = table(
    "raw.records",
    "One row for each distinct statement about a song, from a file's row or a crawl answer: "
    "any of a lyric version, genres, years, a chart entry, acoustic values and a playlist track.",
    key("record_id", sa.BigInteger, "Hash of the content, so that a repeat adds nothing."),
    optional("import_id", sa.BigInteger, "The import that first added it; NULL if crawled."),
    optional("line", sa.BigInteger, "Where the row starts in its file."),
    timestamp("added_at", "When it was imported or fetched."),
    required("source", sa.Text, "The site that it came from, or else the file's name."),
    optional("external_id", sa.Text, "The source's own id for the song."),
    optional("artist", sa.Text, "As given. NULL where only external_id names the song."),
    optional("title", sa.Text, "As given. NULL where only external_id names the song."),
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

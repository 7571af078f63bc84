"""The feature store's fixed tables. Each family's own table follows from its declarations."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from lyricsdb.ownership import marked
from lyricsdb.tables import base
from lyricsdb.tables.base import key, one_of, optional, required, timestamp


def table(name: str, comment: str, *items: sa.schema.SchemaItem) -> sa.Table:
    """Marked as the families' tables are, so that one test tells all of ours in this schema."""
    return base.table(name, marked(comment), *items)


families = table(
    "features.families",
    "One row for each known family. Its values are in the table features.<name>.",
    key("name", sa.Text, "Name of the family and of its table."),
    required("description", sa.Text, "What the family measures."),
    required("keyed_by", sa.Text, "text: a row for each text_id. song: a row for each song_id."),
    optional("version", sa.Text, "Version of its code, model and lexicons; NULL if skipped."),
    optional("skip_reason", sa.Text, "What it lacks, if it cannot be computed."),
    required("has_vector", sa.Boolean, "True if its table has a real[] column named vector."),
    optional("languages", ARRAY(sa.Text), "ISO 639-1 codes of the languages it knows; NULL: any."),
    required(
        "in_default_models",
        sa.Boolean,
        "False if models read it only when it is named.",
        server_default=sa.true(),
    ),
    one_of("keyed_by", "text", "song"),
)

catalog = table(
    "features.catalog",
    "One row for each scalar feature.",
    key("name", sa.Text, "The column's name in its family's table and in marts.song_features."),
    required("family", sa.Text, "The family that computes it."),
    required("position", sa.Integer, "Its place in the catalogue."),
    required("feature_sets", ARRAY(sa.Text), "The named sets that hold it, such as LX or DR."),
    required("description", sa.Text, "What it means."),
    required("citation", sa.Text, "Where it is defined."),
    optional("departure", sa.Text, "How it differs from that definition, and why."),
    optional("low", sa.REAL, "Its least possible value, if it has one."),
    optional("high", sa.REAL, "Its greatest possible value, if it has one."),
    required("depends_on_length", sa.Boolean, "True if a longer text alone moves it."),
)

annotations = table(
    "features.annotations",
    "One row for each annotated text, so that a new family needs no second parse.",
    key("text_id", sa.BigInteger, "The text."),
    required("version", sa.Text, "Version of the annotator and of its spaCy pipeline."),
    required("arrays", sa.LargeBinary, "Tokens, tags, lemmas, heads and names, packed."),
)

evidence = table(
    "features.evidence",
    "One row for each text and kind of finding, as parallel arrays with an item for each span.",
    key("text_id", sa.BigInteger, "The text."),
    key("kind", sa.Text, "What was found, such as rhymes or connectives."),
    required("family", sa.Text, "The family that found it."),
    required("starts", ARRAY(sa.Integer), "Offset of the first character in the text, from 0."),
    required("ends", ARRAY(sa.Integer), "Offset of the character after the last."),
    required("lines", ARRAY(sa.Integer), "Number of the non-blank line where it starts, from 1."),
    required("groups", ARRAY(sa.Integer), "Spans that belong together share a number."),
    required("labels", ARRAY(sa.Text), "The span's sense, role or kind; may be empty."),
)

terms = table(
    "features.terms",
    "One row for each text and bag-of-words model, as parallel arrays.",
    key("text_id", sa.BigInteger, "The text."),
    key("model", sa.Text, "The bag-of-words model."),
    required("family", sa.Text, "The family that counted it."),
    required("terms", ARRAY(sa.Text), "The distinct terms."),
    required("counts", ARRAY(sa.Integer), "How often each occurs."),
)

failures = table(
    "features.failures",
    "One row for each text on which a family failed.",
    key("text_id", sa.BigInteger, "The text."),
    key("family", sa.Text, "The family."),
    required("version", sa.Text, "The version that failed. Another version tries again."),
    required("reason", sa.Text, "The error."),
    required(
        "fails_song",
        sa.Boolean,
        "True if its songs have the status failed. A plug-in's error only makes its values NULL.",
        server_default=sa.true(),
    ),
)

builds = table(
    "features.builds",
    "One row for the last complete run of the ETL, and one for each table that dbt built from it.",
    key("step", sa.Text, "etl, or a dbt table such as marts.songs."),
    optional("digest", sa.Text, "Hash of the raw data and versions that the step was built from."),
    optional("raw_digest", sa.Text, "For etl: hash of the raw data alone."),
    optional("versions", JSONB, "For etl: the version of the cleaner and of each family."),
    timestamp("built_at", "When the step finished."),
    optional("snapshot_id", sa.Text, "For an etl that is running: the snapshot that readers use."),
)

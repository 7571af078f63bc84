"""Mark the relations that earlier releases made in features, staging and marts."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

MARK = " [made by versebase]"
FIXED_TABLES = ["annotations", "builds", "catalog", "evidence", "failures", "families", "terms"]
# dbt gave each relation a comment. This is the start of its MD5, which a namesake will not have.
DBT_COMMENTS = {
    "marts.artist_profiles": "dbea975f8d34",
    "marts.chart_entries": "cf343ad766b6",
    "marts.decade_trends": "2617035d6b83",
    "marts.feature_statistics": "c98caad2a5f2",
    "marts.feature_trends": "8c6e7cc6ff2c",
    "marts.genre_profiles": "21e2b5d0c72e",
    "marts.leaderboard": "61708e28165a",
    "marts.lexical_novelty": "4465d95d2c96",
    "marts.playlist_profiles": "a62bb94da962",
    "marts.playlist_tracks": "33183184b391",
    "marts.results": "c6cf92213718",
    "marts.song_connectives": "74ce339e1a57",
    "marts.song_evidence": "9653c67dc527",
    "marts.song_extras": "cda12467da62",
    "marts.song_feature_values": "9e5cf1010777",
    "marts.song_features": "ab20458b2e19",
    "marts.song_features_minmax": "1e710f421154",
    "marts.song_features_zscore": "0f0354a4c777",
    "marts.song_genres": "d06d2d60baab",
    "marts.song_lines": "69999b0d7b9c",
    "marts.song_rhymes": "c01c22b06b9b",
    "marts.song_terms": "681b40d9e1b0",
    "marts.songs": "d9efc6ad8dae",
    "marts.term_frequencies": "c5adebcdae19",
    "marts.training_genres": "c6c045505c8c",
    "marts.training_multi_genres": "f7a5dc05a979",
    "marts.training_periods": "e44112557cd0",
    "marts.training_playlists": "f92c391782ca",
    "marts.training_popularity": "ca89debd5b03",
    "marts.training_songs": "7ae30353da8e",
    "marts.training_years": "1ddbdb1ed687",
    "marts.year_profiles": "2ac3421112e7",
    "staging.genre_classes": "33a2934222f2",
    "staging.stg_acoustic_values": "1c5de7e981c8",
    "staging.stg_chart_entries": "2c7cd09c8938",
    "staging.stg_genre_labels": "a2116e658298",
    "staging.stg_lyric_versions": "cadf717d8e56",
    "staging.stg_playlist_entries": "f9058cd79651",
    "staging.stg_songs": "a09ce7e55528",
    "staging.stg_years": "913263bcea9f",
}
# A family's table is known by its column `version`, since an uninstalled one is listed nowhere.
# A user's copy of one has that column's comment at most, and not the table's.
RELATIONS = """
    select
        nspname, relname, relkind, obj_description(pg_class.oid, 'pg_class'),
        left(md5(obj_description(pg_class.oid, 'pg_class')), 12),
        exists (
            select from pg_attribute
            where attrelid = pg_class.oid and attname = 'version'
                and col_description(attrelid, attnum)
                    = 'Version of the family, model and lexicons behind these values.'
        ),
        (select description from features.families where name = relname)
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname in ('features', 'staging', 'marts') and relkind in ('r', 'v')
"""


def comment(kind, schema, name, text):
    quoting = sa.text(
        f"select format('comment on {kind} %I.%I is %L', :schema ::text, :name ::text, :text ::text)"
    )
    bind = op.get_bind()
    bind.connection.execute(bind.scalar(quoting, {"schema": schema, "name": name, "text": text}))


def upgrade():
    families = "One row for each known family. Its values are in the table features.<name>."
    comment("table", "features", "families", families)
    models = (
        "One row for each saved model. A task's latest predicts, unless it is a side experiment's."
    )
    comment("table", "ml", "models", models)
    for row in op.get_bind().execute(sa.text(RELATIONS)).all():
        schema, name, kind, text, digest, has_version, declared = row
        if schema != "features":
            is_ours = text is not None and DBT_COMMENTS.get(f"{schema}.{name}") == digest
        elif declared is not None:
            is_ours = has_version and (text or "") == declared
        else:
            is_ours = name in FIXED_TABLES or (has_version and text is not None)
        if is_ours:
            comment("view" if kind == "v" else "table", schema, name, (text or "") + MARK)

"""Make raw correctable: editions of files, edits, erasures, and the views of what is in force."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"


def create_tables():
    op.create_table(
        "group_records",
        sa.Column(
            "record_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="The row of raw.records.",
        ),
        sa.Column(
            "artist_id",
            sa.BigInteger(),
            nullable=True,
            comment="The artist whose songs it describes.",
        ),
        sa.Column(
            "credits",
            postgresql.ARRAY(sa.Text()),
            nullable=True,
            comment="The credits of those songs; NULL for all of them.",
        ),
        sa.Column(
            "year", sa.SmallInteger(), nullable=True, comment="The year whose songs it describes."
        ),
        sa.Column("source", sa.Text(), nullable=False, comment="Its source, as in raw.in_force."),
        sa.PrimaryKeyConstraint("record_id", name=op.f("group_records_pkey")),
        schema="lyrics",
        comment="One row for each record in force from a table of artists or of years.",
    )
    op.create_table(
        "record_keys",
        sa.Column(
            "record_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="The row of raw.records.",
        ),
        sa.Column(
            "subject",
            sa.Text(),
            nullable=False,
            comment="What it names: a song, only a song's id, an artist or a year.",
        ),
        sa.Column(
            "name_id",
            sa.BigInteger(),
            nullable=False,
            comment="Hash of that subject's normalised name.",
        ),
        sa.Column(
            "artist_id",
            sa.BigInteger(),
            nullable=True,
            comment="Hash of its normalised primary artist.",
        ),
        sa.Column(
            "ids",
            postgresql.ARRAY(sa.Text()),
            nullable=True,
            comment="All of the ids that it gives its song.",
        ),
        sa.Column(
            "spotify_id", sa.Text(), nullable=True, comment="The one of them that is Spotify's."
        ),
        sa.Column("isrc", sa.Text(), nullable=True, comment="The one of them that is an ISRC."),
        sa.Column(
            "identity_version",
            sa.SmallInteger(),
            nullable=False,
            comment="Version of the name normalisation.",
        ),
        sa.CheckConstraint("subject in ('song', 'id', 'artist', 'year')", name="subject_is_known"),
        sa.PrimaryKeyConstraint("record_id", name=op.f("record_keys_pkey")),
        schema="lyrics",
        comment="One row for each record, in force or not, with its names and ids in normalised form.",
    )
    op.create_index(
        op.f("record_keys_name_id_idx"), "record_keys", ["name_id"], unique=False, schema="lyrics"
    )
    op.create_table(
        "outputs",
        sa.Column("path", sa.Text(), autoincrement=False, nullable=False, comment="The file."),
        sa.Column(
            "written_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When it was last written.",
        ),
        sa.PrimaryKeyConstraint("path", name=op.f("outputs_pkey")),
        schema="ml",
        comment="One row for each report and export, so that `versebase edit forget` can name them.",
    )
    op.create_table(
        "edits",
        sa.Column(
            "edit_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="Number of the edit. Imports and edits are numbered together.",
        ),
        sa.Column("kind", sa.Text(), nullable=False, comment="The command."),
        sa.Column("summary", sa.Text(), nullable=False, comment="What it did, in words."),
        sa.Column("artist", sa.Text(), nullable=True, comment="The artist that it is about."),
        sa.Column(
            "title",
            sa.Text(),
            nullable=True,
            comment="The song that it is about; NULL if it is about the artist.",
        ),
        sa.Column(
            "new_artist",
            sa.Text(),
            nullable=True,
            comment="The artist that the rows are filed under from then on.",
        ),
        sa.Column(
            "new_title",
            sa.Text(),
            nullable=True,
            comment="The title that the rows are filed under from then on.",
        ),
        sa.Column(
            "marks",
            postgresql.ARRAY(sa.BigInteger()),
            nullable=True,
            comment="Hashes of the spelling, album or id that it means.",
        ),
        sa.Column(
            "record_id",
            sa.BigInteger(),
            nullable=True,
            comment="For set: the values, in raw.records.",
        ),
        sa.Column(
            "fields",
            postgresql.ARRAY(sa.Text()),
            nullable=True,
            comment="For set: what it overrides, with a value or without.",
        ),
        sa.Column(
            "anchor_id",
            sa.BigInteger(),
            nullable=True,
            comment="For set: a record that tells its song from namesakes.",
        ),
        sa.Column(
            "target_id", sa.BigInteger(), nullable=True, comment="For undo: the import or edit."
        ),
        sa.Column(
            "is_undone",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True if `versebase edit undo` took it back.",
        ),
        sa.Column(
            "made_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When it was made.",
        ),
        sa.CheckConstraint(
            "kind in ('set', 'merge', 'split', 'undo', 'forget')", name="kind_is_known"
        ),
        sa.PrimaryKeyConstraint("edit_id", name=op.f("edits_pkey")),
        schema="raw",
        comment="One row for each `versebase edit` that changed something.",
    )
    op.create_table(
        "files",
        sa.Column(
            "file_id",
            sa.BigInteger(),
            sa.Identity(always=False),
            nullable=False,
            comment="Grows with time.",
        ),
        sa.Column("import_id", sa.BigInteger(), nullable=False, comment="The import."),
        sa.Column(
            "path",
            sa.Text(),
            nullable=False,
            comment="The table, or the song file, or the folder of song files.",
        ),
        sa.Column(
            "is_loose",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True for files of single songs.",
        ),
        sa.Column(
            "is_cut_short",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True if the table could not be read to its end.",
        ),
        sa.Column(
            "columns",
            postgresql.ARRAY(sa.Text()),
            nullable=False,
            comment="Its fields, and the user's own columns in lower case.",
        ),
        sa.Column(
            "record_ids",
            postgresql.ARRAY(sa.BigInteger()),
            nullable=False,
            comment="Its rows, in raw.records.",
        ),
        sa.Column(
            "spared",
            postgresql.ARRAY(sa.BigInteger()),
            nullable=False,
            comment="Hashes of what it held in rows that were rejected or not selected. These are not lacking.",
        ),
        sa.Column(
            "first_file_id",
            sa.BigInteger(),
            nullable=True,
            comment="The earliest of its editions; NULL if undone.",
        ),
        sa.Column(
            "source",
            sa.Text(),
            nullable=True,
            comment="The source of its rows that name none, shared by all editions.",
        ),
        sa.Column(
            "corrected_ids",
            postgresql.ARRAY(sa.BigInteger()),
            nullable=True,
            comment="Files of which it replaced rows or playlists.",
        ),
        sa.Column(
            "is_news",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="False if all of its rows were in force already.",
        ),
        sa.PrimaryKeyConstraint("file_id", name=op.f("files_pkey")),
        schema="raw",
        comment="One row for each table that an import read, and one for all of its files of single songs.",
    )
    op.create_index(op.f("files_import_id_idx"), "files", ["import_id"], unique=False, schema="raw")
    op.create_table(
        "forgotten",
        sa.Column(
            "edit_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="The edit that erased it.",
        ),
        sa.Column(
            "hash",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="Hash of a name, an id, a row or a phrase.",
        ),
        sa.PrimaryKeyConstraint("edit_id", "hash", name=op.f("forgotten_pkey")),
        schema="raw",
        comment="One row for each hash by which an erased song or artist is known, should it come again.",
    )
    op.create_table(
        "holdings",
        sa.Column("record_id", sa.BigInteger(), nullable=False, comment="The row of raw.records."),
        sa.Column(
            "file_id",
            sa.BigInteger(),
            nullable=False,
            comment="The earliest edition since which it has been stated.",
        ),
        sa.Column(
            "has_facts",
            sa.Boolean(),
            nullable=False,
            comment="False if only its chart entry or playlist track holds.",
        ),
        sa.Column(
            "has_track",
            sa.Boolean(),
            nullable=False,
            comment="False if a later export of its playlist replaced it.",
        ),
        sa.Column(
            "replaced",
            postgresql.ARRAY(sa.Text()),
            nullable=True,
            comment="Columns that an edition corrected, if it left others.",
        ),
        schema="raw",
        comment="One row for each record that a file still states. It follows from raw.files, in order.",
    )
    op.create_index(
        op.f("holdings_record_id_idx"), "holdings", ["record_id"], unique=False, schema="raw"
    )
    op.create_table(
        "renames",
        sa.Column(
            "file_id", sa.BigInteger(), autoincrement=False, nullable=False, comment="The edition."
        ),
        sa.Column(
            "old_record_id",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="A record under the old names.",
        ),
        sa.Column(
            "record_id", sa.BigInteger(), nullable=False, comment="A record under the new names."
        ),
        sa.PrimaryKeyConstraint("file_id", "old_record_id", name=op.f("renames_pkey")),
        schema="raw",
        comment="One row for each song whose names a new edition corrected. Edits follow the song.",
    )
    op.create_table_comment(
        "song_aliases",
        "One row for each song_id that a correction or a change of name normalisation retired.",
        existing_comment="One row for each song_id that a change of name normalisation retired.",
        schema="lyrics",
    )
    op.add_column(
        "song_records",
        sa.Column("source", sa.Text(), nullable=True, comment="Its source, as in raw.in_force."),
        schema="lyrics",
    )
    op.add_column(
        "song_records",
        sa.Column(
            "has_facts",
            sa.Boolean(),
            server_default=sa.text("true"),
            nullable=False,
            comment="As in raw.in_force.",
        ),
        schema="lyrics",
    )
    op.add_column(
        "song_records",
        sa.Column(
            "has_track",
            sa.Boolean(),
            server_default=sa.text("true"),
            nullable=False,
            comment="As in raw.in_force.",
        ),
        schema="lyrics",
    )
    op.add_column(
        "song_records",
        sa.Column(
            "replaced", postgresql.ARRAY(sa.Text()), nullable=True, comment="As in raw.in_force."
        ),
        schema="lyrics",
    )
    op.add_column(
        "song_records",
        sa.Column(
            "overridden",
            postgresql.ARRAY(sa.Text()),
            nullable=True,
            comment="Fields and columns for which an edit speaks instead.",
        ),
        schema="lyrics",
    )
    op.create_table_comment(
        "song_records",
        "One row for each record in force that has found its song. Read lyrics.statements.",
        existing_comment="One row for each record in force. A crawled record that a later answer replaced has none.",
        schema="lyrics",
    )
    op.add_column(
        "songs",
        sa.Column(
            "name_id",
            sa.BigInteger(),
            nullable=True,
            comment="Hash of the names alone: namesakes share it.",
        ),
        schema="lyrics",
    )
    op.add_column(
        "songs",
        sa.Column(
            "is_namesake",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True if its names alone mean another song, or none for certain.",
        ),
        schema="lyrics",
    )
    op.add_column(
        "songs",
        sa.Column(
            "records_digest",
            sa.BigInteger(),
            nullable=True,
            comment="Hash of the records and edits under these names.",
        ),
        schema="lyrics",
    )
    op.alter_column(
        "songs",
        "song_id",
        existing_type=sa.BIGINT(),
        comment="Hash of the normalised primary artist and title, and of what tells a namesake apart.",
        existing_comment="Hash of the normalised primary artist and title.",
        existing_nullable=False,
        schema="lyrics",
    )
    op.create_index(op.f("songs_name_id_idx"), "songs", ["name_id"], unique=False, schema="lyrics")
    op.create_table_comment(
        "songs",
        "One row for each song that an imported record in force names.",
        existing_comment="One row for each song that any record names.",
        schema="lyrics",
    )
    op.add_column(
        "imports",
        sa.Column(
            "changed_count",
            sa.BigInteger(),
            nullable=True,
            comment="Rows that corrected an earlier edition's.",
        ),
        schema="raw",
    )
    op.add_column(
        "imports",
        sa.Column(
            "withdrawn_count",
            sa.BigInteger(),
            nullable=True,
            comment="Rows of an earlier edition that it took away.",
        ),
        schema="raw",
    )
    op.add_column(
        "imports",
        sa.Column(
            "is_replacing",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True if songs that it lacks leave its earlier editions: --replace.",
        ),
        schema="raw",
    )
    op.add_column(
        "imports",
        sa.Column(
            "is_separate",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True if it corrects no other import: --separate.",
        ),
        schema="raw",
    )
    op.add_column(
        "imports",
        sa.Column(
            "edition_of",
            sa.BigInteger(),
            nullable=True,
            comment="The import that it was said to correct: --edition-of.",
        ),
        schema="raw",
    )
    op.add_column(
        "imports",
        sa.Column(
            "is_truncated",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True if any of its files could not be read to the end.",
        ),
        schema="raw",
    )
    op.add_column(
        "imports",
        sa.Column(
            "is_undone",
            sa.Boolean(),
            server_default=sa.text("false"),
            nullable=False,
            comment="True if `versebase edit undo` took it back.",
        ),
        schema="raw",
    )
    op.alter_column(
        "imports",
        "import_id",
        existing_type=sa.BIGINT(),
        comment="Number of the import. Imports and edits are numbered together.",
        existing_comment="Number of the import.",
        existing_nullable=False,
        existing_server_default=sa.Identity(
            always=False,
            start=1,
            increment=1,
            minvalue=1,
            maxvalue=9223372036854775807,
            cycle=False,
            cache=1,
        ),
        schema="raw",
    )
    op.alter_column(
        "imports",
        "finished_at",
        existing_type=postgresql.TIMESTAMP(timezone=True),
        comment="NULL until it ends.",
        existing_comment="NULL if it was interrupted.",
        existing_nullable=True,
        schema="raw",
    )
    op.alter_column(
        "records",
        "import_id",
        existing_type=sa.BIGINT(),
        comment="The import that first added it, or else NULL.",
        existing_comment="The import that first added it; NULL if crawled.",
        existing_nullable=True,
        schema="raw",
    )
    op.alter_column(
        "records",
        "artist",
        existing_type=sa.TEXT(),
        comment="As given. NULL in a row about an id or a year.",
        existing_comment="As given. NULL where only external_id names the song.",
        existing_nullable=True,
        schema="raw",
    )
    op.alter_column(
        "records",
        "title",
        existing_type=sa.TEXT(),
        comment="As given. NULL in a row about an id, an artist or a year.",
        existing_comment="As given. NULL where only external_id names the song.",
        existing_nullable=True,
        schema="raw",
    )
    op.create_table_comment(
        "records",
        "One row for each distinct statement, from a file's row, a crawl answer or an edit: any of a lyric version, genres, years, a chart entry, acoustic values and a playlist track. raw.in_force says which of them hold.",
        existing_comment="One row for each distinct statement about a song, from a file's row or a crawl answer: any of a lyric version, genres, years, a chart entry, acoustic values and a playlist track.",
        schema="raw",
    )


IN_FORCE = """
    create view raw.in_force as
    with held as (
        select
            record_id, min(file_id) as file_id,
            bool_or(has_facts) as has_facts, bool_or(has_track) as has_track,
            case when every(replaced is not null) then min(replaced) end as replaced
        from raw.holdings
        group by record_id
    ),
    names as materialized (
        select import_id, regexp_replace(path, '^.*/', '') as name from raw.imports
    ),
    answered as (
        select distinct on (source, artist, title) record_id
        from raw.answers
        where record_id is not null
        order by source, artist, title, answer_id desc
    ),
    others as (
        select distinct record_id, 'answer' as origin from answered
        union all
        select record_id, 'file' from (
            select record_id from raw.records
            where not exists (select from raw.imports where import_id = records.import_id)
            except select record_id from raw.answers
            except select record_id from raw.edits
        ) as inserted
    )
    select
        record_id, 'file' as origin, files.import_id as step_id,
        case when records.source = names.name then files.source else records.source end as source,
        has_facts, has_track, replaced
    from held
    join raw.files using (file_id)
    join raw.records using (record_id)
    left join names on names.import_id = records.import_id
    union all
    select record_id, origin, null, source, true, true, null
    from others join raw.records using (record_id)
    where not exists (select from raw.holdings where record_id = others.record_id)
    union all
    select record_id, 'edit', edit_id, 'edit', true, true, null
    from raw.edits
    where record_id is not null and not is_undone
"""
IN_FORCE_COMMENTS = {
    "record_id": "The row of raw.records.",
    "origin": "file, answer or edit.",
    "step_id": "The import or edit that states it, as numbered by `versebase edit log`.",
    "source": "The site that it names, or else the name that all editions of its file share.",
    "has_facts": "False if a new edition corrected all but its chart entry or playlist track.",
    "has_track": "False if a later export of its playlist replaced its track.",
    "replaced": "The columns that a new edition corrected, if that edition lacks the others.",
}

ACOUSTIC = "danceability energy speechiness liveness acousticness valence tempo duration_ms loudness instrumentalness"
FACTS = (
    f"album url lyrics is_instrumental genres genre_level release_year album_year {ACOUSTIC}"
).split()
ENTRY = ["chart", "chart_year", "chart_date", "chart_rank"]
TRACK = ["playlist", "playlist_owner", "playlist_external_id", "playlist_position"]


def unless_overridden(name, condition="has_facts"):
    return f"case when {condition} and ('{name}' = any(replaced || overridden)) is not true then {name} end as {name}"


STATEMENTS = f"""
    create view lyrics.statements as
    select
        song_id, record_id, coalesce(song_records.source, records.source) as source,
        line, added_at, artist, title, {unless_overridden("external_id", "true")},
        {", ".join(map(unless_overridden, FACTS))},
        {", ".join(ENTRY)},
        {", ".join(f"case when has_track then {name} end as {name}" for name in TRACK)},
        case
            when not has_facts then null
            when overridden is null and replaced is null then extra
            else (
                select jsonb_object_agg(key, value) from jsonb_each(extra)
                where lower(key) <> all(replaced || overridden)
            )
        end as extra,
        overridden
    from lyrics.song_records join raw.records using (record_id)
"""
# The view's columns mean what they mean in the tables behind it.
INHERIT_COMMENTS = """
    do $$ begin
        execute (
            select string_agg(format('comment on column lyrics.statements.%I is %L;', attname, meaning), '')
            from (
                select distinct on (attname) attname, col_description(attrelid, attnum) as meaning
                from pg_attribute
                where attrelid in ('raw.records'::regclass, 'lyrics.song_records'::regclass)
                    and attname in (select attname from pg_attribute where attrelid = 'lyrics.statements'::regclass)
                order by attname, attrelid = 'raw.records'::regclass
            ) as meanings
        );
    end $$
"""

# Each earlier import stays what it was: a source of its own, which a new edition can correct.
FILES = rf"""
    update raw.imports set is_separate = true;

    insert into raw.files (import_id, path, is_loose, columns, record_ids, spared, source, is_news)
    select
        import_id, path,
        path ~* '\.(txt|lrc|cho|chordpro|chopro|crd|pro|mp3|flac|ogg|oga|opus|m4a|mp4|wav|aiff?|wma|ape|wv)$'
            and cardinality(record_ids) = 1,
        columns, record_ids, '{{}}', regexp_replace(path, '^.*/', ''), true
    from raw.imports
    join (
        select import_id, array_agg(record_id) as record_ids from raw.records group by import_id
    ) as held using (import_id)
    join (
        select import_id, array_remove(array_agg(distinct name), null) as columns
        from (
            select distinct
                import_id,
                array[{", ".join(f"case when {name} is not null then '{name}' end" for name in [*FACTS, *ENTRY, *TRACK])}]
                    || array(select lower(jsonb_object_keys(extra))) as names
            from raw.records
        ) as shapes, unnest(names) as name
        group by import_id
    ) as shaped using (import_id)
    order by import_id;

    update raw.files set first_file_id = file_id;
    insert into raw.holdings select unnest(record_ids), file_id, true, true from raw.files order by 1
"""

# Spotify's listening history says where its listener was.
ADDRESSES = r"""
    update raw.records set extra = nullif(extra - '{ip_addr,ip_addr_decrypted}'::text[], '{}')
    where extra ?| '{ip_addr,ip_addr_decrypted}';
    update raw.rejections set text = regexp_replace(text, address, '[IP address]', 'gi')
    from (values ('\m((\d{1,3}\.){3}\d{1,3}|([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|([0-9a-f]{1,4}:){1,6}(:[0-9a-f]{1,4}){1,6})\M')) as patterns (address)
    where text ~* address
"""

GUARD = """
    create function raw.refuse_change() returns trigger language plpgsql as $$
    begin
        if current_setting('versebase.is_correcting', true) is distinct from 'on' then
            raise 'raw.% is a log: correct it with `versebase edit set`, `undo` or `forget`', tg_table_name
            using errcode = 'restrict_violation',
                hint = 'Or correct the file, and run `versebase import FILE`; --replace withdraws the songs that it lacks.';
        end if;
        return null;
    end $$
"""
GUARDED = "answers edits files forgotten holdings imports records rejections renames".split()


def upgrade():
    create_tables()
    run = op.get_bind().connection.driver_connection.execute  # SQLAlchemy would read : and %
    for statement in (ADDRESSES, FILES, IN_FORCE, STATEMENTS, INHERIT_COMMENTS, GUARD):
        run(statement)
    run("comment on view raw.in_force is 'One row for each row of raw.records that holds today.'")
    for column, comment in IN_FORCE_COMMENTS.items():
        run(f"comment on column raw.in_force.{column} is '{comment}'")
    run(
        "comment on view lyrics.statements is 'One row for each record in force at the last ETL "
        "run, with its song, and without the values that an edition or an edit replaced.'"
    )
    for table in GUARDED:
        run(
            f"create trigger refuse_change before update or delete or truncate on raw.{table} "
            "for each statement execute function raw.refuse_change()"
        )

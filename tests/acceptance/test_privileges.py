"""A shared server, with real roles."""

import pytest

from lyricsdb import migrations
from lyricsdb.backup import back_up
from lyricsdb.database import Database
from versebase.demo import write_files


@pytest.fixture(scope="module")
def corpus(new_database, built_template, shared_server, cli, tmp_path_factory):
    """The owner and name of a database with marts and a model."""
    file = tmp_path_factory.mktemp("corpus") / "corpus.zip"
    with new_database(built_template):
        cli("train", "genre")
        back_up(Database.named(), file)
    owner = shared_server.new_role()
    database = shared_server.new_database(owner)
    cli("db", "restore", file, env=shared_server.environment(owner, database))
    return owner, database


@pytest.fixture
def refusal(shared_server, cli):
    def run(role, database, *arguments):
        result = cli(*arguments, env=shared_server.environment(role, database), check=False)
        assert result.returncode == 1
        return result.stderr.rpartition("Error: ")[2]

    return run


def test_each_missing_privilege_is_named_until_a_new_database_works(
    shared_server, cli, refusal, tmp_path
):
    role, database = shared_server.new_role(), shared_server.new_database()
    files = write_files(tmp_path)
    assert "CREATEDB" in refusal(role, "absent", "import", *files)
    with shared_server.connect(database) as admin:
        admin.execute(f"revoke all on database {database} from public")
        assert f"CONNECT on the database {database}" in refusal(role, database, "import", *files)
        admin.execute(f"grant connect on database {database} to {role}")
        for needed in (
            "CREATE on the schema public",
            f"CREATE on the database {database}",
            f"TEMPORARY on the database {database}",
        ):
            message = refusal(role, database, "run", *files)
            assert f"The role {role} lacks the privilege {needed}" in message
            admin.execute(message.partition("run: ")[2])
    cli("etl", env=shared_server.environment(role, database))


def test_a_reader_is_asked_for_no_more_than_reading(corpus, shared_server, refusal):
    role, database = shared_server.new_role(), shared_server.new_database(template=corpus[1])
    query = "select count(*) from marts.training_songs"
    with shared_server.connect(database) as admin:
        for needed in (
            "SELECT on the table public.versebase_schema_version",
            "USAGE on the schema marts",
            "SELECT on the table marts.training_songs",
        ):
            message = refusal(role, database, "sql", query)
            assert f"lacks the privilege {needed}." in message
            admin.execute(message.partition("run: ")[2])


def test_a_reader_can_use_every_reading_command(corpus, shared_server, cli, refusal, tmp_path):
    role, (_, database) = shared_server.new_role(), corpus
    with shared_server.connect(database) as admin:
        admin.execute(f"grant pg_read_all_data to {role}")
        admin.execute(f"revoke temporary on database {database} from public")
        admin.execute(f"alter role {role} set default_transaction_read_only = on")
    new = tmp_path / "new.csv"
    new.write_text("artist,title,lyrics\nAda Vale,Rain,the rain came down on the old tin roof\n")
    for arguments in (
        ["status"],
        ["sql", "table marts.songs"],
        ["show", "Null Harvest", "Feed the Algorithm"],
        ["features", "rhyme"],
        ["export", tmp_path / "songs.csv"],
        ["report", "-o", tmp_path / "report.html"],
        ["predict", new, "--task", "genre"],
        ["db", "backup", tmp_path / "corpus.zip"],
        ["env"],
    ):
        cli(*arguments, env=shared_server.environment(role, database))
    assert "read-only" in refusal(role, database, "import", new)


def test_writing_and_rebuilding_name_what_they_need(corpus, shared_server, cli, refusal):
    owner, role = corpus[0], shared_server.new_role()
    database = shared_server.new_database(template=corpus[1])
    rebuild = ["dbt", "run", "--select", "songs"]
    with shared_server.connect(database) as admin:
        admin.execute(f"grant pg_read_all_data to {role}")
        message = refusal(role, database, "sql", "delete from ml.models")
        assert "INSERT, UPDATE, DELETE, TRUNCATE on the table ml.models" in message
        assert "lacks the privilege" in refusal(role, database, *rebuild)
        for schema in ("features", "staging", "marts"):
            admin.execute(f"grant all on schema {schema} to {role}")
            admin.execute(f"grant all on all tables in schema {schema} to {role}")
        message = refusal(role, database, *rebuild)
        assert f"the role {owner}, can migrate or rebuild it" in message
        admin.execute(message.partition("run: ")[2])
        admin.execute(f"alter role {role} in database {database} set role {owner}")
    cli(*rebuild, env=shared_server.environment(role, database))


def test_a_migration_names_the_owner(shared_server, refusal, monkeypatch):
    owner, role = shared_server.new_role(), shared_server.new_role()
    database = shared_server.new_database(owner)
    monkeypatch.setenv("VERSEBASE_DATABASE_URL", shared_server.url(owner, database))
    migrations.upgrade(lambda: Database.named().connect_unmigrated(create=True), "0007")
    with shared_server.connect(database) as admin:
        admin.execute(f"grant pg_read_all_data, pg_write_all_data to {role}")
    assert f"once as the role {owner}" in refusal(role, database, "status")

"""The main job and the command line's manners."""

import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.songs.records import Record, add_records
from versebase.cli import COMMANDS, versebase
from versebase.demo import serve_lyrics, write_files


def test_the_demo_runs_every_stage_and_a_second_run_redoes_nothing(cli):
    first = cli("demo")
    assert "prove nothing" in first.stderr
    assert "90 of 99 songs are usable" in first.stderr
    assert Path(first.stdout.rpartition("Report: ")[2].strip()).stat().st_size > 10_000
    query = (
        "select classifier, score from marts.results "
        "where task = 'genre' and target = 'all' and metric = 'macro_f1' and protocol = 'strict'"
    )
    scores = dict(csv.reader(io.StringIO(cli("sql", "--db", "demo", "--csv", query).stdout)))
    assert float(scores["default"]) > float(scores["chance"]) + 0.3
    with Database.named("demo").connect(create=True) as connection:
        runs = scalar(connection, "select count(*) from ml.runs")
        assert "Computed features for 0 texts" in cli("--db", "demo", "run").stderr
        assert scalar(connection, "select count(*) from ml.runs") == runs


def test_the_demo_keeps_out_of_a_users_corpus(db, cli):
    add_records(db, [Record(source="mine", artist="Someone Else", title="Theirs")])
    assert "holds other songs" in cli("demo", check=False).stderr
    assert scalar(db, "select count(*) from raw.records") == 1


def test_plain_tools_work_after_env(db, cli, tmp_path):
    cli("import", *write_files(tmp_path))
    with serve_lyrics() as url:
        script = f"""
            {cli("env").stdout}
            scrapy crawl lrclib -a base_url={url} --nolog
            alembic check >&2
            dbt run --quiet --select stg_lyric_versions >&2
            psql -Atc "select count(*) from raw.answers where outcome = 'found'"
        """
        shell = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert (shell.returncode, shell.stdout) == (0, "93\n"), shell.stderr


def test_help_imports_no_heavy_library():
    program = (
        "import sys, click; from versebase.cli import versebase as group, COMMANDS\n"
        "context = click.Context(group); context.get_help()\n"
        "for name in COMMANDS: group.get_command(context, name).get_help(context)\n"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert {module for module, _ in COMMANDS.values()} <= loaded
    heavy = {"dbt", "matplotlib", "numpy", "pandas", "psycopg", "scrapy", "sklearn", "spacy"}
    assert not heavy & loaded


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run"], "no songs"),
        (["run", "missing.csv"], "does not exist"),
        (["train", "genre"], "no songs"),
        (["sql", "select * from marts.songs"], "builds the marts"),
        (["sql", "--db", 'x"; drop', "select 1"], "cannot name a database"),
        (["etl", "--recompute", "nope"], "no family nope"),
        (["nope"], "No such command"),
    ],
)
def test_an_expected_error_is_a_line_or_two(db, cli, arguments, cause):
    result = cli(*arguments, check=False, env=os.environ | {"COLUMNS": "40"})
    assert result.returncode != 0
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2


@pytest.mark.parametrize(
    "line",
    [
        *("status", "report", "show a b", "export out.csv", "sql select", "etl", "run"),
        *("dbt run", "predict songs.csv --task genre", "db backup out.zip"),
        *("train genre", "recommend mine"),
    ],
)
def test_a_mistyped_database_is_not_created(db, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "songs.csv").write_text("lyrics\nla la la\n")
    typo = f"{db.info.dbname}x"
    error = CliRunner().invoke(versebase, [*line.split(), "--db", typo]).exception
    assert isinstance(error, UserError)
    assert str(error).startswith(
        f"The database {typo!r} does not exist.\nChoose from: {typo[:-1]},"
    )
    assert not scalar(db, "select count(*) from pg_database where datname = %s", [typo])


def test_the_default_database_and_one_to_import_into_are_created(db, tmp_path, monkeypatch):
    db.execute("drop database if exists versebase with (force)")
    monkeypatch.delenv("VERSEBASE_DB")
    assert "has no songs" in CliRunner().invoke(versebase, ["status"]).stdout
    (tmp_path / "songs.csv").write_text("artist,title\nAnn,Kite\n")
    CliRunner().invoke(versebase, ["import", str(tmp_path / "songs.csv"), "--db", "brand_new"])
    with Database.named("brand_new").connect(create=False) as connection:
        assert scalar(connection, "select title from raw.records") == "Kite"


@pytest.mark.parametrize("name", ["etl", "ml"])
def test_a_users_own_module_of_our_name_is_named_and_not_run(cli, tmp_path, name):
    (tmp_path / f"{name}.py").write_text("print('my own script')")
    result = cli("features", cwd=tmp_path, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert f"{tmp_path / name}.py hides versebase's own package" in line


def test_the_api_names_a_users_own_etl_only_where_it_needs_ours(db, tmp_path):
    for name in ("etl", "ml", "crawler"):
        (tmp_path / f"{name}.py").write_text("print('my own script')")
    script = "import versebase; print(versebase.sql('select 7').iat[0, 0]); versebase.analyze('')"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout == "7\n"
    assert "etl.py hides versebase's own package" in result.stderr.splitlines()[-1]

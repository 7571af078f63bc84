"""The main job and the command line's manners."""

import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lyricsdb.connection import connect, scalar
from lyricsdb.records import Record, add_records
from versebase.cli import COMMANDS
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
    with connect("demo") as connection:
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

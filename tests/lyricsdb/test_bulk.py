import psycopg
import pytest

from lyricsdb.bulk import copy_rows


def test_lists_come_back_as_they_were_copied(db):
    rows = [
        (1, [0, -7, 2**31 - 1], ["paper", "", None, 'naïve "月" {x}']),
        (2, [], []),
        (3, None, None),
    ]
    db.execute("create temp table lists (id int, numbers int[], words text[])")
    copy_rows(db, "lists", ["id", "numbers", "words"], rows, types=["int4", "int4[]", "text[]"])
    assert db.execute("select * from lists order by id").fetchall() == rows
    assert db.execute("select id from lists where words = '{}'").fetchall() == [(2,)]
    assert db.execute("select numbers[2] from lists where id = 1").fetchall() == [(-7,)]


def test_other_work_is_done_while_the_server_is_held_up(db):
    db.execute("create temp table pages (page text check (pg_advisory_xact_lock(7)::text = ''))")
    turns = []
    with psycopg.connect(db.info.dsn, password=db.info.password) as other:
        other.execute("select pg_advisory_lock(7)")

        def release():
            turns.append(other.execute("select pg_advisory_unlock_all()"))
            return False

        copy_rows(db, "pages", ["page"], [["la " * 10_000]] * 1_000, meanwhile=release)
    assert turns
    assert db.execute("select count(*) from pages").fetchone() == (1_000,)


def test_a_row_that_the_server_refuses_ends_a_long_copy(db):
    db.execute("create temp table pages (page text check (page <> ''))")
    with pytest.raises(psycopg.errors.CheckViolation):
        copy_rows(db, "pages", ["page"], [[""], *[["la " * 10_000]] * 1_000])

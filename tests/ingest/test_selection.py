import collections

import pytest

from etl.ingest.options import ImportOptions
from etl.ingest.reading import Reading, read_records, sample_of
from lyricsdb.errors import UserError
from tests.ingest.helpers import records_of, titles, write

TABLE = """artist,title,genre,release_date,views
A,a,Hip-Hop,1989-12-31,5
A,b,pop; rock,1990,50
A,c,rock,1999,many
A,d,,,500
"""


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["genre=hip hop"], "a"),
        (["genre=rock,hiphop"], "abc"),
        (["genre!=rock"], "ad"),
        (["year=1990..1999"], "bc"),
        (["year=1990-1998"], "b"),
        (["year=..1989"], "a"),
        (["decade=1990s"], "bc"),
        (["Views>=50"], "bd"),
        (["views>5", "genre=rock"], "b"),
        (["title=a'; drop table x"], ""),
    ],
)
def test_where(tmp_path, where, expected):
    assert "".join(titles(records_of(write(tmp_path, "a.csv", TABLE), where=where))) == expected


@pytest.mark.parametrize(
    ("column", "cells", "where", "expected"),
    [
        ("views", ["12,345", "999", "1,234,567", "1 000"], ">=1000", "acd"),
        ("views", ["12,345", "999", "12345", "12"], "=12345", "ac"),
        ("views", ["12,345", "999", "5", "1000"], ">=1,000", "ad"),
        ("views", ["12.345", "999", "1.234.567", "7"], ">=1000", "ac"),
        ("views", ["1", "0", "2,500", "1000"], "=1,000..5,000", "cd"),
        ("views", ["1", "0", "1,000", "1000"], "!=1,000", "ab"),
        ("views", ["12", "345", "12,345", "7"], "=12, 345", "ab"),
        ("score", ["1,234", "0,5", "3,25", "2"], "<2", "ab"),
        ("tempo", ["120,005", "95,312", "140,250", "60"], "<=130", "abd"),
    ],
)
def test_where_reads_numbers_as_their_column_writes_them(tmp_path, column, cells, where, expected):
    rows = "".join(f'A,{title},"{cell}"\n' for title, cell in zip("abcd", cells, strict=True))
    file = write(tmp_path, "a.csv", f"artist,title,{column}\n{rows}")
    assert "".join(titles(records_of(file, where=[column + where]))) == expected


def test_a_measures_decimal_commas_show_that_points_group_thousands(tmp_path):
    file = write(tmp_path, "a.csv", "artist;title;tempo;views\nA;a;120,5;12.345\nA;b;95;999\n")
    assert titles(records_of(file, where=["views>=1000"])) == ["a"]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("views=12,345", "Write 12345 or 12, 345"),
        ("gnre=rock", "no column 'gnre'"),
        ("rock", "not a condition"),
        ("views>x", "not a cond"),
    ],
)
def test_a_mistyped_condition_selects_nothing(tmp_path, where, message):
    with pytest.raises(UserError, match=message):
        next(read_records(write(tmp_path, "a.csv", TABLE), ImportOptions(where=(where,))))


def sampled(paths, **options):
    options = ImportOptions(**options)
    sample = sample_of(paths, options)
    return [record for path in paths for record in Reading(path, options, sample)]


def dump(folder, name, numbers):
    rows = (f"A,{n},{'pop' if n % 10 else 'jazz'},{1980 + n // 50}\n" for n in numbers)
    return write(folder, name, "artist,title,genre,year\n" + "".join(rows))


def test_a_sample_is_even_seeded_and_blind_to_the_order(tmp_path):
    up, down = dump(tmp_path, "a.csv", range(1000)), dump(tmp_path, "b.csv", range(999, -1, -1))
    options = {"sample": 20, "per": ("decade", "genre")}
    records = sampled([up], **options)
    groups = collections.Counter((r.release_year // 10, r.genres) for r in records)
    assert list(groups.values()) == [20] * 4
    assert len({record.release_year for record in records}) > 15
    assert set(titles(sampled([down], **options))) == set(titles(records))
    assert set(titles(sampled([up], **options, seed=1))) != set(titles(records))


def test_a_sample_takes_whole_songs_across_files(tmp_path):
    lyrics = "id,artist,title,lyrics\n" + "".join(f"x{n},A,{n},Rain\n" for n in range(50))
    labels = "id,genre\n" + "".join(f"x{n},g{n % 2}\n" for n in range(50))
    paths = [write(tmp_path, "a.csv", lyrics), write(tmp_path, "b.csv", labels)]
    for options in ({"sample": 6}, {"sample": 3, "per": ("genre",)}):
        counts = collections.Counter(record.external_id for record in sampled(paths, **options))
        assert list(counts.values()) == [2] * 6
    with pytest.raises(UserError, match="--per mood"):
        sampled(paths, sample=3, per=("mood",))


def test_a_missing_genre_is_no_group(tmp_path):
    path = write(tmp_path, "a.csv", "artist,title,genre\nA,a,rock\nA,b,NA\n")
    options = ImportOptions(sample=5, per=("genre",))
    assert titles(Reading(path, options, sample_of([path], options))) == ["a"]

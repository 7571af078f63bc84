import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector

from etl.family import Span
from etl.ingest.importer import import_files
from etl.run import run_etl
from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from tests.report.reading import SCRIPT, text_of
from versebase.actions.dbt import run_dbt
from versebase.explain.explanation import Explanation
from versebase.explain.layout import lay_out, letters, marks_of
from versebase.explain.stored import standings, stored_song
from versebase.explain.terminal import print_song
from versebase.tables.spreadsheet import write_csv

VERSE = """[Verse]
Maria left the harbour in the rain
She kept the ticket for the evening train
I waited up because she had the key
But all the morning brought was cold black tea
"""


@given(st.text("ab \né", max_size=30), st.lists(st.tuples(*[st.integers(0, 30)] * 2), max_size=6))
def test_pieces_spell_the_text_and_carry_exactly_the_spans_on_them(text, ends):
    spans = [Span(a, b, n) for n, (a, b) in enumerate(ends) if a < b <= len(text)]
    lines = lay_out(text, marks_of({"chains": spans}))
    place = 0
    for line, written in zip(lines, text.split("\n"), strict=True):
        assert "".join(piece.text for piece in line.pieces) == (written if written.strip() else "")
        found = [sorted(m[1:3] for m in piece.marks) for piece in line.pieces for _ in piece.text]
        for offset, marks in enumerate(found, place):
            assert marks == sorted(span[:2] for span in spans if span.start <= offset < span.end)
        place += len(written) + 1


def test_rhyme_letters_go_on_after_z():
    assert [letters(n) for n in (0, 25, 26, 27, 702)] == ["A", "Z", "AA", "AB", "AAA"]


def test_a_percentile_counts_ties_as_half_and_needs_a_value():
    others = pd.DataFrame({"a": np.arange(10.0), "b": 1.0, "c": 1.0, "rare": [1.0] + [np.nan] * 9})
    found = standings(pd.Series({"a": 7.0, "b": 1.0, "c": np.nan, "rare": 1.0}), others)
    assert found["percentile"].dropna().to_dict() == {"a": 75, "b": 50}


def test_analyze_marks_the_evidence_in_plain_text(invoke):
    output = invoke("analyze", "-", "--layer", "all", input=VERSE).stdout
    lines = [line.split() for line in output.splitlines()]
    assert [words[1] for words in lines if words[:1] in (["1"], ["2"], ["3"], ["4"])] == list(
        "AABB"
    )
    assert "because‹cause›" in output and "Maria₁" in output and "She₁" in output
    assert "[Verse]" in output.partition("What cleaning changed")[2]


def test_analyze_puts_several_files_on_one_page_and_explains_an_unusable_one(invoke, tmp_path):
    (tmp_path / "<b>.txt").write_text(VERSE)
    (tmp_path / "empty.txt").write_text("")
    page = Selector(invoke("analyze", "--html", *sorted(tmp_path.iterdir())).stdout)
    assert page.css("h1::text").getall() == ["<b>.txt", "empty.txt"]
    assert page.css(".words").xpath("string()").getall() == VERSE.splitlines()[1:]
    assert "no_lyrics" in text_of(page, ".warning")
    assert invoke("analyze", "--html", "--json", "-").exit_code == 2


def test_show_colours_a_terminal_but_a_name_cannot(trained, cli, invoke, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    output = cli("show", "YUNG PARALLAX feat. Someone", "five stars").stdout
    assert "\x1b[7;" in output
    assert SCRIPT in output and "[red]夜の歌 🎵 \ufffd[31m" in output
    assert "\x1b" not in invoke("show", "Yung Parallax", "Five Stars", "--html").stdout


def test_show_places_the_song_in_the_corpus(trained):
    song = stored_song(trained, "Yung Parallax", "Five Stars")
    length = song.measures["Length in tokens"]
    query = """
        select 100 * avg(sign(%s - token_count) + 1) / 2
        from marts.song_features join marts.songs using (song_id) where title <> %s
    """
    assert length.percentile == pytest.approx(scalar(trained, query, [length.value, SCRIPT]))
    assert song.evidence["connectives"] and song.changes


def test_show_suggests_a_near_name(built_db):
    with pytest.raises(UserError, match="Did you mean 'Yung Parallax' 'Five Stars'"):
        stored_song(built_db, "Five Stars", "Young Paralax")


def test_show_tells_which_versions_agreed(db, tmp_path, invoke):
    other = "The engine room is quiet and the crew has gone ashore\nNobody winds the clocks\n" * 2
    texts = {"a": VERSE, "b": VERSE.replace("black", "green"), "c": other}
    for source, text in texts.items():
        with (tmp_path / f"{source}.csv").open("w", newline="") as file:
            write_csv(file, ["artist", "title", "lyrics"], [["Ann", SCRIPT, text]])
    import_files(db, sorted(tmp_path.iterdir()))
    run_etl(db)
    run_dbt(
        Database.named(),
        "run",
        "--select",
        "+songs",
        "+song_features",
        "+playlist_tracks",
        "training_songs",
        quiet=True,
    )
    song = stored_song(db, "Ann", SCRIPT)
    assert [version.verdict for version in song.versions] == ["shown", "agrees", "differs"]
    assert "2 independent sources agree" in song.facts
    page = Selector(invoke("show", "Ann", SCRIPT, "--html").stdout)
    assert page.css("h1::text").get() == SCRIPT
    assert "Percentile" not in text_of(page, "aside")  # there is no other song


def test_two_chains_that_end_together_do_not_read_as_one_number(capsys):
    chains = [Span(0, 12, 0), Span(9, 12, 1)]
    print_song(
        Explanation("T", None, "ok", None, "a kite of it", {"chains": chains}, [], None), ["chains"]
    )
    assert "it₁,₂" in capsys.readouterr().out

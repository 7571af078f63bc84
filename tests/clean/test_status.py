"""What is a usable English song, and what is not."""

import pytest

from etl.clean import limits
from etl.clean.cleaner import clean
from etl.clean.language import identify

SONG = "Down the drain it goes\nWhere it stops, nobody knows"
ESSAY = "\n".join(" ".join(f"Point {p}{n} is made here{n}{p}." for n in range(60)) for p in "abc")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (SONG, "ok"),
        ("Tequila", "ok"),
        ("I have no lyrics left for you", "ok"),
        (f"{SONG} " * 40, "ok"),
        ("We don't have the lyrics\nBut we have the tune", "ok"),
        ("My words are not in sync\nWith the beating of my heart", "ok"),
        ("I'm not in a position to show\nHow far I'd go", "ok"),
        ("Check back once the song is over\nI'll be at the door", "ok"),
        ("1. Down the drain it goes\n\n2. Where it stops, nobody knows", "ok"),
        ("\n".join(f"{day} - I row home" for day in "Mon Tue Wed Thu Fri".split()), "ok"),
        (" ", "no_lyrics"),
        (" NA ", "no_lyrics"),
        ("We do not have the lyrics for Ain’t Home ft Bo yet.", "no_lyrics"),
        ("Lyrics for this song have yet to be released. Please check back.", "no_lyrics"),
        ("these words are not in sync", "no_lyrics"),
        ("[Instrumental]", "instrumental"),
        ("(Mostly hummed instrumental)", "instrumental"),
        ("♪ Instrumental ♪", "instrumental"),
        ("Paper Boat LyricsThis song is an instrumentalEmbed", "instrumental"),
        (
            f"{SONG}\n...\n\n******* This Lyrics is NOT for Commercial use *******\n(14096)",
            "excerpt",
        ),
        ('1. "Paper Boat"\n2. "Tin Roof"', "not_lyrics"),
        ("\n".join(f"Ada Vale - Song {letter}" for letter in "ABCDEF"), "not_lyrics"),
        (f"Tin Roof Lyrics{SONG}3Embed", "not_lyrics"),
        (f"Paper Boat (English Translation) Lyrics{SONG}3Embed", "not_lyrics"),
        (ESSAY, "not_lyrics"),
        ("12 34", "not_lyrics"),
        ("Mi barco de papel\nse va por la calle mojada", "other_language"),
    ],
    ids=lambda value: value[:30],
)
def test_status(text, status):
    result = clean(text, title="Paper Boat - 2010 Remaster")
    assert result.status == status
    assert (result.reason is None) == (status == "ok")


def test_an_excerpt_keeps_its_words():
    text = f"{SONG}\n...\n\n******* This Lyrics is NOT for Commercial use *******\n(1409622095821)"
    assert clean(text).text == SONG


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ooh la la, sha la la\nNa na na, doo wop\nOoh la la, baby", "en"),
        ("Shawty lit, finna flex, skrrt skrrt\nGuap, drip, bussin', no cap", "en"),
        ("Bop shoo bop\nDip da dip\nBoogity boogity\nShooby dooby wah", "en"),
        ("Fol de rol de riddle\nHey nonny nonny\nTra la la", "en"),
        ("Gooooo\nFiiiire\nHigherrrr\nTonighttt\nStooooop", "en"),
        ("Wah gwaan mi bredda\nMi deh yah\nInna di dancehall\nPon di riddim", "en"),
        ("Crimson harbour\nVelvet engines\nCopper rivers", "en"),
        (f"{SONG}\n{SONG}\nAdiós, mi barquito de papel", "en"),
        ("Mein Boot aus Papier\nschwimmt nicht mehr zu dir\nOh baby", "de"),
        ("Mon bateau de papier\ns'en va dans la rue mouillée", "fr"),
        ("Мой бумажный кораблик плывёт по улице", "ru"),
        ("紙の舟が雨の中を流れていく", "ja"),
        ("1234", None),
    ],
)
def test_language(text, language):
    assert identify(text) == language


@pytest.mark.parametrize("length", [limits.CLEAN_CHARACTERS + 9, 50_000_000])
def test_a_text_past_the_limit_is_refused_with_its_cause(length):
    result = clean("rain " * (length // 5 + 1))
    assert result[:3] == ("", "not_lyrics", "longer than 50,000 characters")


def test_repeats_never_push_a_song_past_the_limit():
    result = clean(f"[Chorus]\n{SONG} (x99999)\n\n" + "[Chorus x99999]\n\n" * 500)
    assert result.status == "ok"
    assert 40_000 < len(result.text) <= limits.CLEAN_CHARACTERS

"""Seeded fuzzing: what holds for any input."""

from hypothesis import given, settings
from hypothesis import strategies as st

from etl.clean import limits
from etl.clean.cleaner import clean

NOISE = [
    *"[](){}<>*~:-\\#&;\0\ud800\u200b\u0435\u0301",
    *["\n", "\n", "\n\n", " ", " ", "\r", "chorus", "Verse 1", "repeat", "x2", "(x99999)", "twice"],
    *["[Chorus]", "last two lines", "A", "Am", "F#m", "E7", "Embed", "12", " Lyrics", "Paper Boat"],
    *["You might also like", "Ada Vale", "Written by", "www.a", "[00:01.00]", "<br>", "&amp;"],
    *["♪", "_x000D_", "'a', ", "00:01.000 --> 00:02.000", "really", "down the road"],
    *["Ã©", "â€™", "fade", "solo", "end of ", "{soc}", "rain on tin", "I know you", "Kim:"],
]
SUNG = [
    "Rain on tin",
    "A rusty gate",
    "Bridge over the river",
    "You might also like the sea",
    "Am I",
]
MARKS = [
    "",
    "[Chorus]",
    "(x2)",
    "Verse 1:",
    "-----",
    "F#m",
    "[Kim]",
    "(repeat chorus)",
    "www.a.org",
]
noisy = st.lists(st.sampled_from(NOISE), max_size=30).map("".join)


def cleaned(text):
    return clean(text, artist="Ada Vale", title="Paper Boat")


@settings(max_examples=600)
@given(noisy | st.text(max_size=60))
def test_the_result_is_settled_and_can_be_stored(text):
    result = cleaned(text)
    again = cleaned(result.text)
    assert (again.text, list(again.changes)) == (result.text, [])
    stored = "".join([result.text, *("".join(change) for change in result.changes)])
    assert b"\0" not in stored.encode()
    assert len(result.text) <= limits.CLEAN_CHARACTERS
    lines = [line for line in result.text.split("\n") if line]
    assert all(line == " ".join(line.split()) for line in lines)
    edges = [edge for section in result.sections for edge in section[1:]]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(lines) for edge in edges)


@settings(max_examples=300)
@given(noisy)
def test_any_change_but_spacing_is_recorded(text):
    result = cleaned(text)
    assert result.changes or "\u0301" in text or result.text.split() == text.split()


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SUNG + MARKS), max_size=20))
def test_sung_lines_survive_in_order_and_nothing_else_does(lines):
    kept = [line for line in cleaned("\n".join(lines)).text.split("\n") if line]
    assert set(kept) <= set(SUNG)
    remaining = iter(kept)
    assert all(line in remaining for line in lines if line in SUNG)

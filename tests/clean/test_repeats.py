"""Wurzinger's Appendix A.1.2 and A.1.3, and his Figures 4.2 and 4.3, with invented words."""

import pytest

from etl.clean import limits
from etl.clean.cleaner import clean

CHORUS = "Row the paper boat\nKeep the thing afloat"
VERSE = "Rain on tin\nWind in wires\nSmoke from little fires"
OTHER = "Gulls above a quay\nNothing here for me"


def stanzas(text):
    return clean(text, artist="Ada Vale", title="Paper Boat").text.split("\n\n")


@pytest.mark.parametrize(
    ("mark", "times"),
    [
        *[(m, 1) for m in ("(chorus)", "<chorus>", "~refrain~", "{chorus}", "chorus", "[chorus]:")],
        *[(m, 1) for m in ("(refrain:)", "(repeat refrain)", "chorus (repeat)", "~Chorus (x1)~")],
        *[(m, 1) for m in ("[repeat chorus and fade]", "{repeat chorus till end}:")],
        *[(m, 2) for m in ("[Chorus (2x)]", "*chorus* <2x>", "{chorus2x}", "*chorus x2*")],
        *[(m, 2) for m in ("{chorus 2 x}", "(Refrain *2)", "*chorus - x2*", "2x Chorus")],
        *[(m, 2) for m in ("{*2 refrain}", "<2x Chorus:>", "[Chorus (2 times)]", "Chorus twice")],
        *[(m, 2) for m in ("[Two times chorus:]", "<repeat chorus [x 2]>", "(chorus, repeat 2x)")],
        *[(m, 2) for m in ("chorus: (repeat 2x)", "[Chorus: Ada Vale x2]", "[Chorus] ×2")],
        *[(m, 3) for m in ("refrain 3x", "chorus: 3x", "{x3 chorus:}", "{3 times chorus:}")],
        *[(m, 3) for m in ("Chorus 3 times", "[Chorus - (three times)]", "*repeat chorus thrice*")],
        *[(m, 3) for m in ("(chorus) (chorus) (chorus)", "Chorus: KMX *repeat x3*")],
        *[(m, 4) for m in ("Chorus (4x)", "Refrain x 4")],
    ],
)
def test_chorus_references(mark, times):
    assert stanzas(f"Chorus:\n{CHORUS}\n\n{VERSE}\n\n{mark}") == [CHORUS, VERSE, *[CHORUS] * times]


@pytest.mark.parametrize(
    ("mark", "times"),
    [
        *[(m, 2) for m in ("repeat", "(repeat)", "[repeat to fade]", "<repeated till end>")],
        *[(m, 3) for m in ("(repeat three times)", "repeat 3x", "(x3)", "[repeat thrice]")],
    ],
)
def test_a_count_that_closes_a_stanza(mark, times):
    assert stanzas(f"{VERSE}\n{mark}\n\n{OTHER}") == [*[VERSE] * times, OTHER]


@pytest.mark.parametrize(
    ("line", "times"),
    [
        *[("Row (oh) (x4)", 4), ("Row (oh) <repeat 7 more times>", 8), ("Row (oh) x3", 3)],
        *[("Row (oh) {four times}", 4), ("Row (oh) *repeat four more times*", 5)],
        *[("Row (oh) ~repeat, six times~", 6), ("Row (oh) {repeat - twice}", 2)],
        *[("Row (oh) (repeat to fade...)", 2), ("Row (oh) [repeated till end]", 2)],
        *[("(repeat 2x) Row (oh)", 2), ("Row (oh) (repeat: 3x)", 3)],
        ("Row (oh) (x99999)", limits.REPEATS),
    ],
)
def test_line_repeats(line, times):
    assert stanzas(f"Gulls\n{line}\nRain") == ["\n".join(["Gulls", *["Row (oh)"] * times, "Rain"])]


@pytest.mark.parametrize(
    ("first", "second", "mark", "added"),
    [
        ("Chorus A", "Chorus B", "Chorus A", [CHORUS]),
        ("Chorus A", "Chorus B", "Chorus A/Chorus B", [CHORUS, OTHER]),
        ("Chorus A", "Chorus B", "*chorus B* & *chorus A*", [OTHER, CHORUS]),
        ("[Chorus 1]", "[Chorus 2]", "(chorus 1 + 2)", [CHORUS, OTHER]),
        ("[Verse 1]", "[Verse 2]", "{verse 1 twice}", [CHORUS, CHORUS]),
        ("[Verse 1]", "[Verse 2]", "<repeat last verse>", [OTHER]),
        ("[Verse 1]", "[Verse 2]", "(repeat first verse)", [CHORUS]),
        ("[Verse 1]", "[Verse 2]", "[Verse 3]", []),
        ("[Chorus]", "[Verse]", "(repeat and then chorus twice)", [OTHER, CHORUS, CHORUS]),
        ("[Chorus]", "[Outro]", "[Outro]", []),
        ("[Chorus]", "[Verse]", "[Instrumental Chorus]", []),
    ],
)
def test_named_sections(first, second, mark, added):
    assert stanzas(f"{first}\n{CHORUS}\n\n{second}\n{OTHER}\n\n{mark}") == [CHORUS, OTHER, *added]


def test_a_count_that_opens_a_stanza():
    assert stanzas(f"(repeat 2x)\n{VERSE}\n\n{OTHER}") == [VERSE, VERSE, OTHER]
    assert stanzas(f"[Chorus x2]\n{CHORUS}") == [CHORUS, CHORUS]


def test_a_count_above_a_returning_stanza_is_for_that_stanza():
    assert stanzas(f"{CHORUS}\n\n{VERSE}\n(x2)\n{CHORUS}") == [CHORUS, VERSE, CHORUS, CHORUS]


def test_last_lines():
    last_two = VERSE.split("\n", 1)[1]
    assert stanzas(f"{VERSE}\nrepeat last two lines 3 times") == [
        f"{VERSE}\n{last_two}\n{last_two}"
    ]


@pytest.mark.parametrize(
    ("again", "expected"),
    [
        (f"[Chorus]\n{CHORUS}", CHORUS),
        (f"[Chorus]\n\n{CHORUS}", CHORUS),
        (f"[Repeat chorus]\n{CHORUS}", CHORUS),
        (f"[Chorus]\n{OTHER}", OTHER),
        (f"[Chorus x2]\n{CHORUS}\n{CHORUS}", f"{CHORUS}\n{CHORUS}"),
    ],
)
def test_text_that_is_written_out_is_not_added_again(again, expected):
    assert stanzas(f"[Chorus]\n{CHORUS}\n\n{VERSE}\n\n{again}") == [CHORUS, VERSE, expected]


def test_where_labels_stand_apart_a_reworded_chorus_is_no_reference():
    text = f"[Chorus]\n\n{CHORUS}\n\n[Verse]\n\n{VERSE}\n\n[Chorus]\n\n{OTHER}\n\n[Chorus]"
    assert stanzas(text) == [CHORUS, VERSE, OTHER, OTHER]


def test_a_chorus_whose_end_is_unknown_is_not_repeated():
    lines = "\n".join(f"Verse and chorus run together in line {number}" for number in range(20))
    assert stanzas(f"Chorus:\n{lines}\n(Chorus)") == [lines]


def test_labels_become_sections_and_changes_say_why():
    result = clean(f"[Verse 1]\n{VERSE}\nYou might also like[Chorus]\n{CHORUS}\n\n[Chorus]")
    assert result.sections == [("verse", 0, 3), ("chorus", 3, 5), ("chorus", 5, 7)]
    assert result.changes == [
        ("recommendation", "You might also like", ""),
        ("label", "[Verse 1]", ""),
        ("label", "[Chorus]", ""),
        ("repeated section", "[Chorus]", CHORUS),
    ]


def test_sections_follow_lines_that_a_later_pass_removes():
    result = clean(
        f"[Verse]\n{VERSE}\n(Kim:) http&#58;//example.org\n[?] F#m\n\n[Chorus]\n{CHORUS}"
    )
    assert result.sections == [("verse", 0, 3), ("chorus", 3, 5)]


@pytest.mark.parametrize(
    "text",
    [
        f"(CHORUS)\n{CHORUS}\n\n{VERSE}\n\n----- (CHORUS) -----\n\n"
        "Row (oh) (3x)\nRow home (2x)\n\nfade out\n\nWritten by: K. Marsh\nCopyright: K. Marsh",
        f"Time: 3:01\n\nChorus:\n{CHORUS}\n\n{VERSE}\n\n[repeat chorus]:\n\n(interlude)\n\n"
        "Row (oh) (x3)\nRow home (repeat twice)",
        f"intro\n\n{{chorus}}\n{CHORUS}\n\n{VERSE}\n\n~chorus (x1)~\n\n"
        "verse 6:\nRow (oh) (x3)\nRow home (x2)\n\noutro",
        "Paper Boat Lyrics\nTime: 3:01\n(instrumental)\n\n-----\nCHORUS:\nF#m\n  Row the paper boat"
        f"\nA\nKeep the  thing afloat\n-----\n\n\n\n{VERSE}\n\n[repeat CHORUS]\n\nRow (oh) (x3)\n"
        "[whispered]\nRow home (2x)\noutro\nhttp://example.org/boat\nCopyright: K. Marsh",
    ],
)
def test_the_thesis_figures_give_one_text(text):
    ending = "Row (oh)\nRow (oh)\nRow (oh)\nRow home\nRow home"
    assert stanzas(text) == [CHORUS, VERSE, CHORUS, ending]

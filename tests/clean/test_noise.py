"""Site noise and Wurzinger's annotations go; their sung look-alikes stay."""

import pytest

from etl.clean.cleaner import clean

RAIN, WIND = "Rain on tin", "Wind in wires"
BOTH = f"{RAIN}\n{WIND}"


def cleaned(text, title="Paper Boat"):
    return clean(text, artist="Ada Vale feat. Bo Finch", title=title)


@pytest.mark.parametrize(
    "text",
    [
        f"Paper Boat Lyrics\n{BOTH}12Embed",
        f"Paper Boat Lyrics{BOTH}1.2KEmbed",
        f"{BOTH}3EmbedShare URLCopyEmbedCopy",
        f"{RAIN}\nSee Ada Vale LiveGet tickets as low as $21You might also like\n{WIND}",
        f"{BOTH}See Ada Vale LiveGet tickets as low as $21You might also like7Embed",
        f"{RAIN}\nSee upcoming pop showsGet tickets for your favorite artists\n{WIND}",
        f"{RAIN}\nGet tickets as low as $21\n{WIND}",
        f"{BOTH}4URLCopyEmbedCopy",
        f"{BOTH}\n12\nEmbed",
        f"{BOTH}\n12\nEmbed\nCancel\nHow to Format Lyrics:\nSome advice",
        f"{RAIN}\nADVERTISEMENT\n{WIND}\n\nSource: LyricFind\nkim@example.org\nSomeLyrics.com",
        f"Ada Vale feat. Bo Finch Lyrics\n{BOTH}\nLyrics submitted by kim99\nCCLI Song # 123",
        f"[00:00.00] 作词 : Kim\n[00:01.00]{RAIN}\n[00:02.00]{WIND}",
        f"1\n00:00:01,000 --> 00:00:02,000\n{RAIN}\n\n2\n00:00:03,000 --> 00:00:04,000\n{WIND}",
        f"WEBVTT\n\n00:01.000 --> 00:02.000\n♪ {RAIN} ♪\n♪\n\n00:03.000 --> 00:04.000\n{WIND}",
        f"['{RAIN}', \"{WIND}\"]",
        f"{RAIN}_x000D_\n{WIND}",
        f'{RAIN}<br class="x">{WIND}',
        f"{RAIN}\nYou might also like{WIND}",
        f"8 ContributorsTranslationsDeutschPaper Boat Lyrics[Verse 1]\n{BOTH}",
        f"8 Contributors\nTranslations\nDeutsch\nPaper Boat Lyrics\n{BOTH}",
        f"Paper Boat Lyrics{BOTH}",
        f"1 ContributorPaper Boat Lyrics{BOTH}",
        f"3 ContributorsPaper Boat LyricsAbout a boat.\nIt sinks… Read More [Verse 1]\n{BOTH}",
        f"About a boat… Read More\n{BOTH}",
        f"Tekst piosenki:\n{BOTH}\nHistoria edycji tekstu",
        f"{BOTH}\nSubmit Corrections\nThanks to Kim for adding these lyrics.",
        f"<div>{RAIN}<script>var slot=1</script><br>{WIND}</div>",
        f"[ar:Ada Vale]\n[00:01.20]{RAIN}\n[00:04.00]Wind <00:04.50>in wires",
        "\ufeff\n\n  Rain\u2005on\u205ftin \r\nWind\u200b  in\twires\r\n\r\n",
        f"Rain on t\0in\n{WIND}\ud800",
        f"{RAIN}\\n{WIND}",
        "Rain on tin\nWind in wir\u0435s",
        f"-----\n{BOTH}\n~~~",
    ],
)
@pytest.mark.parametrize("title", ["Paper Boat", None])
def test_site_noise_goes(text, title):
    result = cleaned(text, title)
    assert (result.text, result.status) == (BOTH, "ok")


@pytest.mark.parametrize(
    "note",
    [
        *["[outro]", "~bridge~", "(Chorus A)", "<verse 2>", "{intro}", "*interlude*", "**solo**"],
        *["(pre-chorus)", "[end chorus]", "(end refrain)", "(solo)", "verse 6:", "outro"],
        *["(instrument)", "(instrumental break)", "(piano):", "[violin]", "[Guitar Solo]"],
        *["Ada Vale:", "Ada Vale -", "<Ada Vale>", "[Ada Vale:]", "(Bo Finch):", "Mel B:"],
        *["Transcribed from K. Marsh recordings", "Written by K. Marsh", "Sung by Ada Vale"],
        *["Spoken words by K. Marsh", "Words by K. Marsh", "Lyrics by: k. marsh", "Mixed by Kim"],
        *["Music by K. Marsh", "Copyright: K. Marsh", "Copyright 1999", "Producer: K. Marsh"],
        *["Vocals by Kim", "written by k. marsh", "© 1999 Marsh", "Time 3:10", "Time: 10:45"],
        *["K. Marsh Music, Inc.", "Marsh Publishing Inc.", "F#m", "A /A", "E7", "G D Em C"],
        *["Paper Boat Lyrics", "Lyrics to Paper Boat", "Ada Vale feat. Bo Finch - Paper Boat"],
        *["http://example.org/a", "from www.example.org", "*Radio announcer*", "[whispered]"],
        *["Produced by the Marshes", "Written by The Marshes", "Words and Music by Kim", "[Kim]"],
        *["Title: Paper Boat", "Marsh, all rights reserved", "(Alternate Chorus)", "[Middle 8]"],
        *["*dog barking*", "*sniffles*", "[Finch and crew]", "(Chorus: Kim) + (Girl)"],
        *["(laughing)", "(1/2 step higher)", "[?]", "[Produced by K. Marsh]"],
    ],
)
def test_annotations_go_from_either_end(note):
    for text in (f"{note}\n{BOTH}", f"{BOTH}\n\n{note}"):
        result = cleaned(text)
        assert result.text == BOTH
        assert note in [change.before for change in result.changes]


@pytest.mark.parametrize(
    "line",
    [
        *["Solo: {}", "End of solo {}", "End of bridge: {}", "Ada Vale - {}", "Bo Finch: {}"],
        *["[Ada Vale] {}", "(piano): {}", "{} *thunder*", "{} (*thunder*)", "{} (whispered)"],
        *["F#m {}", "{} Dsus4", "[Am]{}[G/B]", "{} [?]", "{} (1/2 step higher)"],
    ],
)
def test_annotations_go_from_a_sung_line(line):
    assert cleaned(f"{line.format(RAIN)}\n{WIND}").text == BOTH


@pytest.mark.parametrize("ending", ["\nfade to end", "\nmusic fade", "\n(fade out)", " (fade)"])
def test_fades_go(ending):
    assert cleaned(BOTH + ending).text == BOTH


@pytest.mark.parametrize(
    "line",
    [
        *["A", "Am", "A B C", "D-A-D", "Am I", "A rusty gate", "Turn off the A/C", "In my A7"],
        *["Bridge over the river", "Chorus of the crows", "The hook", "I refrain", "Hook, line"],
        *["You might also like the sea", "You might also like it, dear", "Paper Boat", "Ada Vale"],
        *["Words that I embed", "See me live", "I forgot the lyrics", "Read more"],
        *["Written by the rain", "Music by the river", "Copyright my heart", "Time 3 and four"],
        *["Repeat after me", "Repeat, repeat", "Fade", "Fade out", "Fade into the hedge", "Break"],
        *["Drop", "Solo", "Two times", "Twice", "Alone, solo (solo)", "Row (one more time)"],
        *[
            "(Oh, oh)",
            "(Row it home)",
            "And she said:",
            "Question: who rows?",
            "Hello, Mister Marsh:",
            "Listen:",
        ],
        *["My white X6", "Out in the 4x4", "Row the f***ing boat", "What the **** is that"],
        *["Dear John:", "Break: my heart", "Bass drop", "Song: a thing I never wrote"],
        *["Me - and you", "End of the line", "1, 2, 3, 4", "I <3 you", "Verse two, here I come"],
        *["(Here comes the chorus)", "(Chorus of angels)", "(Chapter and verse)", "(I refrain)"],
        *["Music by the Rhine", "MUSIC BY THE RIVER", "Written By The Rain", "Written by God"],
        *["Sung by Angels in the night", "sung by lonely sailors", "Music by 9, dancing by 10"],
        *["Producer Joe said turn it up", "Music is my life, Sorrow Inc", "#1 in 1999"],
        *["My heart is mine, all rights reserved", "Title: champion of the world"],
        *["I wrote Paper Boat Lyrics", "Thanks to my mother for these lyrics", "www.love"],
        *["Get tickets as low as $5 tonight", "Want to know... Read More books", "Tomorrow:"],
        *["Ladies and Gentlemen:", "Ada Vale - that's the name", "(Ada Vale!)", "Repeat: I row"],
        *["Hook: line and sinker", "Bridge - Burning Down", "One drop", "Drop 50", "Steel bridge"],
        *["End of break I go back", "(Repeat, repeat)", "Row (and repeat)", "(Once, twice)"],
        *["Row (1000 times)", "(1 more time)", "Rolling in my x5", "Multiply it 100x"],
        *["Keep on laughing (laughing)", "Take me (one step higher)", "(Electric)"],
        *["Slide in my Dm", "C# is the key", "A-----------h", "{play my guitar}"],
    ],
)
def test_look_alikes_stay(line):
    for text in (f"{line}\n{BOTH}", f"{RAIN}\n{line}\n{WIND}", f"{BOTH}\n{line}"):
        result = cleaned(text)
        assert (result.text, list(result.changes)) == (text, [])


def test_a_label_that_is_the_title_is_sung():
    assert cleaned(f"Hook\n{BOTH}", "Hook").text == f"Hook\n{BOTH}"
    assert cleaned(f"Hook\n{BOTH}").text == BOTH


def test_a_quoted_title_above_the_song_is_a_heading():
    assert cleaned(f'"Paper Boat"\n(feat. Bo Finch)\n\n{BOTH}').text == BOTH
    for sung in (f'"Row it home"\n\n{BOTH}', f'"Paper Boat"\n{BOTH}', f"Paper Boat\n\n{BOTH}"):
        assert cleaned(sung).text == sung


def test_a_credit_that_is_the_title_is_sung():
    text = f"Written by Kim Marsh\n{BOTH}"
    assert cleaned(text, "Written by Kim Marsh").text == text
    assert cleaned(text).text == BOTH


@pytest.mark.parametrize(
    ("lines", "stay"),
    [
        ("Tin Roof\nBo Finch\nLord of the Quay\nKim Marsh\nGulls\nLi Wen\n", False),
        ("Row\nOh\nSail\nOh\nSink\nOh\n", True),
        ("Row it home\nKeep it afloat\nGulls\nQuay\nRope\nSail\n", True),
    ],
)
def test_suggested_songs_go_and_six_sung_lines_stay(lines, stay):
    result = cleaned(f"{RAIN}\nYou might also like\n{lines}[Chorus]\n{WIND}")
    assert result.text == f"{RAIN}\n{lines * stay}\n{WIND}"


@pytest.mark.parametrize(
    ("line", "sung"),
    [
        ("[Row the boat]", "(Row the boat)"),
        ("*down to the water*", "(down to the water)"),
        ("Row on *down the river*", "Row on (down the river)"),
        ("[wind in wires]", "(wind in wires)"),
        ("I *really* mean it", "I really mean it"),
        ("*so* tired", "so tired"),
        ("*paper boats*", "(paper boats)"),
        ("*Hallelujah*", "(Hallelujah)"),
        ("Row the *paper* boat", "Row the paper boat"),
        ("*I whispered your name*", "(I whispered your name)"),
        ("*Bridge over the river*", "(Bridge over the river)"),
        ("*Gulls are crowding round the door*", "(Gulls are crowding round the door)"),
        ("[paper boats]", "(paper boats)"),
        ("[Hey!]", "(Hey!)"),
        ("[Come On]", "(Come On)"),
        ("[1, 2, 3, 4]", "(1, 2, 3, 4)"),
        ("Row [take it to the bridge]", "Row (take it to the bridge)"),
        ("[Play my guitar\nall night long]", "(Play my guitar\nall night long)"),
        ("Find me at www.example.org tonight", "Find me at tonight"),
        ("Row *sound of the sea*", "Row"),
        ("Row [crowd cheers in the background]", "Row"),
    ],
)
def test_backing_vocals_and_stressed_words_stay_and_noises_go(line, sung):
    assert cleaned(f"{RAIN}\n{line}\n{WIND}").text == f"{RAIN}\n{sung}\n{WIND}"


def test_plain_chords_go_only_from_a_chord_sheet():
    assert cleaned(f"F#m\n{RAIN}\nA\nA rusty gate\nAm\n{WIND}").text == (
        f"{RAIN}\nA rusty gate\n{WIND}"
    )


@pytest.mark.parametrize(
    "text",
    [
        f"B A D\n{RAIN}\nD E A D",
        f"{RAIN}\nMama:\n{WIND}",
        f"{RAIN}\nSecond verse\n{WIND}",
        "Monday: rain\nTuesday: snow\nMonday: sun\nTuesday: hail",
    ],
)
def test_look_alikes_that_their_neighbours_explain_stay(text):
    assert cleaned(text).text == text


def test_one_name_is_a_credit_only_apart_from_the_words():
    assert cleaned(f"{BOTH}\n\nWritten by Kim").text == BOTH


def test_a_sheet_with_rows_of_chords_keeps_the_letters_of_its_words():
    assert cleaned("F#m\nPlan B\nD A\nG string").text == "Plan B\nG string"


def test_a_bracket_that_closes_late_loses_no_words():
    assert cleaned(f"[Chorus\n{BOTH}]").text == BOTH


def test_a_repeat_after_a_name_is_followed():
    assert cleaned(f"{BOTH}\nAda Vale: (repeat)").text == f"{BOTH}\n\n{BOTH}"


def test_words_in_square_brackets_stay():
    text = "Row the [leaky?] boat [oh yeah]\n[I told you so]"
    assert cleaned(text).text == "Row the leaky boat (oh yeah)\n(I told you so)"


@pytest.mark.parametrize(
    "text",
    [
        *('It’s a "café"'.encode().decode(code) for code in ("cp1252", "latin-1", "mac-roman")),
        'It’s a \\"café\\"',
        "It&rsquo;s a &quot;cafe\u0301&quot;",
    ],
)
def test_encodings_are_repaired(text):
    assert cleaned(text).text == 'It’s a "café"'


def test_the_counter_leaves_a_sung_number():
    assert cleaned("Route 66\nRain\nRoute 6612Embed").text == "Route 66\nRain\nRoute 66"
    assert cleaned("Rain\nSince 198412Embed").text == "Rain\nSince 1984"


def test_a_line_with_several_stamps_is_sung_at_each():
    assert cleaned(f"[00:01.00][00:09.00]{RAIN}\n[00:05.00]{WIND}").text == f"{BOTH}\n{RAIN}"


def test_chordpro():
    text = "{title:Paper Boat}\n# in G\n{soc}\n[G]Rain on [D/F#]tin\n{eoc}\n\n"
    text += "Wi[C]nd in wires\n\n{chorus}"
    assert cleaned(text).text == f"{RAIN}\n\n{WIND}\n\n{RAIN}"

"""What lyric sites and subtitle formats put around the words."""

import re
from dataclasses import dataclass

from etl.clean.changes import Changes
from etl.clean.words import is_title_case, is_vocable, squashed, title_stem
from lyricsdb.songs.wording import words

_HEADING = re.compile(r"([^\n]{1,700}?) Lyrics(?![a-z]? |[,.!?]+(?:\s|$))")
_QUOTED_TITLE = re.compile(r'"([^\n]{1,200})"\n(?:\(feat\. [^\n]{1,200}\)\n)?\n')
_MENU = re.compile(r"\d{1,5} Contributors?|Translations(?=\S)")
_DESCRIPTION = re.compile(r".{0,1500}?(?:…|\.\.\.) ?Read More\b(?! [a-z])", re.S)
_SHORT_DESCRIPTION = re.compile(r"[^\n\[]{40,600}[.!”](?=\[(?:Intro|Verse|Chorus))")
_EMBED = re.compile(
    r"(\d{1,3}\.\dK|\d{1,3}K|\d{0,12})"
    r"(?:Embed(?:Share URL:?CopyEmbed:?Copy|Share Url:CopyEmbed:Copy)?|URLCopyEmbedCopy)\Z"
)
# In a page copied from a browser, the counter has its own line and the editor's help follows.
_COPIED_EMBED = re.compile(
    r"\n(?:\d{1,4}(?:\.\d)?K?\n)?Embed\n(?:Cancel\n)?How to Format Lyrics:.*", re.S
)
_SPACED_COUNTER = re.compile(r"\s\d{1,4}(?:\.\d)?K?\s\Z")
_YEAR = re.compile(r"(?<= )(?:19|20)\d\d")
_TICKETS = re.compile(
    r"(?:See (?:(?!See )[^\n]){1,100} Live\s?|^)Get tickets as low as [$£€][\d,]{1,7}+(?! [a-z])"
    r"|See upcoming [^\n]{1,30} shows\s?Get tickets for your favorite artists",
    re.M,
)
_SUGGESTION = "You might also like"
# Glued to its neighbours or alone on a line. A sung one has a space or a comma beside it.
_SUGGESTION_LINE = re.compile(rf"^{_SUGGESTION}(?:\n|\Z|(?![ ,?!]|ly\b|\.(?!\.)))", re.M)
_SUGGESTION_GLUED = re.compile(
    rf"(?<=\S){_SUGGESTION}(?! [a-z]|[)\"”,?!])\n?|(?<= ){_SUGGESTION}(?:\Z|(?= ?\[|[A-Z]))"
)
# A browser also copies the three songs that are suggested: a title and an artist each.
_SUGGESTED_SONGS = re.compile(rf"^{_SUGGESTION}\n((?:[^\n\[]{{1,100}}\n){{6}})(?=\[)", re.M)
_EXCERPT_FOOTER = re.compile(
    r"(?:^\.\.\.\s{1,3})?\*{0,9} ?This Lyrics is NOT for Commercial use ?\*{0,9}"
    r"(?:\s{0,2}\(\d{5,20}\))?",
    re.I | re.M,
)
_SITE_LINES = (
    r"tekst piosenki:?|historia edycji tekstu|poznaj historię zmian tego tekstu",
    r"dodaj (?:adnotacje|interpretację).{0,40}",
    r"(?:submit|add|edit|print|correct) (?:corrections?|lyrics|these lyrics)",
    r"thanks to (?!my |you ).{1,150} for "
    r"(?:adding|correcting|sending|submitting|these).{0,10} lyrics\.?",
    r"(?:\[ ?)?(?:more )?lyrics (?:(?:taken )?from|on|at|provided by|powered by|licensed)\b.{0,60}"
    r"(?:\.com|lyricfind|musixmatch).{0,60}",
    r"paroles de la chanson .{1,150} par .{1,100}",
    r'send ".{1,100}" ringtone to your cell.{0,10}',
    r"external links|report a problem|sponsored links|advertisement",
    r"lyrics (?:submitted|added|corrected) by \S{1,40}|source: ?(?:musixmatch|lyricfind)",
    r"ccli (?:song|licen[cs]e) ?(?:#|no\.?) ?\d{1,9}|\(\d{13}\)",
    r"[\w.+-]{1,60}@[\w-]{1,60}(?:\.[a-z]{2,6}){1,3}|[\w-]{0,30}lyric[\w-]{0,30}\.(?:com|net|org)",
)
_SITE_LINE = re.compile(rf"^(?:{'|'.join(_SITE_LINES)})$\n?", re.I | re.M)
_TIME_STAMP = re.compile(r"\[\d{1,3}:\d\d(?:[.:]\d{1,3})?\]|<\d{1,3}:\d\d[.:]\d{1,3}>")
# The timing of a subtitle in SRT or WebVTT, with the blank line that parts it from the last.
_SUBTITLE_CUE = re.compile(
    r"(?:\AWEBVTT[^\n]{0,80}\n\n|\A|(?<=\n)\n)(?:\d{1,5}\n)?[\d:]{4,8}[.,]\d{3} --> [^\n]{8,120}\n"
)
# Subtitles set sung words between notes. A line of notes alone goes later, as a separator.
_NOTE_SIGNS = re.compile(r"^[♩-♬🎵🎶]++(?= ?[^\s♩-♬🎵🎶])|(?<=[^\s♩-♬🎵🎶]) ?[♩-♬🎵🎶]++", re.M)
_STAMPED_LINE = re.compile(r"((?:\[\d{1,3}:\d\d(?:[.:]\d{1,3})?\] ?)++)(.*)")
_LRC_TAG = re.compile(
    r"^\[(?:ar|ti|al|au|by|re|ve|id|la|lr|offset|length|tool|#):[^\n]{0,200}\]$\n?", re.M
)


@dataclass
class Page:
    """What the removed parts said about the text."""

    heading: str | None = None
    is_excerpt: bool = False


def strip_page(text: str, title: str | None, page: Page, changes: Changes) -> str:
    text = _strip_heading(text, title, page, changes)
    quoted = _QUOTED_TITLE.match(text)
    if quoted and title and squashed(quoted[1]) == squashed(title_stem(title)):
        changes.record("page heading", quoted[0])
        text = text[quoted.end() :]
    if "Read More" in text and (description := _DESCRIPTION.match(text)):
        changes.record("page description", description[0])
        text = text[description.end() :].lstrip()
    if "How to Format Lyrics" in text:
        text = changes.replace("embed counter", _COPIED_EMBED, text)
    if text.endswith(("Embed", "Copy")):
        text = _strip_embed(text, page, changes)
    if "Get tickets" in text:
        text = changes.replace("ticket advert", _TICKETS, text, _SUGGESTION)
        text = text.replace(_SUGGESTION * 2, _SUGGESTION)
    if _SUGGESTION in text:
        text = _strip_suggested_songs(text, changes)
        text = changes.replace("recommendation", _SUGGESTION_LINE, text)
        text = changes.replace("recommendation", _SUGGESTION_GLUED, text, "\n")
    if "commercial use" in text.lower():
        whole = changes.replace("excerpt footer", _EXCERPT_FOOTER, text)
        page.is_excerpt |= whole != text
        text = whole
    text = changes.replace("page label", _SITE_LINE, text)
    if " --> " in text:
        text = changes.replace_all("time stamp", _SUBTITLE_CUE, text)
    if not text.isascii():
        text = changes.replace_all("separator", _NOTE_SIGNS, text, " ")
    if "[" in text:
        text = changes.replace("LRC tag", _LRC_TAG, text)
        text = changes.replace_all("time stamp", _TIME_STAMP, _in_time_order(text, changes))
    return text


def _strip_heading(text: str, title: str | None, page: Page, changes: Changes) -> str:
    match = _HEADING.match(text)
    has_menu = _MENU.match(text) is not None
    is_page = has_menu or _EMBED.search(text[-60:]) is not None
    if is_page and not match:
        # A page copied from a browser has its menu on lines of their own.
        match = re.match(r"(.{1,700}?) Lyrics", text, re.S if has_menu else 0)
    if not match:
        return text
    rest = text[match.end() :]
    if not (is_page or rest.startswith("[")):
        # A sung line may hold the word too, so it takes the title to tell.
        is_alone = rest[:1] in ("", "\n") or rest[0].isupper()
        if not (squashed(title) in squashed(match[1]) if title else is_alone):
            return text
        named = set(words(title or ""))
        if not is_title_case(" ".join(w for w in match[1].split() if squashed(w) not in named)):
            return text
    if is_page and page.heading is None:
        page.heading = match[1]
    changes.record("page heading", match[0])
    if has_menu and "Read More" not in rest and (description := _SHORT_DESCRIPTION.match(rest)):
        changes.record("page description", description[0])
        return rest[description.end() :].lstrip()
    return rest.lstrip()


def _strip_embed(text: str, page: Page, changes: Changes) -> str:
    match = _EMBED.search(text, max(0, len(text) - 60))
    if not match or (not match[1] and text[: match.start()].endswith(" ") and not page.heading):
        return text
    # The counter is glued on, so a last line that ends in a number is known by its earlier twin.
    cut = match.start()
    start = text.rfind("\n", 0, cut) + 1
    earlier = set(text[:start].split("\n"))
    ends = range(match.end(1), cut, -1)
    if year := _YEAR.match(text, cut):  # a counter never has four digits
        cut = year.end()
    cut = next((end for end in ends if text[start:end] in earlier), cut)
    if not match[1] and (counter := _SPACED_COUNTER.search(text, max(0, cut - 9), cut)):
        cut = counter.start()
    changes.record("embed counter", text[cut:])
    return text[:cut]


def _strip_suggested_songs(text: str, changes: Changes) -> str:
    def stripped(match: re.Match[str]) -> str:
        names = match[1].splitlines()
        if not is_title_case(match[1]) or len(set(names[::2])) < len(names[::2]):
            return match[0]
        if any(all(map(is_vocable, words(artist))) for artist in names[1::2]):
            return match[0]
        changes.record("recommendation", match[0])
        return ""

    return _SUGGESTED_SONGS.sub(stripped, text)


def _in_time_order(text: str, changes: Changes) -> str:
    """LRC writes a recurring line once, with a stamp for each time that it is sung."""
    if not re.search(r"\d\] ?\[\d{1,3}:\d\d", text):
        return text
    timed: list[tuple[list[int], str]] = []
    time: list[int] = []
    for line in text.split("\n"):
        match = _STAMPED_LINE.match(line)
        if not match or len(line) > 600:
            timed.append((time, line))
            continue
        stamps = _TIME_STAMP.findall(match[1])
        if len(stamps) > 1:
            changes.record("repeated line", line, "\n".join([match[2]] * len(stamps)))
        for stamp in stamps:
            time = [int(part) for part in re.findall(r"\d+", stamp)]
            timed.append((time, stamp + match[2]))
    return "\n".join(line for _, line in sorted(timed, key=lambda pair: pair[0]))

"""What lyric sites and subtitle formats put around the words."""

import re
from dataclasses import dataclass

from etl.clean.changes import Changes
from etl.clean.words import squashed

_HEADING = re.compile(r"([^\n]{1,700}?) Lyrics(?![a-z]? |[,.!?]+(?:\s|$))")
_MENU = re.compile(r"\d{1,5} Contributors?|Translations(?=\S)")
_DESCRIPTION = re.compile(r".{0,1500}?(?:…|\.\.\.) ?Read More\b", re.S)
_SHORT_DESCRIPTION = re.compile(r"[^\n\[]{40,600}[.!”](?=\[(?:Intro|Verse|Chorus))")
_EMBED = re.compile(r"(\d{1,3}\.\dK|\d{1,3}K|\d{0,12})Embed(?:Share URLCopyEmbedCopy)?\Z")
_TICKETS = re.compile(r"See (?:(?!See )[^\n]){1,100} Live\s?Get tickets as low as [$£€][\d,]{1,7}")
_SUGGESTION = "You might also like"
# Glued to its neighbours or alone on a line. A sung one has a space or a comma beside it.
_SUGGESTION_LINE = re.compile(rf"^{_SUGGESTION}(?:\n|\Z|(?![ ,?!]|ly\b|\.(?!\.)))", re.M)
_SUGGESTION_GLUED = re.compile(
    rf"(?<=\S){_SUGGESTION}(?! [a-z]|[)\"”,?!])\n?|(?<= ){_SUGGESTION}(?:\Z|(?=[\[A-Z]))"
)
_EXCERPT_FOOTER = re.compile(
    r"(?:^\.\.\.\s{1,3})?\*{0,9} ?This Lyrics is NOT for Commercial use ?\*{0,9}"
    r"(?:\s{0,2}\(\d{5,20}\))?",
    re.I | re.M,
)
_SITE_LINES = (
    r"tekst piosenki:?|historia edycji tekstu|poznaj historię zmian tego tekstu",
    r"dodaj (?:adnotacje|interpretację).{0,40}",
    r"(?:submit|add|edit|print|correct) (?:corrections?|lyrics|these lyrics)",
    r"thanks to .{1,150} for (?:adding|correcting|sending|submitting|these).{0,10} lyrics\.?",
    r"(?:\[ ?)?(?:more )?lyrics (?:from|on|at|provided by|powered by|licensed)\b.{0,60}"
    r"(?:\.com|lyricfind|musixmatch).{0,60}",
    r"paroles de la chanson .{1,150} par .{1,100}",
    r'send ".{1,100}" ringtone to your cell.{0,10}',
    r"external links|report a problem|sponsored links",
)
_SITE_LINE = re.compile(rf"^(?:{'|'.join(_SITE_LINES)})$\n?", re.I | re.M)
_TIME_STAMP = re.compile(r"\[\d{1,3}:\d\d(?:[.:]\d{1,3})?\]|<\d{1,3}:\d\d[.:]\d{1,3}>")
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
    if "Read More" in text and (description := _DESCRIPTION.match(text)):
        changes.record("page description", description[0])
        text = text[description.end() :].lstrip()
    if text.endswith(("Embed", "EmbedCopy")):
        text = _strip_embed(text, page, changes)
    if "Get tickets" in text:
        text = changes.replace("ticket advert", _TICKETS, text, _SUGGESTION)
        text = text.replace(_SUGGESTION * 2, _SUGGESTION)
    if _SUGGESTION in text:
        text = changes.replace("recommendation", _SUGGESTION_LINE, text)
        text = changes.replace("recommendation", _SUGGESTION_GLUED, text, "\n")
    if "commercial use" in text.lower():
        whole = changes.replace("excerpt footer", _EXCERPT_FOOTER, text)
        page.is_excerpt |= whole != text
        text = whole
    text = changes.replace("page label", _SITE_LINE, text)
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
    cut = next((end for end in ends if text[start:end] in earlier), cut)
    changes.record("embed counter", text[cut:])
    return text[:cut]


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

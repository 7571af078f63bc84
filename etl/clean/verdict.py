"""Whether a cleaned text is a song's lyrics."""

import re

from etl.clean.changes import Changes
from etl.clean.sites import Page
from etl.clean.words import squashed, title_stem
from lyricsdb.songs.wording import words

Verdict = tuple[str, str]

_PLACEHOLDER = re.compile(
    r"""we\ (?:do\ not|dont|currently\ do\ not|still\ dont)\ have\ (?:the\ |any\ )?lyrics
      (?:$|\ (?:for|to|of|yet|available|at)\b)
    |lyrics\ (?:for\ this\ song\ )?(?:have|has|are|is)\ (?:yet\ to\ be|not\ (?:yet\ )?(?:been\ )?)
      \ ?(?:released|transcribed|available|added|found|submitted)
    |^(?:sorry\ )?(?:no\ lyrics(?:\ (?:found|available|yet|here|for\ this\ \w+)){0,3}$
      |lyrics\ (?:not\ (?:found|available)|unavailable|coming\ soon|will\ be\ available))
    |not\ (?:licensed|authori[sz]ed|in\ a\ position)\ to\ (?:display|show)\ (?:\w+\ ){0,3}lyrics
    |(?:be\ the\ first|click\ here)\ to\ (?:add|submit)\ (?:the\ |these\ )?lyrics
    |check\ back\ once\ the\ song\ has\ been
    |^(?:these\ words|(?:the\ |these\ )?lyrics)\ are\ not\ (?:in\ sync|synced)
    |^(?:n\ ?a|nan|null|none|tba|tbd|unknown|unreleased|not\ found|not\ available|coming\ soon
      |error|404(?:\ not\ found)?|page\ not\ found|lyrics)$""",
    re.X,
)
_PLACEHOLDER_WORDS = 80
_INSTRUMENTAL = re.compile(
    r"(?:this (?:song|track) is (?:an )?|its an |purely )?instrumental"
    r"(?: (?:song|track|version|only|no lyrics|let the music play))?"
    r"|this (?:song|track) has no lyrics|纯音乐 请欣赏"
)
_CUT_SHORT = re.compile(
    r"not licensed to display the full lyrics|lyrics from (?:the |a )?snippet", re.I
)
_NUMBERED = re.compile(r"#?\d{1,3}[.)] ?[^\d\s]")
_ENTRY = re.compile(
    r"\S ?[-–—] [\"“]?[^\sa-z]|\b(?:feat|ft)\. |\((?:19|20)\d\d\)|\b(?!24/7)\d\d?/\d\d?\b"
)
_TRANSLATION = re.compile(r"\((?:english translation|romani[sz]ed)\)", re.I)
_DOCUMENT = re.compile(
    r"\b(?:track ?list|discography|release calendar|album art|set ?list|liner notes|playlist)\b",
    re.I,
)
_LIST_SHARE = 0.6
_LONG_LIST = 12
_SMALL_WORDS = frozenset("a an and at by for from in of on or the to with feat. ft. x".split())
_PARAGRAPH_CHARACTERS = 300
_PROSE_WORDS = 600
_FRESH_PHRASE_SHARE = 0.9
_MOST_WORDS = 4000
_SAME_TITLE = 70
_LONGEST_TITLE = 300


def judge(text: str, title: str | None, page: Page, changes: Changes) -> Verdict | None:
    """The status and its reason, if the text cannot be used in any language."""
    tokens = text.split()
    if len(tokens) <= _PLACEHOLDER_WORDS and (verdict := _wordless(text, title, changes)):
        return verdict
    if page.is_excerpt or _CUT_SHORT.search(text[-400:]) or _is_snippet(changes):
        return "excerpt", "the site gives only a part"
    lines = [line for line in text.split("\n") if line]
    if _is_list(lines, _LIST_SHARE):
        return "not_lyrics", "a list of tracks"
    if len(tokens) > _MOST_WORDS and len(set(map(str.lower, tokens))) > _MOST_WORDS / 3:
        return "not_lyrics", "as long as a book chapter"
    paragraphs = [line for line in lines if len(line) > _PARAGRAPH_CHARACTERS and ". " in line]
    is_prose = len(paragraphs) > 2 and sum(map(len, paragraphs)) > 0.6 * len(text)
    if is_prose and len(tokens) > _PROSE_WORDS and not _has_refrain(tokens):
        return "not_lyrics", "prose"
    if page.heading and (reason := _wrong_page(page.heading, title, text)):
        return "not_lyrics", reason
    return None


def _wordless(text: str, title: str | None, changes: Changes) -> Verdict | None:
    plain = " ".join(words(text))
    if not plain:
        if any("instrumental" in change.before.lower() for change in changes):
            return "instrumental", "the text says so"
        return "no_lyrics", "nothing is left after cleaning" if changes else "the text is empty"
    is_note = text[0] == "(" and text[-1] == ")" and "\n" not in text
    if _INSTRUMENTAL.fullmatch(plain) or (is_note and plain.endswith("instrumental")):
        return "instrumental", "the text says so"
    if _PLACEHOLDER.search(plain) and not (title and squashed(title) == squashed(text)):
        if "full lyrics" in plain and "\n\n" in text:
            return "excerpt", "the site gives only a part"
        return "no_lyrics", "a placeholder"
    return None


def _has_refrain(tokens: list[str]) -> bool:
    phrases = set(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))
    return len(phrases) < _FRESH_PHRASE_SHARE * len(tokens)


def _is_snippet(changes: Changes) -> bool:
    return any(_CUT_SHORT.search(change.before) for change in changes[:5])


def _is_list(lines: list[str], share: float) -> bool:
    lines = list(dict.fromkeys(lines))
    for find, fewest in ((_NUMBERED.match, 2), (_ENTRY.search, 5)):
        entries = list(filter(find, lines))
        # Verses are numbered and lines have dashes too, so a short list must be of titles.
        if len(entries) >= max(fewest, share * len(lines)) and (
            len(entries) >= _LONG_LIST or 2 * sum(map(_is_title, entries)) >= len(entries)
        ):
            return True
    return False


def _is_title(entry: str) -> bool:
    has_capitals = all(word in _SMALL_WORDS or not word[0].islower() for word in entry.split())
    return has_capitals or entry.endswith(('"', "”"))


def _wrong_page(heading: str, title: str | None, text: str) -> str | None:
    """A search that misses returns some other page, whose heading gives it away."""
    from rapidfuzz import fuzz

    asked = (title or "")[:_LONGEST_TITLE]
    if _DOCUMENT.search(heading) and not _DOCUMENT.search(asked):
        return "a page about music"
    if _TRANSLATION.search(heading) and not _TRANSLATION.search(asked):
        return "a translation or transliteration"
    name = squashed(title_stem(asked))
    given = squashed(heading)
    if not name or not name.isascii() or not given:
        return None
    if fuzz.partial_ratio(name, given) >= _SAME_TITLE or given in squashed(asked):
        return None
    # A song may go by two names, but then it sings the other, and is nothing like a list.
    is_sung = squashed(text).count(name) > 1 and not _is_list(text.split("\n"), _LIST_SHARE / 4)
    return None if is_sung else "the page of another title"

"""Who wrote, made or owns a song: step 4 (c) of Wurzinger 4.3.2.

He removes any line with "written by" or "music by". Songs have those words too, so here the rest
of the line has to be a name.
"""

import re

from etl.clean.language import COMMON_ENGLISH
from etl.clean.names import Names
from etl.clean.remarks import is_personal, is_spoken_to_someone
from etl.clean.words import NAME_JOINER
from lyricsdb.songs.wording import words

# Songs say "written by the rain", but hardly "transcribed by" anything.
_SUNG_JOBS = "written|sung|words|music|performed|recorded|directed|mastered"
_JOBS = (
    rf"(?:spoken\ words|{_SUNG_JOBS}|lyrics?|mixed|vocals|produced|composed|arranged"
    r"|transcribed|published|submitted|typed|translated)"
)
_CREDIT = re.compile(
    rf"""[^\w©℗]{{0,4}}(?:
        (?P<job>(?:(?:original|all|lead|backing|as|song)\ )?{_JOBS}
        (?:(?:,|\ and|\ &|\ ?/)\ ?{_JOBS}){{0,3}})\ (?:by|(?<=transcribed\ )from)\b(?P<who>.*)
        |(?:copyright|producers?\b)(?P<whose>.+)
        |[©℗].*|.*\ ©\ .*|\(c\)\ ?\d{{4}}.*|(?P<owner>.*)all\ rights\ reserved\W*
        |(?:(?:song)?writers?|composers?|lyricist|publishers?|composição|autor)
        (?:\(s\)|/s)?\ ?:\ .+
        |(?:artist|album|title|song|track|lyrics|source)(?:\(s\)|/s)?\ ?:\ (?P<field>.+)
        |(?:作词|作詞|作曲|编曲|編曲|制作人)\ ?[:：].+
        |(?:(?:total|running)\ )?time\ ?:?\ ?\d\d?:\d\d\W*
        |\#\d{{1,3}}\ (?:(?:hit\ )?for\ .*\ in\ (?:19|20)\d\d|.*\d\d\ hot\ 100)
        |capo:?\ (?:on\ )?\d.{{0,12}}
    )$""",
    re.I | re.X,
)
_PUBLISHER = re.compile(
    r"\b(?:Music|Publishing)\b.{0,60}\b(?:Inc|Ltd|LLC)\b|\bInc\..{0,60}\b(?:Music|Publishing)\b",
    re.I,
)
_MARKED = re.compile(r" ?(?:[:©]|\([cC]\))")
_INITIAL = re.compile(r"(?<![\w'’])[a-z]\. ?[a-z]", re.I)
# The lower-case words that a list of names may hold.
_AMONG_NAMES = re.compile(
    rf"(?:co-)?{_JOBS}|by|of|for|from|the|additional|production|recordings?|d[aeiu]|v[ao]n|der|l[ae]"
)


def is_credit(line: str, names: Names, *, is_set_apart: bool) -> bool:
    """`is_set_apart` is for a line that touches no sung one."""
    if _PUBLISHER.search(line):
        return not is_spoken_to_someone(line)
    match = _CREDIT.match(line)
    if not match:
        return False
    if field := match["field"]:
        is_known = names.is_artist(field) or names.is_in_title(field)
        return is_known or (not field[0].islower() and not is_spoken_to_someone(field))
    rest = match["who"] if match["who"] is not None else match["whose"]
    if rest is None:
        return not is_spoken_to_someone(match["owner"] or "")
    if line[0] == "[" or _MARKED.match(rest) or names.is_artist(rest):
        return True
    found = words(rest)
    is_sung_job = re.fullmatch(_SUNG_JOBS, match["job"] or "", re.I) is not None
    if not found:
        return is_set_apart or not is_sung_job
    if is_personal(found[:3]) or is_spoken_to_someone(rest):
        return False
    if _INITIAL.search(rest):
        return True
    if found[0] in ("the", "a", "an") and is_sung_job and " by The " not in line:
        return False  # "Music by the Rhine"
    if line.islower() or line.isupper():
        is_name = len(found) > 1 and COMMON_ENGLISH.isdisjoint(found)
        return is_name and (is_set_apart or not is_sung_job)
    parts = NAME_JOINER.sub(" ", rest).split()
    if any(part[0].islower() and not _AMONG_NAMES.fullmatch(part) for part in parts):
        return False
    # "Written by God", "Music by 9"
    return is_set_apart or not is_sung_job or (len(found) > 1 and not found[0].isdigit())

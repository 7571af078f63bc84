"""Whitespace, mismatched encodings and markup: steps 1 and 2 of Wurzinger 4.3.2."""

import html
import re
import unicodedata

from etl.clean.changes import Changes

_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Every mojibake sequence has one of these, so other lines can skip the costly repair.
_SUSPECT = re.compile("[\x80-\x9f]|[^\x00-\x7f]{2}|[ÃÂ] ")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#[xX][0-9a-fA-F]{1,5});")
_ESCAPED_QUOTE = re.compile(r"""\\{1,8}(?=['"])""")
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n")
# Excel writes a carriage return like this.
_ESCAPED_RETURN = re.compile(r"_x000D_\n?")
# A data frame saves a list of lines as its Python or JSON source.
_ITEM = re.compile(r"""'((?:[^'\\\n]|\\.)*+)'|"((?:[^"\\\n]|\\.)*+)\"""")
_LIST = re.compile(rf"\[(?:(?:{_ITEM.pattern}), ?)++(?:{_ITEM.pattern})\]")
_SCRIPT = re.compile(r"<(script|style)\b[^<>]{0,300}>[^<]*(?:<(?!/?\1)[^<]*)*+</\1>", re.I)
_BREAK_TAG = re.compile(r"(?:<br(?: [^<>\n]{0,80}|/)?>|</(?:p|div)>)\n?", re.I)
_PARAGRAPH_TAG = re.compile(r"<p>", re.I)
_TAG = re.compile(
    r"</?(?:a|b|i|u|p|em|strong|span|div|font|center|pre|html|body)(?: [\w-]{1,30}=[^<>]{0,300})?>"
    r"|<!--[^<>]{0,500}-->"
)
# Genius marks its texts by putting Cyrillic letters into Latin words.
_DISGUISED = re.compile("(?<=[A-Za-z'])[еаосі]|[еаосі](?=[A-Za-z])")
_LATIN = dict(zip("еаосі", "eaoci", strict=True))
# Normalising a pile of combining marks takes quadratic time, and no script needs thirty.
_MARK = r"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f])"
_PILED_MARKS = re.compile(rf"{_MARK}{{30,}}+")
_BLANK_LINES = re.compile(r"\n{3,}")


def repair(text: str, changes: Changes) -> str:
    """The characters that the writer meant, with plain spaces and line breaks."""
    text = _LINE_BREAK.sub("\n", text)
    if _LIST.fullmatch(text.strip()):
        lines = "\n".join(single or double for single, double in _ITEM.findall(text))
        changes.record("escape", text, lines)
        text = lines
    if "_x000D_" in text:
        text = changes.replace_all("escape", _ESCAPED_RETURN, text, "\n")
    if "\\" in text:
        if "\n" not in text.strip():
            text = changes.replace_all("escape", _ESCAPED_BREAK, text, "\n")
        text = changes.replace_all("escape", _ESCAPED_QUOTE, text)
    if not text.isascii():
        text = _repair_encoding(text, changes)
    if "<" in text:
        text = changes.replace("markup", _SCRIPT, text)
        text = changes.replace_all("markup", _BREAK_TAG, text, "\n")
        text = changes.replace_all("markup", _PARAGRAPH_TAG, text, "\n")
        text = changes.replace_all("markup", _TAG, text)
    if entities := [found for found in _ENTITY.findall(text) if html.unescape(found) != found]:
        changes.record("markup", " ".join(entities), html.unescape(" ".join(entities)))
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    if invisible := _INVISIBLE.findall(text):
        changes.record("invisible character", _code_points(invisible))
        text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", changes.replace("encoding", _PILED_MARKS, text))
    return tidy(text)


def tidy(text: str) -> str:
    if "  " in text or " \n" in text or "\n " in text or not text.replace("\n", "").isprintable():
        text = "\n".join([" ".join(line.split()) for line in text.split("\n")])
    return (_BLANK_LINES.sub("\n\n", text) if "\n\n\n" in text else text).strip()


def _code_points(characters: list[str]) -> str:
    return " ".join(f"U+{ord(character):04X}" for character in dict.fromkeys(characters))


def _repair_encoding(text: str, changes: Changes) -> str:
    if surrogates := _SURROGATE.findall(text):
        changes.record("encoding", _code_points(surrogates))
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if _SUSPECT.search(text):
        text = "\n".join(_repair_line(line, changes) for line in text.split("\n"))
    if disguised := _DISGUISED.findall(text):
        changes.record(
            "encoding", _code_points(disguised), " ".join(map(_LATIN.__getitem__, disguised))
        )
        text = _DISGUISED.sub(lambda match: _LATIN[match[0]], text)
    return text


def _repair_line(line: str, changes: Changes) -> str:
    if not _SUSPECT.search(line):
        return line
    import ftfy

    fixed = ftfy.fix_encoding(line)
    if fixed != line:
        changes.record("encoding", _INVISIBLE.sub("\ufffd", line), _INVISIBLE.sub("", fixed))
    return fixed

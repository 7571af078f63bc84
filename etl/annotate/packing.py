"""An annotation as compact arrays: a table of strings, and a column of numbers for each field."""

import itertools
import zlib

import numpy as np
import orjson

from etl.annotate.lyric import Line, Lyric, Name, distinct_lines

_NUMBERS = ("starts", "ends", "heads")
_STRINGS = ("norms", "lemmas", "tags", "pos", "deps")


def pack(lyric: Lyric) -> bytes:
    lines = list(lyric.line_counts)
    numbers = [item for name in _NUMBERS for line in lines for item in getattr(line, name)]
    strings = [item for name in _STRINGS for line in lines for item in getattr(line, name)]
    codes = dict(zip(dict.fromkeys(strings), itertools.count()))
    numbers += map(codes.__getitem__, strings)
    outline = [(len(line.starts), [*map(tuple, line.names)]) for line in lines]
    header = orjson.dumps([list(codes), outline])
    # Stored texts are shorter than 65,536 characters, and NumPy refuses a number that is not.
    return zlib.compress(header + b"\n" + np.array(numbers, "<u2").tobytes(), 1)


def unpack(text: str, packed: bytes) -> Lyric:
    header, _, body = zlib.decompress(packed).partition(b"\n")
    strings, outline = orjson.loads(header)
    columns = np.frombuffer(body, "<u2").reshape(len(_NUMBERS) + len(_STRINGS), -1)
    fields = dict(zip(_NUMBERS, columns[: len(_NUMBERS)].tolist(), strict=True))
    fields |= zip(
        _STRINGS, np.array(strings, object)[columns[len(_NUMBERS) :]].tolist(), strict=True
    )
    lines = {}
    end = 0
    for line, (count, names) in zip(distinct_lines(text), outline, strict=True):
        start, end = end, end + count
        own = {field: column[start:end] for field, column in fields.items()}
        lines[line] = Line(line, **own, names=[Name(*name) for name in names])
    return Lyric(text, lines)

"""A song in the terminal. Letters and tags carry most of the meaning where colour cannot."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from lyricsdb.process.terminal import clipped, counted, out, printable
from versebase.explain import layout
from versebase.explain.explanation import Explanation, Value, layers_of
from versebase.explain.layout import Line, Mark
from versebase.tables import brief
from versebase.tables.terminal import print_table

# The terminal's own colours, which suit its background.
_COLOURS = ("blue", "yellow", "green", "magenta", "red", "cyan", "bright_magenta", "bright_blue")
_EFFECTS = {
    "rhymes": "underline",
    "chains": "italic",
    "end_rhymes": "reverse",
    "connectives": "bold",
    "segments": "",
    "blocks": "",
}
_KEYS = {
    "end_rhymes": "A, B",
    "rhymes": "underlined",
    "connectives": "‹sense›",
    "chains": "₁, ₂",
    "segments": "§",
    "blocks": "┃",
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_CHANGES = 20
_LONGEST_QUOTE = 60


def _line(line: Line) -> Text:
    def margin(mark: Mark | None, text: str) -> Text:
        return Text(text, _COLOURS[mark.colour]) if mark else Text(" " * len(text))

    rhyme = line.mark("end_rhymes")
    text = Text.assemble(
        (f"{line.number:3} ", "dim"),
        margin(line.mark("blocks"), "┃"),
        margin(rhyme, f" {rhyme.tag if rhyme else '':2} "),
    )
    for piece in line.pieces:
        for mark in piece.opening:
            if mark.layer == "segments":
                text.append(f"{mark.tag} ", f"bold {_COLOURS[mark.colour]}")
        styles = (
            f"{effect} {_COLOURS[mark.colour]}"
            for mark in piece.marks
            if (effect := _EFFECTS.get(mark.layer, "underline"))
        )
        text.append(piece.text, " ".join(styles))
        separator = ""  # or chains 1 and 2, ending together, would read as 12
        for mark in piece.closing:
            if mark.layer == "connectives":
                text.append(f"‹{mark.tag}›", "dim")
            elif mark.layer == "chains":
                text.append(separator + mark.tag.translate(_SUBSCRIPTS), _COLOURS[mark.colour])
                separator = ","
            elif mark.layer not in layout.STYLES:
                text.append(f"«{mark.tag}»", "dim")
    for mark in line.pieces[0].opening:
        if mark.layer == "blocks":
            text.append(f"   ({mark.tag})", "dim")
    return text


def _print_lyrics(song: Explanation, layers: Sequence[str]) -> None:
    marks = layout.marks_of(song.evidence)
    lines = layout.lay_out(song.text, [mark for mark in marks if mark.layer in layers])
    shown = Text("\n").join(_line(line) if line.number else Text() for line in lines)
    out.print(Text.assemble("\n", shown, "\n"), soft_wrap=True)
    if song.problem:
        return
    counts = layout.group_counts(marks)
    for kind, layer in layers_of([song]).items():
        key = _KEYS.get(kind, "«label»") if kind in layers else f"see --layer {kind}"
        legend = f"{layer.heading}: {counted(counts[kind], layer.unit)} ({key})"
        out.print(printable(legend), style="dim")
    out.print()


def _print_values(title: str, named: Mapping[str, Value], song: Explanation) -> None:
    headers = ["Feature", "Value", *(["Median", "Percentile"] if song.compared_with else [])]
    rows = [
        [
            heading,
            *(None if number is None else brief(number) for number in (value.value, value.median)),
            None if value.percentile is None else round(value.percentile),
        ][: len(headers)]
        for heading, value in named.items()
    ]
    if rows:
        print_table(headers, rows, title=title)


def _quoted(text: str) -> str:
    return clipped(text.replace("\n", " / "), _LONGEST_QUOTE)


def _part(shown: int, total: int) -> str:
    return f": {shown} of {total:,}" if shown < total else ""


def print_song(song: Explanation, layers: Sequence[str]) -> None:
    out.print(printable(song.title), style="bold", soft_wrap=True)
    if facts := " · ".join(filter(None, [song.artist, *song.facts])):
        out.print(printable(facts), soft_wrap=True)
    for warning in song.warnings:
        out.print(printable(warning), style="yellow", soft_wrap=True)
    if song.text:
        _print_lyrics(song, layers)
    title = f"Among {song.compared_with}" if song.compared_with else "Features"
    _print_values(title, song.measures, song)
    _print_values("Its extremes (every song has some)", song.unusual, song)
    if song.versions:
        print_table(
            ["Source", "Version", "Words", "Similarity"],
            [[*row, None if share is None else f"{share:.2f}"] for *row, share in song.versions],
            title="Versions" + _part(len(song.versions), song.version_count),
        )
    if song.changes:
        changes = song.changes[:_MOST_CHANGES]
        print_table(
            ["Rule", "Before", "After"],
            [[rule, _quoted(before), _quoted(after)] for rule, before, after in changes],
            title="What cleaning changed" + _part(len(changes), len(song.changes)),
        )
    elif song.changes is not None:
        out.print("Cleaning changed nothing.")

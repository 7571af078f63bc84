"""How well and how fast lyrics are cleaned: `python -m benchmarks.cleaning DATA_FOLDER`."""

import re
import time
from collections import Counter
from pathlib import Path

import click

from benchmarks.corpus import real_songs
from etl.clean import limits
from etl.clean.cleaner import Cleaned, clean

CORPORA = ("genres", "charts", "playlist_songs", "versions", "suspect")

# Written apart from the cleaner's rules and wider than they are, so that it can find their misses.
NOISE = re.compile(
    r"[\[\]]|Embed|\bLyrics$|You might also like|tickets as low|Contributors?\b|Read More"
    r"|https?:|www\.|&\w+;|</?\w+>|â€|Ã[^\w\s]|[\u2005\u205f\u200b]|Commercial use"
    r"|(?i:[(\s](?:x ?\d+|\d+ ?x)\)?$|^\W*(?:produced|written) by"
    r"|^\W*(?:repeat )?(?:(?:pre-)?chorus|verse|hook|bridge|intro|outro|instrumental)[\W\d]*$)",
    re.M,
)

# Each is repeated up to the limit. They aim at the patterns and at the expansion of repeats.
HOSTILE = (
    "a", "rain on tin ", "rain on tin\n", "(", "[", "*", "<", "{", "~", "-", "1", "A ", "A\n",
    "\\", "(a", "* a", "[a\n", "(*a*) ", "([a])", "See ", "See a LiveGet tickets ", " Lyrics",
    "You might also like", "chorus ", "a (x99999)\n", "[Chorus x9]\na\n\n[Chorus]\n\n", "(x9)\na\n",
    "(repeat last 99999 lines)\na\n", "[00:01]", "[00:01]" * 40 + "a" * 200 + "\n",
    "<script>", "&amp;",
    "Ã©", "Ã", "\u0301\u0316", "Kim: ", "Kim: a\n", "F#m a ", "ha", "Music ", "www.", "é ",
    "written by ", "[Verse: a]", "lyrics from ", "a.", "\0", "\ud800",
    "♪", "a ♪", "['a', ", "00:01.000 --> ", "a@a.", "You might also like\nA\n", "<br ",
    "*rain on tin roofs tonight* ", "[a b c d e]\n", "a (laughs) ", "Music by Kim\n\n",
)  # fmt: skip


def _clean_all(songs: list[dict[str, str]]) -> list[Cleaned]:
    return [clean(song["lyrics"], artist=song["artist"], title=song["title"]) for song in songs]


def measure_corpus(path: Path) -> None:
    songs = real_songs(path, 10**6)
    start = time.process_time()
    results = _clean_all(songs)
    milliseconds = 1000 * (time.process_time() - start) / len(songs)
    usable = [result.text for result in results if result.status == "ok"]
    noisy = sum(NOISE.search(text) is not None for text in usable)
    again = _clean_all([song | {"lyrics": r.text} for song, r in zip(songs, results, strict=True)])
    unsettled = sum(first.text != second.text for first, second in zip(results, again, strict=True))
    click.echo(
        f"{path.name}: {milliseconds:.2f} CPU-ms a text; {noisy} of {len(usable)} usable texts "
        f"({noisy / len(usable):.2%}) match the noise pattern; {unsettled} change if cleaned again"
    )
    click.echo(f"  {dict(Counter(result.status for result in results).most_common())}")


def _seconds(unit: str, length: int) -> float:
    text = (unit * length)[:length]
    start = time.process_time()
    clean(text, artist="Ada Vale", title="Paper Boat")
    return time.process_time() - start


def measure_hostile() -> None:
    lengths = (limits.RAW_CHARACTERS // 10, limits.RAW_CHARACTERS)
    for unit in HOSTILE:
        _seconds(unit, 500)  # loads what the first use loads
    timed = [([_seconds(unit, length) for length in lengths], unit) for unit in HOSTILE]
    click.echo(f"Slowest of {len(timed)} hostile texts, CPU-seconds at {lengths} characters:")
    for (short, long), unit in sorted(timed, key=lambda pair: -pair[0][1])[:8]:
        click.echo(f"  {unit[:30]!a:40} {short:.3f} {long:.3f}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--changes", type=int, help="Print the changes to this many random songs instead.")
def main(folder: Path, changes: int | None) -> None:
    if changes:
        songs = real_songs(folder / "genres.csv.gz", changes, seed=1)
        for song, result in zip(songs, _clean_all(songs), strict=True):
            click.echo(f"{song['title']} ({result.status})")
            for change in dict.fromkeys(result.changes):
                click.echo(f"  {change.rule}: {change.before!r} -> {change.after!r}")
        return
    for name in CORPORA:
        measure_corpus(folder / f"{name}.csv.gz")
    measure_hostile()


if __name__ == "__main__":
    main()

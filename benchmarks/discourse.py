"""Accuracy and speed of the discourse families: `python -m benchmarks.discourse DATA_FOLDER`."""

import gc
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click
from nltk.tokenize import TextTilingTokenizer
from scorch import scores

from benchmarks.corpus import real_songs
from etl.annotate.annotator import annotate
from etl.annotate.lyric import Lyric
from etl.clean.cleaner import clean
from etl.features.discourse import (
    coreference,
    entity_density,
    entity_grid,
    relations,
    segments,
    tiling,
)
from etl.features.discourse.connectives import listed_phrases
from etl.features.discourse.inventory import CLASS_OF
from etl.features.discourse.senses import sense_type
from etl.features.discourse.sentences import Sentences
from etl.features.wording.word_lists import stop_words
from gold.discourse import Document, Offsets, read_gold

_SONGS = 200


def _has_class(gold_senses: Sequence[str], name: str) -> bool:
    return any(sense.startswith(name) for sense in gold_senses)


def detection(documents: Sequence[Document]) -> dict[str, float]:
    """Spans must match exactly, so a two-part connective such as "if ... then" is an error."""
    hits = found = wanted = right_classes = 0
    for document in documents:
        gold = dict(document.connectives)
        spans = relations.compute(document.lyric).evidence["connectives"]
        for start, end, _, label in spans:
            if (gold_senses := gold.get(((start, end),))) is not None:
                hits += 1
                right_classes += _has_class(gold_senses, label.partition(".")[0])
        found += len(spans)
        wanted += len(gold)
    return {
        "precision": hits / found,
        "recall": hits / wanted,
        "F1": 2 * hits / (found + wanted),
        "class of hits": right_classes / hits,
    }


def sense_guesses(document: Document) -> Iterator[tuple[str | None, tuple[str, ...]]]:
    """Our type for each gold connective that has a PDTB-2 sense, beside its gold senses."""
    lyric = document.lyric
    guesses: dict[int, str] = {}
    for line, offset in zip(lyric.lines, lyric.offsets, strict=True):
        syntax = lyric.shared(Sentences).syntax[line]
        for found in listed_phrases(line):
            within = range(offset + line.starts[found.start], offset + line.ends[found.end - 1])
            guesses.update(dict.fromkeys(within, sense_type(syntax, found)))
    for connective in document.connectives:
        if connective.senses:
            places = (place for part in connective.parts for place in range(*part))
            yield next(filter(None, map(guesses.get, places)), None), connective.senses


def senses(documents: Sequence[Document]) -> dict[str, float]:
    """A gold connective that is not in our inventory is wrong. Either of two senses is right."""
    pairs = [pair for document in documents for pair in sense_guesses(document)]
    return {
        "class": fmean(bool(kind and _has_class(gold, CLASS_OF[kind])) for kind, gold in pairs),
        "type": fmean(bool(kind and f"{CLASS_OF[kind]}.{kind}" in gold) for kind, gold in pairs),
    }


def conll(documents: Sequence[Document]) -> dict[str, float]:
    """Documents are pooled, as the CoNLL scorer pools them."""
    key, response = [], defaultdict[tuple[int, int], set[tuple[int, Offsets]]](set)
    for number, document in enumerate(documents):
        key += [{(number, span) for span in chain} for chain in document.chains]
        for span in coreference.compute(document.lyric).evidence["chains"]:
            response[number, span.group].add((number, (span.start, span.end)))
    metrics = {"MUC": scores.muc, "B3": scores.b_cubed, "CEAFe": scores.ceaf_e}
    f1 = {name: metric(key, list(response.values()))[2] for name, metric in metrics.items()}
    return {**f1, "CoNLL F1": fmean(f1.values())}


def nltk_boundaries(words: Sequence[str], size: int) -> list[int]:
    """NLTK's choice for the same words. It drops all but a-z, so each is respelled in those."""
    letters = str.maketrans("0123456789", "qrstuvwxyz")
    codes = {word: f"q{number}".translate(letters) for number, word in enumerate(set(words))}
    stops = {code for word, code in codes.items() if word in stop_words()}
    tokenizer = TextTilingTokenizer(w=size, k=tiling.BLOCK, stopwords=stops, demo_mode=True)
    *_, chosen = tokenizer.tokenize("\n\n".join(map(codes.__getitem__, words)))
    return [(gap + 1) * size for gap, is_boundary in enumerate(chosen) if is_boundary]


def _report(title: str, figures: dict[str, float]) -> None:
    print(f"{title:<46}", "  ".join(f"{name} {100 * value:.1f}" for name, value in figures.items()))


def _accuracy(gold: Path, split: str) -> None:
    for layout, paragraphs in (("a sentence a line", False), ("paragraphs", True)):
        documents = read_gold(gold, f"gum/{split}", paragraphs=paragraphs)
        _report(f"GUM {split}, {layout}: connectives", detection(documents))
        _report(f"GUM {split}, {layout}: senses", senses(documents))
        _report(f"GUM {split}, {layout}: coreference", conll(documents))
    documents = read_gold(gold, f"tedmdb/{split}")
    _report(f"TED-MDB {split}: connectives", detection(documents))
    _report(f"TED-MDB {split}: senses", senses(documents))


def _speed(lyrics: Sequence[Lyric]) -> None:
    gc.freeze()  # or the collector's passes over the spaCy model are charged to the families
    for module in (relations, segments, entity_density, coreference, entity_grid):
        module.compute(lyrics[0])
        started = time.process_time()
        for lyric in lyrics[1:]:
            module.compute(lyric)
        each = 1000 * (time.process_time() - started) / (len(lyrics) - 1)
        print(f"{module.FAMILY.name:<46} {each:.2f} CPU-ms a song")


def _tiling(lyrics: Sequence[Lyric]) -> None:
    # NLTK raises an error on a text of only a few pseudo-sentences.
    inputs = [(segments.terms(lyric), segments.pseudo_sentence_size(lyric)) for lyric in lyrics]
    inputs = [(words, size) for words, size in inputs if len(words) > 8 * size]
    started = time.process_time()
    theirs = [nltk_boundaries(words, size) for words, size in inputs]
    each = 1000 * (time.process_time() - started) / len(inputs)
    ours = [tiling.boundaries(words, size, stop_words()) for words, size in inputs]
    same = sum(map(list.__eq__, ours, theirs))
    print(f"{'NLTK TextTiling':<46} {each:.2f} CPU-ms a song; same gaps in {same} of {len(ours)}")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)
def main(data: Path, split: str) -> None:
    _accuracy(data / "gold", split)
    songs = [
        clean(song["lyrics"])
        for corpus in ("charts", "genres")
        for song in real_songs(data / f"{corpus}.csv.gz", _SONGS // 2)
    ]
    lyrics = annotate([song.text for song in songs if song.status == "ok"])
    for lyric in lyrics:  # every family shares the words, so they are not timed here
        _ = lyric.standard_words
    _speed(lyrics)
    _tiling(lyrics)


if __name__ == "__main__":
    main()

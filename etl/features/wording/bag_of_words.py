"""Wurzinger's five bag-of-words models (5.2.1), as counts. Tf-idf is fitted in training."""

from collections import Counter

from etl.annotate.lyric import Lyric
from etl.family import Family, Findings
from etl.features.wording.counts import is_word, lemma_counts, tag_counts, token_counts
from etl.features.wording.word_lists import STOP_WORDS, stop_words


def compute(lyric: Lyric) -> Findings:
    stop_list = stop_words()
    words = {token: count for token, count in lyric.shared(token_counts).items() if is_word(token)}
    content = {word: count for word, count in words.items() if word not in stop_list}
    lemmas: Counter[str] = Counter()
    for (word, lemma), count in lyric.shared(lemma_counts).items():
        if word in content:
            lemmas[lemma] += count
    return Findings(
        terms={
            "words": words,
            "stop_words": {word: count for word, count in words.items() if word in stop_list},
            "content_words": content,
            "content_lemmas": lemmas,
            "tags": lyric.shared(tag_counts),
        }
    )


FAMILY = Family(
    name="bag_of_words",
    description="Counts in features.terms, for the models words, stop_words, content_words, "
    "content_lemmas and tags.",
    features=(),
    compute=compute,
    version=1,
    requires=[STOP_WORDS],
    term_models=("words", "stop_words", "content_words", "content_lemmas", "tags"),
)

"""The 24 rhyme features of Hirjee and Brown's Rhyme Analyzer."""

from functools import partial

from etl.annotate.lyric import Lyric
from etl.family import Evidence, Family, Feature, Findings, by_group
from etl.features.sound import CONSONANT_FILES, VOWEL_FILES
from etl.features.sound.pronunciation import PRONUNCIATION

_SCORES = (
    "Stressed syllables are scored by the published tables. Rhyme Analyzer's tables for "
    "unstressed ones are unpublished, so ours are counted afresh from songs."
)
_NO_END_PAIR = "NULL without an end pair."
_NO_RHYME = "NULL without a rhyme."
_CITATION = "Wurzinger 2017, Figure 5.1; Hirjee and Brown 2010"
_declare = partial(Feature, sets=("LI",), citation=_CITATION)
_share = partial(_declare, high=1)

FEATURES = (
    _declare("syllables_per_line", "Mean syllables in a non-blank line."),
    _declare("syllables_per_word", "Mean syllables in a word as sung."),
    _declare("syllable_variation", "Population standard deviation of the syllables in a line."),
    _share(
        "novel_word_ratio",
        "Mean share of a line's words that the line before lacks. A stanza's first line gives 1.",
    ),
    _declare(
        "rhymes_per_line",
        "Rhymes within a line or between adjacent lines, per line. Repeated words rhyme too.",
        departure=_SCORES,
    ),
    _declare("rhymes_per_syllable", "Rhymes per syllable."),
    _declare(
        "rhyme_density",
        "Summed length of the rhymes, over all syllables. Chants can pass 1.",
        departure="As in Rhyme Analyzer, a rhyme adds the length of one of its two runs, and a "
        "syllable counts in every rhyme that it is part of.",
    ),
    _declare(
        "end_pairs_per_line",
        "Rhymes between the last three syllables of adjacent lines, per line.",
        departure="As in Rhyme Analyzer, an end rhyme of four or more syllables is a bridge.",
    ),
    _share(
        "grown_end_pair_ratio",
        "Share of end pairs whose first line has under 85% of the second's syllables. "
        + _NO_END_PAIR,
    ),
    _share(
        "shrunk_end_pair_ratio",
        "Share of end pairs whose second line has under 85% of the first's syllables. "
        + _NO_END_PAIR,
        departure="The figure's wording repeats the grown case. As in Rhyme Analyzer, it is the "
        "second line that is shorter.",
    ),
    _share("even_end_pair_ratio", f"Share of end pairs neither grown nor shrunk. {_NO_END_PAIR}"),
    _declare(
        "mean_end_score",
        f"Mean log-odds score of an end pair; higher is a closer rhyme. {_NO_END_PAIR}",
        low=None,
        departure=_SCORES,
    ),
    _declare(
        "mean_end_syllable_score",
        f"Mean log-odds score of a syllable in an end pair. {_NO_END_PAIR}",
        low=None,
        departure=_SCORES,
    ),
    *(
        _share(f"{name}_rhyme_ratio", f"Share of rhymes of {length}. {_NO_RHYME}")
        for name, length in (
            ("single", "one syllable"),
            ("double", "two syllables"),
            ("triple", "three syllables"),
            ("quad", "four syllables"),
            ("long", "five or more syllables"),
        )
    ),
    _share(
        "perfect_rhyme_ratio",
        f"Share of rhymes with the same vowels, stresses and following consonants. {_NO_RHYME}",
        departure="As in Rhyme Analyzer, the consonants that open the next word must match too.",
    ),
    _declare("internal_rhymes_per_line", "Rhymes with both parts in one line, per line."),
    _declare("link_rhymes_per_line", "Line endings picked up inside the next line, per line."),
    _declare("bridge_rhymes_per_line", "Rhymes from inside a line into the next, per line."),
    _declare(
        "compound_rhymes_per_line",
        "Internal rhymes that lie between the two parts of another rhyme, per line.",
    ),
    _declare(
        "chained_syllables_per_line",
        "Summed length of internal rhymes whose two parts touch, per line.",
        departure="As in Rhyme Analyzer, it counts syllables, not words or phrases.",
    ),
)


def compute(lyric: Lyric) -> Findings:
    from etl.features.sound.rhyme_values import measure

    return measure(lyric)


FAMILY = Family(
    name="rhyme",
    description="Rhymes within lines and between adjacent lines, perfect or not.",
    features=FEATURES,
    compute=compute,
    version=2,
    requires=[*PRONUNCIATION, *VOWEL_FILES, *CONSONANT_FILES],
    evidence=[Evidence("rhymes", "All rhymes", "pair", is_default=False, to_json=by_group)],
)

"""Shares of the 48 Penn Treebank tags and of six groups of them, and the past tense."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings, ratio
from etl.features.wording.counts import count_of, tag_counts, token_total

_WORD_TAGS = {
    "CC": "coordinating conjunctions",
    "CD": "numbers",
    "DT": "determiners",
    "EX": "the existential there",
    "FW": "foreign or unrecognisable words",
    "IN": "prepositions or subordinating conjunctions",
    "JJ": "plain adjectives",
    "JJR": "comparative adjectives",
    "JJS": "superlative adjectives",
    "LS": "list markers, which lyrics hardly have",
    "MD": "modal verbs",
    "NN": "singular or mass nouns",
    "NNS": "plural nouns",
    "NNP": "singular proper nouns",
    "NNPS": "plural proper nouns",
    "PDT": "predeterminers",
    "POS": "possessive endings",
    "PRP": "personal pronouns",
    "PRP$": "possessive pronouns",
    "RB": "plain adverbs",
    "RBR": "comparative adverbs",
    "RBS": "superlative adverbs",
    "RP": "particles",
    "SYM": "symbols",
    "TO": "the word to",
    "UH": "interjections",
    "VB": "verbs in the base form",
    "VBD": "verbs in the past tense",
    "VBG": "gerunds or present participles",
    "VBN": "past participles",
    "VBP": "present-tense verbs outside the third person singular",
    "VBZ": "present-tense verbs in the third person singular",
    "WDT": "wh-determiners",
    "WP": "wh-pronouns",
    "WP$": "the word whose",
    "WRB": "wh-adverbs",
}
_MARK_TAGS = {
    "#": ("hash", "number signs, which lyrics hardly have"),
    "$": ("currency", "currency signs"),
    ".": ("sentence_end", "marks that end a sentence"),
    ",": ("comma", "commas"),
    ":": ("colon", "colons, semicolons, dashes or ellipses"),
    "-LRB-": ("left_bracket", "opening brackets"),
    "-RRB-": ("right_bracket", "closing brackets"),
    '"': (
        "straight_quote",
        "double quotes that neither open nor close. 0 in practice, since the tagger calls every "
        "quote one or the other; kept to complete the tag set",
    ),
    "`": ("left_single_quote", "opening single quotes"),
    "``": ("left_double_quote", "opening double quotes"),
    "'": ("right_single_quote", "closing single quotes"),
    "''": ("right_double_quote", "closing double quotes"),
}
# Tag: its feature, and what it marks.
_TAGS = {
    tag: (f"tag_{name}_ratio", meaning)
    for tag, (name, meaning) in (
        {tag: (tag.lower().replace("$", "_possessive"), text) for tag, text in _WORD_TAGS.items()}
        | _MARK_TAGS
    ).items()
}
_VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
_FANG_GROUPS = {
    "verb_ratio": _VERBS,
    "noun_ratio": ("NN", "NNS", "NNP", "NNPS"),
    "adjective_ratio": ("JJ", "JJR", "JJS"),
    "adverb_ratio": ("RB", "RBR", "RBS"),
}
_GROUPS = _FANG_GROUPS | {
    "wh_word_ratio": ("WDT", "WP", "WP$", "WRB"),
    "special_character_ratio": tuple(_MARK_TAGS),
}


def _feature(name: str, description: str, *more_sets: str) -> Feature:
    return Feature(
        name,
        description,
        ("SY", "POS") if name in _FANG_GROUPS else ("SY", *more_sets),
        "Wurzinger 2017, 5.2.4",
        high=1,
        departure="Tagged by spaCy, not Stanford's tagger, with sung spellings made standard.",
    )


FEATURES = (
    *(
        _feature(name, f"Share of tokens tagged {tag}: {meaning}.")
        for tag, (name, meaning) in _TAGS.items()
    ),
    *(
        _feature(name, f"Share of tokens with any of the tags {' '.join(tags)}")
        for name, tags in _GROUPS.items()
    ),
    _feature("past_tense_ratio", "Share of verbs that are past forms or past participles.", "OR"),
)


def compute(lyric: Lyric) -> Findings:
    counts = lyric.shared(tag_counts)
    total = token_total(lyric)
    values = {name: ratio(counts.get(tag, 0), total) for tag, (name, _) in _TAGS.items()}
    values |= {name: ratio(count_of(counts, tags), total) for name, tags in _GROUPS.items()}
    values["past_tense_ratio"] = ratio(counts["VBD"] + counts["VBN"], count_of(counts, _VERBS))
    return Findings(values)


FAMILY = Family(
    name="parts_of_speech",
    description="Shares of each part-of-speech tag, of six groups of tags, and of the past tense.",
    features=FEATURES,
    compute=compute,
    version=1,
)

"""A few features that can be read without the catalogue, under plain names.

They are fixed beforehand. A choice made by looking at the data would show chance patterns.
"""

from versebase.tables import Column

MEASURES = {
    "token_count": "Length in tokens",
    "mattr": "Lexical diversity",
    "compression_repetitiveness": "Repetitiveness",
    "rhyme_density": "Rhyme density",
    "uncommon_word_ratio": "Uncommon words",
    "first_person_ratio": "First person",
    "vader_positive_ratio": "Positive words",
    "vader_negative_ratio": "Negative words",
    "discourse_connectives_per_word": "Discourse connectives",
}


def measure_column(name: str, group: str = "") -> Column:
    return Column(MEASURES[name], ".0f" if name.endswith("_count") else "z.3f", group)

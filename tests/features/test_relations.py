import pytest

from etl.annotate.annotator import annotate
from etl.features.discourse.inventory import CLASS_OF, USUAL_TYPE
from etl.features.discourse.relations import FAMILY

# Like the thesis's example: "so" only strengthens an adverb, while "but" and "when" join clauses.
VERSE = "I know the tide turns so slowly\nBut when I hear the ferry\nWe wave from the pier"


def findings(text):
    return FAMILY.compute(annotate([text])[0])


def connectives(text):
    return [(text[s.start : s.end], s.label) for s in findings(text).evidence["connectives"]]


def test_so_of_degree_is_no_discourse_use_while_but_and_when_are():
    assert connectives(VERSE) == [("But", "Comparison.Contrast"), ("when", "Temporal.Synchrony")]


def test_values_of_the_verse():
    assert {name: value for name, value in findings(VERSE).values.items() if value} == {
        "comparison_count": 1,
        "temporal_count": 1,
        "comparison_then_temporal_count": 1,
        "contrast_count": 1,
        "synchrony_count": 1,
        "contrast_then_synchrony_count": 1,
        "connective_count": 3,
        "connectives_per_word": 3 / 18,
        "connective_position_mean": pytest.approx(5 / 3),
        "connective_position_deviation": pytest.approx(2**0.5 / 3),
        "discourse_connective_count": 2,
        "discourse_connectives_per_word": 2 / 18,
        "discourse_connective_position_mean": 2,
    }


@pytest.mark.parametrize(
    ("line", "word", "sense"),
    [
        ("And the smell of tar", "And", "Expansion.Conjunction"),
        ("(But not for long)", "But", "Comparison.Contrast"),
        ("’Cause the kettle’s cold", "’Cause", "Contingency.Cause"),
        ("I stayed cuz you asked", "cuz", "Contingency.Cause"),
        ("We row 'til the harbour sleeps", "'til", "Temporal.Asynchronous"),
        ("If all you keep is winter", "If", "Contingency.Condition"),
        ("So meet me by the mill", "So", "Contingency.Cause"),
        ("Even though you sold the boat", "Even though", "Comparison.Concession"),
        ("I hummed as she crossed the yard", "as", "Temporal.Synchrony"),
        ("We left, as the barn was empty", "as", "Contingency.Cause"),
        ("It has rained since you left", "since", "Temporal.Asynchronous"),
        ("I will walk since the road is dry", "since", "Contingency.Cause"),
        ("I mend nets while you sleep", "while", "Temporal.Synchrony"),
        ("The north is cold, while the south is warm", "while", "Comparison.Contrast"),
    ],
)
def test_senses(line, word, sense):
    assert connectives(line) == [(word, sense)]


@pytest.mark.parametrize(
    "line",
    [
        "I bought salt and pepper",
        "We row until dawn",
        "I'd rather walk",
        "A coat as white as chalk",
        "You fought for a lost cause",
    ],
)
def test_look_alikes(line):
    assert connectives(line) == []


def test_a_repeated_line_counts_each_time_and_pairs_cross_lines():
    found = findings("If you call\nBut I stay\n\nIf you call\nBut I stay")
    assert found.values["condition_then_contrast_count"] == 2
    assert found.values["contrast_then_condition_count"] == 1
    assert [span.group for span in found.evidence["connectives"]] == [0, 1, 2, 3]


def test_positions_count_sentences_within_a_line():
    values = findings("I slept. You left. But I woke.").values
    assert values["discourse_connective_position_mean"] == 3


def test_flattened_text_has_counts_but_no_positions():
    values = findings("i stayed because you asked " * 10).values
    assert values["cause_count"] == 10
    assert values["discourse_connective_position_mean"] is None


def test_only_the_documented_types_are_never_found():
    never = CLASS_OF.keys() - USUAL_TYPE.values()
    assert never == {"List", *(kind for kind in CLASS_OF if kind.startswith("Pragmatic"))}
    assert len(FAMILY.features) == 20 + 272 + 4 + 2 + 2

import pytest

from etl.annotate.annotator import annotate
from etl.features.discourse import entity_density, entity_grid
from etl.features.discourse.sentences import Sentences

# Built like Table 3.4 of the thesis: S S X in the first row, - O - in the second.
COUPLET = "You blamed me for everything that I lost\nAnd pushed me away"


def lyric(text):
    return annotate([text])[0]


def cells(text):
    spans = entity_grid.compute(lyric(text)).evidence["grid"]
    return [(text[span.start : span.end], span.group, span.label) for span in spans]


def test_a_cell_holds_the_highest_role_and_pronouns_are_entities():
    assert cells(COUPLET) == [
        ("You", 0, "S"),
        ("everything", 2, "X"),
        ("I", 1, "S"),
        ("me", 1, "O"),
    ]


def test_transitions():
    values = entity_grid.compute(lyric(COUPLET)).values
    assert len(values) == 33
    seen = ["grid_subject_to_absent", "grid_subject_to_object", "grid_other_to_absent"]
    assert {name: value for name, value in values.items() if value} == {
        "grid_transition_count": 3,
        **{f"{name}_count": 1 for name in seen},
        **{f"{name}_ratio": 1 / 3 for name in seen},
    }


def test_absences_are_counted():
    values = entity_grid.compute(lyric("I sing\nYou sing\nWe sing")).values
    assert values["grid_absent_to_absent_count"] == 2
    assert values["grid_absent_to_subject_count"] == 2
    assert values["grid_transition_count"] == 6


def test_passives_and_lists():
    roles = {word: role for word, _, role in cells("The gate was opened by the wind and the rain")}
    assert roles == {"gate": "O", "wind": "S", "rain": "S"}


def test_one_sentence_has_no_shares_and_flattened_text_no_grid():
    assert entity_grid.compute(lyric("I sing")).values["grid_absent_to_absent_ratio"] is None
    assert entity_grid.compute(lyric("i sing for you " * 12)).values == {}


def test_density():
    # 14 words; the names Sarah Miller and Paris; the nouns train, twice.
    text = "I met Sarah Miller in Paris\nShe took a train\nI missed the train"
    assert entity_density.compute(lyric(text)).values == {
        "names_per_word": 2 / 14,
        "name_entity_ratio": 2 / 4,
        "distinct_entity_ratio": 3 / 4,
        "names_per_sentence": 2 / 3,
        "entities_per_sentence": 4 / 3,
    }


@pytest.mark.parametrize(
    "text",
    [
        "Rain hits the shed\nSummer fades\nCandle wax is all I own",
        "I paid twenty dollars on Monday in 1999",
        "Hold on, Baby, hold on\nMm, Sha-la-la\nI told you, Whoohoo\nDa da da",
    ],
)
def test_line_capitals_dates_numbers_and_vocables_are_not_names(text):
    assert entity_density.compute(lyric(text)).values["names_per_word"] == 0


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("I ran\nYou hid", 2),
        ("I ran. You hid! Why?", 3),
        ('She said "Go." I went', 2),
        ('"Why?" she asked', 1),
        ("I ran... and ran", 1),
        ("I paid Mr. Grey 3.50 for it.", 1),
        ("... I ran", 1),
    ],
)
def test_sentences(text, count):
    assert Sentences(lyric(text)).count == count

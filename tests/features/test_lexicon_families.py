"""Dictionary, imagery and sentiment values, counted by hand or by the lexicon's own library."""

import pytest
import rid
from hypothesis import given
from hypothesis import strategies as st
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from etl.features.sentiment import afinn, imagery, opinion, sentistrength, vader
from etl.features.sentiment.sentistrength import SENTISTRENGTH, line_strengths
from etl.features.syntax import chunks, parts_of_speech, pronouns
from etl.features.wording import nonstandard_words, slang
from tests.features.lexicons import write_lexicons
from tests.features.verses import tagged, values_of

VADER = SentimentIntensityAnalyzer()


@pytest.fixture(scope="module", autouse=True)
def lexicons(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERSEBASE_RESOURCES", str(write_lexicons(tmp_path_factory.mktemp("lists"))))
        yield


def test_uncommon_and_slang_words():
    verse = "zorbly rain, zorbly fneep\nI won't colour 99 centres"  # 11 tokens
    values = values_of(nonstandard_words, verse)
    assert values["uncommon_word_ratio"] == 3 / 11
    assert values["unique_uncommon_word_ratio"] == 2 / 11
    assert values_of(slang, verse) == {"slang_word_ratio": 1 / 11}


def test_lemma_ratio_is_over_distinct_tokens():
    values = values_of(nonstandard_words, "the dogs chased the cat")
    assert values["lemma_ratio"] == 2 / 4  # the, cat


def test_opinion_and_afinn_average_over_listed_tokens():
    verse = "Glad, glad and shinin'\nOdd gloom of rain"
    assert values_of(opinion, verse) == {"opinion_score": (1 + 1 + 1 + 0 - 1) / 5}
    # AFINN-111 gives love 3 and lonely -2.
    assert values_of(afinn, "Love, love the lonely road") == {"afinn_valence": (3 + 3 - 2) / 3}


def test_no_listed_token_means_no_score():
    assert values_of(opinion, "tin roof") == {"opinion_score": None}
    assert values_of(afinn, "tin roof") == {"afinn_valence": None}


@pytest.mark.parametrize(
    ("line", "strengths"),
    [
        ("tin roof", (1, -1)),
        ("cozy, glad and gloomy", (3, -3)),
        ("gloomlessly", (2, -1)),
        ("very glad", (4, -1)),
        ("very very very glad", (5, -1)),
        ("slightly gloomy", (1, -2)),
        ("not glad", (1, -2)),
        ("not very glad", (1, -3)),
        ("not, glad", (3, -1)),
        ("I ain’t shinin’", (1, -3)),
        ("don't rot", (1, -1)),
        ("gloomy rot", (1, -5)),
        ("glaaaad", (4, -1)),
        ("rooooof", (2, -1)),
        ("glad!", (3, -1)),
        ("glad!!", (4, -1)),
        ("tin roof!", (2, -1)),
        ("gloomy roof!", (1, -3)),
        ("my glad rags", (1, -1)),
        ("my lead boots", (1, -3)),
        ("I miss it", (2, -2)),
        ("rain :(", (1, -2)),
    ],
)
def test_sentistrength_rules(line, strengths):
    assert line_strengths(line, SENTISTRENGTH.load()) == strengths


def test_sentistrength_averages_over_sung_lines():
    assert values_of(sentistrength, "so glad\nlet it rot\n\nso glad\ntin roof") == {
        "sentistrength_positive_per_line": (3 + 1 + 3 + 1) / 4,
        "sentistrength_negative_per_line": (-1 - 4 - 1 - 1) / 4,
        "sentistrength_polarity_per_line": (1 - 1 + 1 + 0) / 4,
    }


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["GOOD", "sad,", "(love)", "not", "very", "but", "roof", "!", ":)", "💔", "no", "."]
            ),
            min_size=1,
            max_size=6,
        ),
        min_size=1,
        max_size=4,
    )
)
def test_vader_is_the_mean_of_the_librarys_line_scores(lines):
    scores = [VADER.polarity_scores(" ".join(words)) for words in lines]
    expected = [
        sum(score[key] for score in scores) / len(lines)
        for key in ("pos", "neg", "neu", "compound")
    ]
    lyric = tagged(*(" ".join(f"{word}|NN" for word in words) for words in lines))
    assert list(values_of(vader, lyric).values()) == pytest.approx(expected)


def test_vader_scores_an_endless_line_in_parts():
    lyric = tagged("roof|NN", "roof|NN " * 100 + "good|JJ")
    good = VADER.polarity_scores("good")["compound"]
    assert values_of(vader, lyric)["vader_compound_score"] == pytest.approx(good / 2 / 2)


@pytest.mark.parametrize("family", [vader, sentistrength])
def test_flattened_text_has_no_line_sentiment(family):
    assert set(values_of(family, "so glad " * 20).values()) == {None}


def test_all_43_imagery_categories_agree_with_the_library():
    library = rid.RegressiveImageryDictionary()
    library.load_dictionary_from_string(rid.DEFAULT_RID_DICTIONARY)
    library.load_exclusion_list_from_string(rid.DEFAULT_RID_EXCLUSION_LIST)
    branches = library.category_tree.children.values()
    categories = [
        category
        for branch in branches
        for child in branch.children.values()
        for category in child.children.values() or [child]
    ]
    assert len(categories) == 43
    # A word of each category, sung once for the first and 43 times for the last.
    words = []
    for count, category in enumerate(categories, 1):
        entries = (pattern.rstrip("*") for pattern in category.leaves)
        words += [next(w for w in entries if category in library.analyze(w).category_count)] * count
    found = library.analyze(" ".join(words)).category_count
    assert len(found) == 43
    expected = {
        f"imagery_{category.name.lower().replace(' ', '_').replace('-', '_')}_ratio": count / 946
        for category, count in found.items()
    }
    assert values_of(imagery, tagged(" ".join(f"{word}|NN" for word in words))) == expected


def test_imagery_takes_the_longest_stem_and_honours_exclusions():
    values = values_of(imagery, "hearing hearts butterfly butter")
    assert {name: value for name, value in values.items() if value} == {
        "imagery_sound_ratio": 0.25,
        "imagery_narcissism_ratio": 0.25,
        "imagery_orality_ratio": 0.25,
    }


@pytest.mark.parametrize(
    "family",
    [
        *(afinn, chunks, imagery, nonstandard_words, opinion),
        *(parts_of_speech, pronouns, sentistrength, slang, vader),
    ],
    ids=lambda module: module.FAMILY.name,
)
def test_sung_spelling_and_case_change_nothing(family):
    sung = "I’m gonna keep on smilin’\n’Cause you don’t love ’em\nGlad that we were shinin'"
    plain = "i'm going to keep on smiling\nbecause you don't love them\nglad that we were shining"
    assert values_of(family, sung) == values_of(family, plain)

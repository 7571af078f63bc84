"""The balance of positive and negative words in Hu and Liu's Opinion Lexicon."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Feature, Findings
from etl.features.sentiment.means import mean_token_score
from etl.resources.lexicon import GITHUB, Lexicon

FEATURES = (
    Feature(
        "opinion_score",
        "Positive minus negative tokens, over all that the Opinion Lexicon lists. NULL if none.",
        ("SE",),
        "Wurzinger 2017, 5.2.3; Hu and Liu 2004",
        low=-1,
        high=1,
    ),
)


def _words(content: bytes) -> set[str]:
    lines = (line.strip() for line in content.decode("latin-1").splitlines())
    words = {line for line in lines if line and not line.startswith(";")}
    if not words:
        raise ValueError("it lists no words")
    return words


def _scores(positive_file: bytes, negative_file: bytes) -> dict[str, int]:
    """1 or -1 for each word, and 0 for the few that are on both lists."""
    positive, negative = _words(positive_file), _words(negative_file)
    return {word: (word in positive) - (word in negative) for word in positive | negative}


_DOWNLOADS = {
    "positive-words.txt": "9f643e85bcd7eb32e680f05df3d87fdd3277d6626122b3efec94f3ee3790b596",
    "negative-words.txt": "3ea4023739aa62bef92b6d1b4c2310735b1e7826f8a615fba6c3a83a36c1ee26",
}

OPINION = Lexicon(
    name="opinion",
    title="Opinion Lexicon (Minqing Hu and Bing Liu)",
    terms="The authors ask you to cite Hu and Liu, KDD 2004. NLTK lists it as CC BY 4.0.",
    home="https://www.cs.uic.edu/~liub/FBS/sentiment-analysis.html",
    url=f"{GITHUB}/jeffreybreen/twitter-sentiment-analysis-tutorial-201107"
    "/08a269765a6b185d5f3dd522c876043ba9628715/data/opinion-lexicon-English",
    downloads=_DOWNLOADS,
    files=tuple(_DOWNLOADS),
    parse=_scores,
    published_version="29f4d333-a11cab6b",
)


def compute(lyric: Lyric) -> Findings:
    return Findings({"opinion_score": mean_token_score(lyric, OPINION.load())})


FAMILY = Family(
    name="opinion",
    description="Sentiment by the Opinion Lexicon.",
    features=FEATURES,
    compute=compute,
    version=1,
    requires=[OPINION],
)

"""A sentence-transformer's vector for the whole lyric."""

from etl.annotate.lyric import Lyric
from etl.family import Family, Findings
from etl.features.lexical.respelling import respelled
from etl.resources.encoder import chosen_model, load_encoder, model_version


def compute(lyric: Lyric) -> Findings:
    # A line is read once, however often it is sung: repeats would add cost and no meaning.
    lines = (" ".join(map(respelled, line.text.split())) for line in lyric.line_counts)
    return Findings(vector=load_encoder(chosen_model()).encode("\n".join(lines)))


FAMILY = Family(
    name="embedding",
    description="A sentence-transformer vector of all distinct lines, at unit length.",
    features=(),
    compute=compute,
    version=1,
    resources=model_version,
    has_vector=True,
)

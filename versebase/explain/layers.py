"""The kinds of evidence that can be laid over lyrics. Cheap to import, so that help is instant."""

from typing import NamedTuple


class Layer(NamedTuple):
    heading: str
    # What its count counts.
    unit: str
    is_default: bool


# By the kind of evidence.
LAYERS = {
    "end_rhymes": Layer("End rhymes", "group", True),
    "rhymes": Layer("All rhymes", "pair", False),
    "connectives": Layer("Connectives", "use", True),
    "chains": Layer("Coreference", "chain", False),
    "segments": Layer("Topic segments", "segment", True),
    "blocks": Layer("Repeated blocks", "block", True),
}

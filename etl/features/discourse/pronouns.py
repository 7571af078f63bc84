"""Personal pronouns, each under the subject form of its paradigm."""

_FORMS = {
    "i": "i me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself yourselves thou thee thy thine thyself",
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
}
PARADIGM = {form: subject for subject, forms in _FORMS.items() for form in forms.split()}
SPEAKERS = frozenset({"i", "we", "you"})


def paradigm(norm: str, tag: str) -> str | None:
    """None for any other word, and for look-alikes: a coal mine, the US."""
    if norm in ("mine", "us") and tag in ("NN", "NNP", "VB"):
        return None
    return PARADIGM.get(norm)

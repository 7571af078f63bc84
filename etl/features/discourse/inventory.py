"""The senses of the Penn Discourse Treebank 2, and the words that can signal each."""

TYPES_BY_CLASS = {
    "Temporal": ("Synchrony", "Asynchronous"),
    "Contingency": ("Cause", "Pragmatic Cause", "Condition", "Pragmatic Condition"),
    "Comparison": ("Contrast", "Pragmatic Contrast", "Concession", "Pragmatic Concession"),
    "Expansion": (
        "Conjunction",
        "Instantiation",
        "Restatement",
        "Alternative",
        "Exception",
        "List",
    ),
}
CLASS_OF = {kind: name for name, kinds in TYPES_BY_CLASS.items() for kind in kinds}

# Each connective stands under its usual type. Those with a role in the sentence alike share
# what the detector learns, so that a rare one borrows from the common ones.
_COORDINATORS = {
    "Conjunction": "and, &, nor, plus",
    "Contrast": "but, yet",
    "Alternative": "or, or else",
    "Cause": "so",
}
_SUBORDINATORS = {
    "Synchrony": "when, whenever, while, whilst, as, even as, every time, everytime",
    "Asynchronous": "after, before, until, till, once, as soon as",
    "Cause": "because, since, so that, now that, for, insofar as, given that, given",
    "Condition": "if, as long as, so long as, in case, provided that, lest, if and when, where",
    "Contrast": "whereas",
    "Concession": "although, though, even though, even if, even when, albeit, no matter, whether",
    "Conjunction": "as if, as though, like, just as",
    "Restatement": "in that",
    "Alternative": "unless",
    "Exception": "except",
}
_ADVERBIALS = {
    "Synchrony": "meanwhile, meantime, in the meantime, simultaneously, at the same time",
    "Asynchronous": "then, later, earlier, next, afterward, afterwards, previously, thereafter, "
    "subsequently, finally, ultimately, eventually, by then, in turn",
    "Cause": "thus, therefore, hence, thereby, consequently, accordingly, as a result, in order",
    "Contrast": "however, in contrast, by contrast, by comparison, conversely, on the contrary, "
    "on the other hand, on the one hand",
    "Concession": "still, nevertheless, nonetheless, regardless, even so, then again",
    "Conjunction": "also, moreover, furthermore, further, in addition, additionally, besides, "
    "likewise, similarly, separately, as well",
    "Instantiation": "for example, for instance",
    "Restatement": "in fact, indeed, in other words, in short, in sum, in particular, "
    "specifically, overall, in the end, in essence, in brief, namely",
    "Alternative": "instead, rather, otherwise, alternatively, else, as an alternative",
}
# Candidates only before an -ing form, as in "by leaving".
_PREPOSITIONS = {
    "Cause": "by, through, because of, as a result of",
    "Concession": "without, despite, in spite of, regardless of",
    "Alternative": "instead of, rather than",
    "Asynchronous": "upon",
    "Conjunction": "as well as, in addition to, along with",
    "Restatement": "with",
}

_ROLES = {
    "coordinator": _COORDINATORS,
    "subordinator": _SUBORDINATORS,
    "adverbial": _ADVERBIALS,
    "preposition": _PREPOSITIONS,
}
_ENTRIES = [
    (phrase, role, kind)
    for role, by_type in _ROLES.items()
    for kind, phrases in by_type.items()
    for phrase in phrases.split(", ")
]
ROLE_OF = {phrase: role for phrase, role, _ in _ENTRIES}
USUAL_TYPE = {phrase: kind for phrase, _, kind in _ENTRIES}

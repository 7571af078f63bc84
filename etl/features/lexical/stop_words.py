"""The stop-word list."""

import functools
import runpy

from etl.resources.packaged import package_file

DEPARTURE = "spaCy's 326 stop words stand in for the thesis's 732, which were not published."
# The first tokens of "ain't", "won't" and "shan't". spaCy lists only that of "can't".
NEGATED_STEMS = frozenset({"ai", "wo", "sha"})


@functools.cache
def stop_words() -> frozenset[str]:
    listed = runpy.run_path(str(package_file("spacy", "lang/en/stop_words.py")))["STOP_WORDS"]
    return NEGATED_STEMS.union(listed)

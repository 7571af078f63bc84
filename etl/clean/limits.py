"""Limits far above any real song. Below them, time grows in step with length."""

RAW_CHARACTERS = 200_000
CLEAN_CHARACTERS = 50_000
REPEATS = 32
# A longer line is a flattened text, which no repeat mark, credit or label covers as a whole.
LINE_CHARACTERS = 300
PASSES = 8

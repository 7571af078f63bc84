"""The peer's rate. It needs NumPy 1, so it runs in an environment of its own:

python3.12 -m venv peer && peer/bin/pip install textdescriptives==2.8.4 'spacy>=3.8,<3.9'
peer/bin/python benchmarks/peer.py PIPELINE_FOLDER SONGS.csv
"""

import csv
import json
import sys
import time

import spacy
import textdescriptives

# Not `quality`, which fails on spaCy 3.8.
COMPONENTS = (
    "descriptive_stats",
    "readability",
    "dependency_distance",
    "pos_proportions",
    "information_theory",
)


def main(pipeline_folder: str, songs_file: str) -> None:
    with open(songs_file, newline="", encoding="utf-8") as file:  # noqa: PTH123
        texts = [row["lyrics"] for row in csv.DictReader(file)]
    pipeline = spacy.load(pipeline_folder)
    for component in COMPONENTS:
        pipeline.add_pipe(f"textdescriptives/{component}")
    started = time.process_time()
    values = textdescriptives.extract_df(pipeline.pipe(texts, batch_size=32), include_text=False)
    rate = len(texts) / (time.process_time() - started)
    print(json.dumps({"rate": rate, "values": values.shape[1]}))


if __name__ == "__main__":
    main(*sys.argv[1:])

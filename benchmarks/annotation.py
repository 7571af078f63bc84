"""How closely the annotator's shortcuts follow the plain spaCy pipeline, and what they save.

python -m benchmarks.annotation SONGS.csv.gz [COUNT]
"""

import gc
import sys
import time
from pathlib import Path

import threadpoolctl

from benchmarks.corpus import real_songs
from etl.annotate.annotator import load_annotator
from etl.annotate.lyric import distinct_lines
from etl.annotate.pipeline import load_pipeline, run_pipeline
from etl.clean.cleaner import clean


def main(path: Path, count: int) -> None:
    texts = [clean(song["lyrics"]).text for song in real_songs(path, count)]
    tokenize, annotate_lines = load_annotator()
    pipeline = load_pipeline()
    threadpoolctl.threadpool_limits(1)
    annotate_lines(tokenize(["Compile the decoders first, Ada"]))
    gc.disable()  # as in a worker
    started = time.process_time()
    lines = [line for text in texts for line in tokenize(distinct_lines(text))]
    tokenized = time.process_time()
    fast = annotate_lines(lines)
    between = time.process_time()
    plain = run_pipeline(pipeline, lines)
    per_song = 1000 / len(texts)
    print(f"tokenizing    {(tokenized - started) * per_song:6.2f} CPU ms a song")
    print(f"shortcuts     {(between - tokenized) * per_song:6.2f} CPU ms a song")
    print(f"plain         {(time.process_time() - between) * per_song:6.2f} CPU ms a song")
    pairs = list(zip(fast, plain, strict=True))
    for field in ("tags", "heads", "deps", "pos", "lemmas"):
        same = [
            a == b
            for ours, theirs in pairs
            for a, b in zip(getattr(ours, field), getattr(theirs, field), strict=True)
        ]
        print(f"same {field:8} {sum(same) / len(same):8.3%} of {len(same):,} tokens")
    kept = [name in ours.names for ours, theirs in pairs for name in theirs.names]
    print(f"names kept    {sum(kept) / len(kept):8.3%} of {len(kept):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 500)

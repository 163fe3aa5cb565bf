"""Time `mwe run` on 150 million words, for `speed.py`.

The input is ungd, over and over. Each copy respells a different third of the rarer words, so the
vocabulary and the n-grams keep growing. Memory is that of all processes together.
"""

import json
import lzma
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import count

import psutil
from data import corpus_file
from timing import MWE


def write_corpus(source, target, words=150_000_000):
    with lzma.open(source, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    random.Random(0).shuffle(rows)
    counts = Counter(word for row in rows for word in row["text"].split(" "))
    rarer = [word for word, _ in counts.most_common()[300:] if word.isalpha()]
    written = 0
    with target.open("w") as file:
        for copy in count():
            changed = random.Random(copy).sample(rarer, len(rarer) // 3 if copy else 0)
            respelled = {word: word + "xq" * copy for word in changed}
            for row in rows:
                old = row["text"].split(" ")
                text = " ".join(map(respelled.get, old, old))
                print(json.dumps({"date": row["date"], "text": text}), file=file)
                written += len(old)
                if written >= words:
                    return


def measure(command):
    """Return the seconds, and the peak of the summed resident memory in GB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - start, peak / 1e9


def comparisons(data, scratch):
    corpus, out = scratch / "large.jsonl", scratch / "large"
    write_corpus(corpus_file(data, "ungd"), corpus)
    seconds, memory = measure([*MWE, "run", corpus, "-o", out])
    words = json.loads((out / "discover.json").read_text("utf-8"))["corpus"]["words"]
    with (out / "candidates.csv").open("rb") as file:
        candidates = sum(1 for _ in file) - 1
    job = f"`mwe run`: {words:,} words, {candidates:,} candidates, {memory:.1f} GB"
    yield job, seconds, None, None

"""Time whole processes side by side: `python benchmarks/speed.py DATA`."""

import argparse
import lzma
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

MWE = (sys.executable, "-m", "mwe_components")
PEER = (sys.executable, Path(__file__).with_name("peers.py"))


@cache
def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def unpack(packed, folder):
    with lzma.open(packed) as source, (folder / packed.stem).open("wb") as target:
        shutil.copyfileobj(source, target)
    return folder / packed.stem


def comparisons(data, scratch):
    """Yield each job's name, our command, the peer's name and its command."""
    ungd, out = unpack(data / "corpora/ungd.jsonl.xz", scratch), scratch / "out"
    bigrams = (*MWE, "discover", ungd, "-o", out, "--pattern", "ngram", "--max-length", "2")
    job = "raw text to ranked bigrams"
    yield job, bigrams, "gensim", (*PEER, "gensim_bigrams", ungd, scratch / "peer")
    yield job, bigrams, "NLTK", (*PEER, "nltk_bigrams", ungd, scratch / "peer")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    print("| job | ours | peer | peer's | ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        for job, ours, peer, theirs in comparisons(parser.parse_args().data, Path(scratch)):
            our, their = seconds(ours), seconds(theirs)
            print(
                f"| {job} | {our:.1f} s | {peer} | {their:.1f} s | {their / our:.1f}× |", flush=True
            )


if __name__ == "__main__":
    main()

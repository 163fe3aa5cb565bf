"""Time every job beside its peer: `python benchmarks/speed.py DATA`."""

import argparse
import json
import lzma
import re
import shutil
import subprocess
import sys
import time
from functools import cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import components
import scale

MWE = (sys.executable, "-m", "mwe_components")
PEER = (sys.executable, Path(__file__).with_name("peers.py"))


# Runs a job twice in one process, and prints the second time: that of a warm Python session.
IN_SESSION = """
import sys, time, mwe_components as mwe
for _ in range(2):
    start = time.perf_counter()
    {}
print(time.perf_counter() - start)
"""


@cache
def seconds(command):
    """Time a process, unless it prints a time of its own. Take the best of three, or of 30 s."""
    times = []
    while len(times) < 3 and sum(times) < 30:
        if "-o" in command:  # or annotating would resume
            shutil.rmtree(command[command.index("-o") + 1], ignore_errors=True)
        start = time.perf_counter()
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
        times.append(float(said) if re.fullmatch(r"[\d.]+", said) else time.perf_counter() - start)
    return min(times)


def in_session(call, path):
    return sys.executable, "-c", IN_SESSION.format(call), path


def one_line_documents(source, target, count=1_000_000):
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as file:
        rows = map(json.loads, lines)
        short = ({"date": r["date"], "text": text} for r in rows for text in r["text"].split(". "))
        file.writelines(json.dumps(row) + "\n" for row in islice(short, count))
    return target


def unpack(packed, folder):
    with lzma.open(packed) as source, (folder / packed.stem).open("wb") as target:
        shutil.copyfileobj(source, target)
    return folder / packed.stem


def comparisons(data, scratch):
    """Yield each job's name, our command, the peer's name and its command."""
    ungd, sotu, eltec, bank = (
        unpack(data / f"{name}.xz", scratch)
        for name in (
            "corpora/ungd.jsonl",
            "corpora/sotu.jsonl",
            "ranking/eltec.conllu",
            "usage/bank.jsonl",
        )
    )
    out, store, peer = scratch / "out", scratch / "store", scratch / "peer"

    def bigrams(source, *more):
        return *MWE, "discover", source, "-o", out, "--pattern", "ngram", "--max-length", "2", *more

    def gensim(source):
        return *PEER, "gensim_bigrams", source, peer

    job = "ungd, raw text to ranked bigrams"
    yield job, bigrams(ungd), "gensim", gensim(ungd)
    yield job, bigrams(ungd), "NLTK", (*PEER, "nltk_bigrams", ungd, peer)

    yield f"{job}, with `--no-trends`", bigrams(ungd, "--no-trends"), "gensim", gensim(ungd)
    yield "sotu, the same", bigrams(sotu), "gensim", gensim(sotu)
    lines = one_line_documents(ungd, scratch / "lines.jsonl")
    yield "a million one-line documents, the same", bigrams(lines), "gensim", gensim(lines)
    annotate = (*MWE, "annotate", ungd, "-o", store)
    yield (
        "annotating and storing ungd",
        annotate,
        "`nlp.pipe`, DocBin",
        (*PEER, "spacy_store", ungd, peer),
    )
    subprocess.run(annotate, check=True, capture_output=True)
    counting = in_session("mwe.discover(sys.argv[1], patterns='ngram', max_length=2)", store)
    yield (
        "ranked bigrams from that store",
        counting,
        "gensim on token lists",
        (*PEER, "gensim_token_lists", ungd, peer),
    )
    scan = (*MWE, "trace", store, "-o", out, "--method", "lexical")
    yield (
        "a scan by `--method lexical` on that store",
        scan,
        "gensim's bigrams",
        gensim(ungd),
    )
    pairs = (*MWE, "discover", eltec, "-o", out, "--pattern", "adj-noun")
    yield (
        "eltec, CoNLL-U to ranked pairs",
        pairs,
        "`conllu`, Counter",
        (*PEER, "conllu_pairs", eltec, peer),
    )
    yield (
        "tracing `bank` from its file by `lexical`",
        in_session("mwe.trace(sys.argv[1], method='lexical')", bank),
        None,
        None,
    )
    yield (
        "`mwe run` on ungd",
        (*MWE, "run", ungd, "-o", f"{out}-run"),
        "gensim's bigrams",
        gensim(ungd),
    )
    yield "`mwe --help`", (*MWE, "--help"), "`import spacy`", (sys.executable, "-c", "import spacy")


def commands(data, scratch, wanted):
    for job, ours, peer, theirs in comparisons(data, scratch):
        if wanted(job):
            yield job, seconds(ours), peer, theirs and seconds(theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--only", default="", help="jobs that match this, components or scale")
    given = parser.parse_args()
    wanted = re.compile(given.only).search
    print("| job | ours | beside | theirs | ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        for job, ours, peer, theirs in chain(
            commands(given.data, Path(scratch), wanted),
            components.comparisons(given.data) if wanted("components") else (),
            scale.comparisons(given.data, Path(scratch)) if wanted("scale") else (),
        ):
            beside = f"{peer} | {theirs:.3g} s | {theirs / ours:.3g}×" if peer else "| |"
            print(f"| {job} | {ours:.3g} s | {beside} |", flush=True)


if __name__ == "__main__":
    main()

"""Judge the first rows that a run shows: its findings, its trends and its candidates.

python benchmarks/scans.py [DATA] RESULTS [--parts scan shuffled discover] [--corpora NAME...]

RESULTS keeps the stores and the tables, and what is there is not made again. The judgements in
cases/judged.tsv are model-labelled. A row that has none is counted as wrong, and listed.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from data import corpus_file, has_corpus, own_table
from usage_data import CHANGES, count

import mwe_components as mwe

CORPORA = ["fomc_transcripts", "ungd", "us_presidential_speeches", "sotu", "eltec_deu"]
JUDGED, CASES = own_table("judged"), own_table("cases")


def cases(corpus, verdict):
    return CASES[(CASES["corpus"] == corpus) & (CASES["verdict"] == verdict)]


def language(corpus):
    return "de" if corpus.endswith("deu") else "en"


def store(data, results, corpus):
    if not (folder := results / corpus / "store").exists():
        tagged = corpus == "eltec"
        source = data / "ranking/eltec.conllu.xz" if tagged else corpus_file(data, corpus)
        mwe.annotate(source, folder, lang=language(corpus))
    return folder


def judge(corpus, question, expressions):
    """Count the rows for which the answer was yes."""
    rows = JUDGED[(JUDGED["corpus"] == corpus) & (JUDGED["question"] == question)]
    answers = rows.set_index("expression")["answer"].reindex(expressions)
    missing = f" (not judged: {' | '.join(answers.index[answers.isna()])})" * answers.hasnans
    return f"{question}: {count(answers == 'yes')}{missing}"


def scan(data, results, corpus):
    if not (results / corpus / "trace.json").exists():
        mwe.trace(store(data, results, corpus)).save(results / corpus)
    verdicts = mwe.Trace.load(results / corpus).verdicts
    flagged = verdicts[verdicts["verdict"].isin(CHANGES)]
    known = cases(corpus, "emerged")["expression"]
    yield f"{len(flagged)} changes"
    yield f"known emergences among the first 100: {count(known.isin(flagged['expression'][:100]))}"
    yield from (judge(corpus, each, flagged["expression"][:30]) for each in ("unit", "change"))


def shuffled(data, results, corpus):
    rows = pd.read_json(corpus_file(data, corpus), lines=True, dtype=False)
    rows["date"] = np.random.default_rng(0).permutation(rows["date"])
    if not (folder := results / corpus / "shuffled").exists():
        mwe.run(rows, folder, lang=language(corpus), diagnostics=False, patterns="ngram")
    verdicts, trends = mwe.Trace.load(folder).verdicts, mwe.Discovery.load(folder).trends
    changes = verdicts["verdict"].isin(CHANGES).sum()
    yield f"with shuffled dates, {changes} changes and {len(trends)} trends"


def discover(data, results, corpus):
    discovery = mwe.discover(store(data, results, corpus), patterns="ngram")
    trends, new = discovery.trends, cases(corpus, "new")
    yield judge(corpus, "listable", discovery.candidates["expression"][:100])
    yield f"{len(trends):,} trends; " + judge(corpus, "complete", trends["expression"][:30])
    if len(new):
        found = new.merge(trends, "left", "expression")
        year = pd.to_numeric(found["established"].str[:4])
        dated = year.between(found["onset_from"] - 5, found["onset_to"] + 5)
        for kinds in ["new"], ["new", "passing"]:
            yield f"{' or '.join(kinds)}, and dated: {count(found['trend'].isin(kinds) & dated)}"
        yield found[["expression", "trend", "first", "established"]].to_string()


if __name__ == "__main__":
    parts = {each.__name__: each for each in (scan, shuffled, discover)}
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("results", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--corpora", nargs="+")
    given = parser.parse_args()
    for corpus in given.corpora or [name for name in CORPORA if has_corpus(given.data, name)]:
        for part in given.parts:
            for line in parts[part](given.data, given.results, corpus):
                print(f"{corpus}: {line}", flush=True)

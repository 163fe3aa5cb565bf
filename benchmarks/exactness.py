"""Check scores against UCS, and the bulk tokenizer against the plain one:
`python benchmarks/exactness.py DATA`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import spacy

import mwe_components as mwe
from mwe_components.discovery.association import MEASURES, Contingency


def check_scores(path):
    ucs = pd.read_csv(path, sep="\t", comment="#", quoting=3)
    table = Contingency(*(ucs[name].to_numpy() for name in ("f", "f1", "f2", "N")))
    references = {
        "pmi": ucs["am.MI"] * np.log2(10),
        "t_score": ucs["am.t.score"],
        "log_likelihood": ucs["am.log.likelihood"],
        "log_dice": 14 + np.log2(ucs["am.Dice"]),
    }
    for name, reference in references.items():
        error = np.abs(MEASURES[name](table) - reference).max()
        print(f"{name}: largest difference from UCS over {len(ucs)} tables is {error:.1e}")


def check_tokens(path):
    attributes = ["ORTH", "SPACY"]
    tokens = different = 0
    with TemporaryDirectory() as store:
        store = mwe.annotate(path, store)
        nlp = spacy.blank(store.lang)
        for ours, theirs in zip(store.docs(nlp.vocab), mwe.read(path, nlp), strict=True):
            tokens += len(theirs)
            different += not np.array_equal(ours.to_array(attributes), theirs.to_array(attributes))
    print(
        f"{path.name}: {different} documents differ when split one by one, over {tokens:,} tokens"
    )


if __name__ == "__main__":
    data = Path(sys.argv[1])
    check_scores(data / "ranking/ucs-scores.tsv")
    for corpus in sorted(data.glob("corpora/*.jsonl.xz")):
        check_tokens(corpus)

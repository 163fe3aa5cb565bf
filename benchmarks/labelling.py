"""Score labelling from a few examples, and from none: `python benchmarks/labelling.py DATA`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import spacy

import mwe_components as mwe

DRAWS = 3


def balanced_accuracy(nlp, rows, key):
    """Label marked rows, and average over the idioms and their two senses."""
    docs = list(mwe.read(rows[["text", "target", "start", "end"]], nlp))
    labels = [doc.spans[key][0].label_ for doc in nlp.pipe(docs, disable=["mwe_ngrams"])]
    return (rows["label"] == labels).groupby([rows["target"], rows["label"]]).mean().mean()


def from_examples(rows, size, seed, unlabelled=False, **options):
    """Train on so many lines of each sense, and test on the others."""
    examples = rows.sample(frac=1, random_state=seed).groupby(["target", "label"]).head(size)
    rest = rows.drop(examples.index)
    trained = mwe.train([examples, *[rest[["text"]]] * unlabelled], **options)
    accuracy = balanced_accuracy(trained.pipeline(), rest, "mwe_usages")
    return accuracy, trained.scores["balanced_accuracy"].mean()


def main(data):
    rows = pd.read_json(data / "usage/planted.jsonl.xz", lines=True, dtype=False)
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_idioms")
    print(f"| `mwe_idioms` | {balanced_accuracy(nlp, rows, 'mwe_idioms'):.3f} | |", flush=True)
    trials = {
        "5 examples": (5, {}),
        "5 examples and unlabelled text": (5, {"unlabelled": True}),
        "3 examples": (3, {}),
        "10 examples": (10, {}),
        "5 examples, `lexical`": (5, {"method": "lexical"}),
    }
    for name, (size, options) in trials.items():
        scores = [from_examples(rows, size, seed, **options) for seed in range(DRAWS)]
        print("| {} | {:.3f} | {:.3f} |".format(name, *np.mean(scores, axis=0)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

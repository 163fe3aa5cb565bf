"""Fit the projection that makes an encoder's distances reflect sense.

    python corpus/fit_projection.py ENCODER semcor.jsonl.xz magpie.jsonl.xz

SemCor's rows have `lemma, sense, left, match, right`, and MAGPIE's are marked occurrences with a
`label`. The projection keeps the directions in which the senses of one word differ, over and above
how the uses of one sense differ. All words share it.
"""

import sys

import numpy as np
import pandas as pd

from mwe_components.usage.context.contexts import without_punctuation
from mwe_components.usage.context.encoder.encoder import PROJECTIONS, Encoder
from mwe_components.usage.context.encoder.files import EncoderFiles

DIMENSIONS = 192
WORDS = 12  # on each side


def read_magpie(path):
    rows = pd.read_json(path, lines=True, dtype=False)
    parts = [(t[:a], t[a:b], t[b:]) for t, a, b in rows[["text", "start", "end"]].to_numpy()]
    snippets = pd.DataFrame(parts, columns=["left", "match", "right"])
    return snippets.assign(lemma=rows["target"], sense=rows["label"])


def ambiguous(rows, most):
    """Keep the lemmas that have two senses with two uses, and at most so many uses of each."""
    rows = rows[rows.groupby(["lemma", "sense"])["sense"].transform("size") > 1]
    rows = rows[rows.groupby("lemma")["sense"].transform("nunique") > 1]
    return rows.sample(frac=1, random_state=0).groupby(["lemma", "sense"]).head(most)


def encode(encoder, rows):
    snippets = without_punctuation(rows[["left", "match", "right"]].to_numpy().tolist())
    return encoder.raw_vectors(
        [
            (" ".join(left.split()[-WORDS:]) + " ", match, " ".join(right.split()[:WORDS]))
            for left, match, right in snippets
        ]
    )


def scatter(vectors, rows, keys):
    """Return the covariance within the groups that these columns define."""
    groups = rows.groupby(keys).ngroup().to_numpy()
    residuals = vectors - pd.DataFrame(vectors).groupby(groups).mean().to_numpy()[groups]
    return residuals.T @ residuals / (len(vectors) - groups.max() - 1)


def main(name, semcor, magpie):
    encoder = Encoder(name, EncoderFiles.get(name).layer_for(None))
    sets = [
        ambiguous(pd.read_json(semcor, lines=True, dtype=False), 5),
        ambiguous(read_magpie(magpie), 20),
    ]
    vectors = [encode(encoder, rows) for rows in sets]
    centre, spread = np.vstack(vectors).mean(axis=0), np.vstack(vectors).std(axis=0)
    pairs = [((each - centre) / spread, rows) for each, rows in zip(vectors, sets, strict=True)]
    within = np.mean([scatter(*pair, ["lemma", "sense"]) for pair in pairs], axis=0)
    between = np.mean([scatter(*pair, ["lemma"]) for pair in pairs], axis=0) - within
    variances, axes = np.linalg.eigh(between)
    matrix = (axes * variances.clip(0) ** 0.25)[:, -DIMENSIONS:] / spread[:, None]
    path = PROJECTIONS / f"{name.split('/')[-1]}-{encoder.identity}.npz"
    path.parent.mkdir(exist_ok=True)
    np.savez(path, centre=centre, matrix=(matrix / np.abs(matrix).max()).astype(np.float16))
    print(f"Wrote {path} from {sum(map(len, sets)):,} uses.")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Fit the head that tells literal from idiomatic uses of English expressions.

    python corpus/fit_idioms.py magpie.jsonl.xz

It needs scikit-learn. The head is a logistic regression on the default encoder's states.
"""

import sys
import zlib

import numpy as np
from fit_projection import WORDS, read_magpie
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

from mwe_components.usage.context.contexts import without_punctuation
from mwe_components.usage.context.encoder.encoder import IDIOM_HEADS, Encoder
from mwe_components.usage.context.encoder.features import ENGLISH
from mwe_components.usage.context.encoder.files import EncoderFiles

MOST_USES = 25  # of an idiom in one sense
# How much of each state is read: the expression, its context, all pieces, and the four edges.
SCALES = np.array([1, 1, 0, 0.4, 0.4, 0.4, 0.4], np.float32)[:, None]


def fitted(points, rows):
    """Weigh both senses equally, and mostly by the idioms that have both."""
    is_idiomatic = rows["sense"] == "idiomatic"
    has_both = rows.groupby("lemma")["sense"].transform("nunique") > 1
    uses = rows.groupby(["lemma", "sense"])["sense"].transform("size")
    weights = np.where(has_both, 1, 0.15) / np.sqrt(uses)
    weights *= len(rows) / 2 / weights.groupby(is_idiomatic).transform("sum")
    return LogisticRegression(C=0.0003, max_iter=300).fit(points, is_idiomatic, weights)


def main(magpie):
    rows = read_magpie(magpie).sample(frac=1, random_state=0)
    rows = rows.groupby(["lemma", "sense"]).head(MOST_USES)
    encoder = Encoder(ENGLISH, EncoderFiles.get(ENGLISH).layer_for(None))
    snippets = [
        (" ".join(left.split()[-WORDS:]) + " ", match, " ".join(right.split()[:WORDS]))
        for left, match, right in without_punctuation(rows[["left", "match", "right"]].to_numpy())
    ]
    states = np.vstack(list(encoder.states_in_parts(snippets)))
    centre, scale = states.mean(axis=0), SCALES / states.std(axis=0)
    points = ((states - centre) * scale).reshape(len(states), -1)

    unseen = np.array([zlib.crc32(lemma.encode()) % 4 == 0 for lemma in rows["lemma"]])
    guesses = fitted(points[~unseen], rows[~unseen]).predict(points[unseen])
    accuracy = balanced_accuracy_score(rows["sense"][unseen] == "idiomatic", guesses)
    print(f"{accuracy:.2f} balanced accuracy on the uses of unseen idioms")

    model = fitted(points, rows)
    weights = (model.coef_.reshape(centre.shape) * scale).astype(np.float32)
    path = IDIOM_HEADS / f"{ENGLISH.split('/')[-1]}-{encoder.identity}.npz"
    path.parent.mkdir(exist_ok=True)
    np.savez(path, weights=weights, offset=model.intercept_[0] - (centre * weights).sum())
    print(f"Wrote {path} from {len(rows):,} uses.")


if __name__ == "__main__":
    main(*sys.argv[1:])

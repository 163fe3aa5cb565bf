"""Fit the linear probes that read from an encoder's states what kind of phrase a span is.

    python corpus/fit_syntax.py semcor.jsonl.xz magpie.jsonl.xz ENCODER...

It needs scikit-learn and en_core_web_sm. The parser says, of spans in SemCor's and MAGPIE's
sentences, whether their words hang together and what role they play. The two sets' own expressions
are the examples of lexical units, and other recurring n-grams are the counter-examples.
"""

import gzip
import random
import sys
import zlib
from collections import defaultdict

import numpy as np
import pandas as pd
import spacy
from fit_projection import read_magpie
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

from mwe_components.matching.inflection import inflections
from mwe_components.matching.lexicon import stop_words
from mwe_components.usage.context.contexts import without_punctuation
from mwe_components.usage.context.encoder.encoder import DATA, Encoder, edge_states
from mwe_components.usage.context.encoder.files import EncoderFiles
from mwe_components.usage.features import ROLES

PARTS = ["left", "match", "right"]
WINDOWS = [3, 5, 8, 14]  # words on each side


def listed_forms():
    """Map WordNet's expressions, with the first or the last word inflected, to their entries."""
    forms = {}
    with gzip.open(DATA / "wordnet-expressions.txt.gz", "rt", encoding="utf-8") as file:
        for entry in file.read().splitlines():
            first, _, rest = entry.partition(" ")
            inflected = [f"{form} {rest}" for form in inflections(first, "en")]
            forms |= dict.fromkeys([entry, entry + "s", *inflected], entry)
    return forms


def role_of(tokens):
    """Return a span's role in the parse, or None if its words only happen to be neighbours."""

    def is_attached(token):
        if token.head in tokens and token.head != token:
            return True
        # In "bound to fail", the parse joins "to" to "bound" through the verb that follows.
        links = token.dep_ in ("aux", "mark") and token.lower_ in ("to", "that")
        return links and token.head.dep_ in ("xcomp", "ccomp") and token.head.head in tokens

    root, *others = [token for token in tokens if not is_attached(token)]
    is_noun = root.pos_ in ("NOUN", "PROPN")
    if others or (is_noun and tokens[-1].dep_ == "prep"):
        return None
    if root.dep_ in ("amod", "compound", "nmod"):
        return "modifier"
    return "noun" if is_noun else "verb" if root.pos_ in ("VERB", "AUX") else "other"


def parsed_examples(texts, idioms):
    """Yield a few uses of each listed expression, and of each other n-gram that recurs."""
    uses, forms, function = defaultdict(list), listed_forms(), stop_words("en")
    parser = spacy.load("en_core_web_sm", exclude=["ner"])
    for doc in parser.pipe(" ".join(text.split()) for text in texts):
        words = [token for token in doc if token.text_with_ws != "-"]
        for length in (2, 3, 4):
            for tokens in zip(*(words[n:] for n in range(length)), strict=False):
                if all(token.is_alpha for token in tokens):
                    uses[" ".join(token.lower_ for token in tokens)].append(tokens)
    draw = random.Random(0)
    for text, found in uses.items():
        is_free = text not in forms and text not in idioms
        if is_free and (len(found) < 5 or function.issuperset(text.split())):
            continue
        wanted = 1 + (len(found) >= 12) if is_free else 6
        for tokens in draw.sample(found, min(wanted, len(found))):
            doc, start, end, role = tokens[0].doc, tokens[0].i, tokens[-1].i + 1, role_of(tokens)
            yield {
                "lemma": forms.get(text, text),
                **dict(
                    zip(PARTS, (doc[:start].text, doc[start:end].text, doc[end:].text), strict=True)
                ),
                "whole": float(role is not None),
                "unit": 0.0 if is_free else np.nan,
                "role": np.nan if role is None else ROLES.index(role),
            }


def examples(semcor, magpie):
    words, idioms = pd.read_json(semcor, lines=True, dtype=False), read_magpie(magpie)
    sentences = [idioms.sample(22_000, random_state=0), words[::16]]
    texts = pd.concat(each["left"] + " " + each["match"] + each["right"] for each in sentences)
    parsed = pd.DataFrame(parsed_examples(texts.unique(), {*idioms["match"].str.lower()}))
    units = words[words["match"].str.contains(" ") & words["match"].str[1:].str.islower()]
    units = units.assign(lemma=units["lemma"].str.replace("_", " "), sense="idiomatic")
    lengths = idioms[["match", "lemma"]].map(lambda text: len(text.split()))
    labelled = pd.concat(
        [units, idioms[(lengths["match"] == lengths["lemma"]) & (lengths["match"] <= 4)]]
    )
    labelled = labelled.sample(frac=1, random_state=0).groupby(["lemma", "sense"]).head(5)
    return pd.concat([parsed, labelled.assign(unit=(labelled["sense"] == "idiomatic") * 1.0)])


def fit(name, rows):
    encoder = Encoder(name, EncoderFiles.get(name).layer_for(None))
    windows = np.random.default_rng(0).choice(WINDOWS, len(rows))
    snippets = [
        (" ".join(left.split()[-words:]) + " ", match, " ".join(right.split()[:words]))
        for (left, match, right), words in zip(
            without_punctuation(rows[PARTS].to_numpy()), windows, strict=True
        )
    ]
    states = np.vstack([edge_states(each) for each in encoder.states_in_parts(snippets)])
    centre, spread = states.mean(axis=0), states.std(axis=0)
    states = (states - centre) / spread
    held_out = np.array([zlib.crc32(lemma.encode()) % 8 == 0 for lemma in rows["lemma"]])
    models = []
    for question in ("whole", "unit", "role"):
        answers = rows[question].to_numpy()
        train, test = (~np.isnan(answers) & side for side in (~held_out, held_out))
        models.append(LogisticRegression(C=0.002, max_iter=300).fit(states[train], answers[train]))
        accuracy = balanced_accuracy_score(answers[test], models[-1].predict(states[test]))
        print(f"{name}, {question}: {accuracy:.2f} balanced accuracy on unseen expressions")
    weights = np.vstack([model.coef_ for model in models]).T / spread[:, None]
    offsets = np.concatenate([model.intercept_ for model in models]) - centre @ weights
    path = DATA / "syntax" / f"{name.split('/')[-1]}-{encoder.identity}.npz"
    path.parent.mkdir(exist_ok=True)
    np.savez(path, weights=weights.astype(np.float32), offsets=offsets.astype(np.float32))
    print(f"Wrote {path} from {len(rows):,} spans.")


if __name__ == "__main__":
    rows = examples(*sys.argv[1:3])
    for name in sys.argv[3:]:
        fit(name, rows)

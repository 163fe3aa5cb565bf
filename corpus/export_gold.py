"""Turn labelled occurrences into reference Docs for `spacy train` and `spacy evaluate`.

    python corpus/export_gold.py corpus/sotu.jsonl corpus/labels.tsv corpus/gold.spacy

With several outputs, the documents are dealt out among them.
"""

import sys

import pandas as pd
from spacy.tokens import DocBin

import mwe_components as mwe

corpus, table, *outputs = sys.argv[1:]
labels = pd.read_csv(table, sep="\t", dtype={"id": str}).query("label != 'other'")
gold = []
for doc in mwe.read(corpus):
    rows = labels[labels["id"] == doc._.mwe_id].itertuples()
    spans = [
        doc.char_span(r.start, r.end, r.label, r.expression, alignment_mode="expand") for r in rows
    ]
    if spans:
        doc.spans["mwe_usages"] = spans
        gold.append(doc)
for number, output in enumerate(outputs):
    DocBin(docs=gold[number :: len(outputs)]).to_disk(output)

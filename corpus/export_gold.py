"""Turn labelled occurrences into reference Docs for `spacy evaluate`.

python corpus/export_gold.py corpus/sotu.jsonl corpus/labels.tsv corpus/gold.spacy
"""

import sys

import pandas as pd
from spacy.tokens import DocBin

import mwe_components as mwe

corpus, table, output = sys.argv[1:]
labels = pd.read_csv(table, sep="\t", dtype={"id": str}).query("label != 'other'")
gold = DocBin()
for doc in mwe.read(corpus):
    rows = labels[labels["id"] == doc._.mwe_id].itertuples()
    spans = [
        doc.char_span(r.start, r.end, r.label, r.expression, alignment_mode="expand") for r in rows
    ]
    if spans:
        doc.spans["mwe_usages"] = spans
        gold.add(doc)
gold.to_disk(output)

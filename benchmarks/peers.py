"""The peers' side of the speed benchmark: `python benchmarks/peers.py JOB INPUT ...`."""

import csv
import json
import sys
import time
from collections import Counter
from itertools import islice, pairwise


def texts(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            yield json.loads(line)["text"]


def write(rows, path):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def gensim_bigrams(source, output):
    from gensim.models.phrases import Phrases
    from gensim.utils import tokenize

    documents = (list(tokenize(text, lowercase=True)) for text in texts(source))
    phrases = Phrases(documents, min_count=5, threshold=-1, scoring="npmi")
    write(sorted(phrases.export_phrases().items(), key=lambda row: -row[1]), output)


def nltk_bigrams(source, output):
    from nltk import wordpunct_tokenize
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    documents = (wordpunct_tokenize(text.lower()) for text in texts(source))
    finder = BigramCollocationFinder.from_documents(documents)
    finder.apply_freq_filter(5)
    scored = finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)
    write(((" ".join(bigram), score) for bigram, score in scored), output)


def conllu_pairs(source, output):
    from conllu import parse_incr

    counts = Counter()
    with open(source, encoding="utf-8") as file:
        for sentence in parse_incr(file):
            for first, second in pairwise(sentence):
                if (first["upos"], second["upos"]) == ("ADJ", "NOUN"):
                    counts[f"{first['lemma']} {second['lemma']}".lower()] += 1
    write(counts.most_common(), output)


def spacy_store(source, output):
    import spacy
    from spacy.tokens import DocBin

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    docs = nlp.pipe(texts(source), n_process=2, batch_size=50)
    while len(shard := DocBin(["ORTH", "SENT_START"], docs=islice(docs, 500))):
        shard.to_disk(output)


def transformers_vectors(source, name, layers):
    """Print the time to encode snippets. They are sorted by length, so that few are padded."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name, n_layers=int(layers)).eval()
    with open(source, encoding="utf-8") as file:
        snippets = list(map("".join, json.load(file)))

    @torch.inference_mode()
    def timed():
        start, rows = time.perf_counter(), sorted(tokenizer(snippets)["input_ids"], key=len)
        for first in range(0, len(rows), 32):
            batch = tokenizer.pad({"input_ids": rows[first : first + 32]}, return_tensors="pt")
            states = sum(model(**batch, output_hidden_states=True).hidden_states[-3:])
            (states * batch["attention_mask"][..., None]).sum(dim=1)
        return time.perf_counter() - start

    print(min(timed(), timed()))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

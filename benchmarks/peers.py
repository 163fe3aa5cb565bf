"""The peers' side of the speed benchmark: `python benchmarks/peers.py JOB INPUT OUTPUT`."""

import csv
import json
import sys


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


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

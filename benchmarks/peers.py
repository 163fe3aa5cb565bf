"""The peers' side of the speed benchmark: `python benchmarks/peers.py JOB INPUT OUTPUT`."""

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


def gensim_token_lists(source, output):
    """Print the time from token lists to scored bigrams."""
    from gensim.models.phrases import Phrases
    from gensim.utils import tokenize

    documents = [list(map(sys.intern, tokenize(text, lowercase=True))) for text in texts(source)]
    start = time.perf_counter()
    Phrases(documents, min_count=5, threshold=-1, scoring="npmi").export_phrases()
    print(time.perf_counter() - start)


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


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

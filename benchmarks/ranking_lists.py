"""The lists of candidates that the ranking benchmarks share.

Each benchmark takes DATA, and STORES, a folder that keeps the annotated corpora between runs.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from data import corpus_file

import mwe_components as mwe
from mwe_components.discovery.measures import Resources, measure
from mwe_components.discovery.plan import Plan
from mwe_components.discovery.thesaurus.loading import load_thesaurus, thesaurus_for
from mwe_components.evaluation.gold_lists import comparable, read_gold
from mwe_components.evaluation.ranking import Ranking
from mwe_components.matching.patterns import PATTERNS
from mwe_components.parallel.workers import Workers
from mwe_components.settings import DiscoverySettings

CLASSICAL = ["count", "pmi", "npmi", "t_score", "log_likelihood", "log_dice", "m_b"]
CORPORA = {
    "eltec": ("ranking/eltec.conllu.xz", {}),
    "nerkor": ("ranking/nerkor.conllup.xz", {"lang": "hu"}),
    "sotu": (None, {"model": "en_core_web_sm"}),
    "ungd": (None, {}),
}
MYTHES_HU = "/usr/share/mythes/th_hu_HU_v2.dat"  # from Debian's mythes-hu


class List(NamedTuple):
    corpus: str
    pattern: str
    gold: str = "gold-en.txt.xz"
    thesaurus: str | None = None

    def __str__(self):
        return f"{self.corpus} {self.pattern}"

    def store(self, data, stores):
        path, options = CORPORA[self.corpus]
        folder = stores / self.corpus
        if not folder.exists():
            mwe.annotate(data / path if path else corpus_file(data, self.corpus), folder, **options)
        return mwe.Corpus.open(folder)

    def evaluate(self, data, stores):
        """Return the scores of `mwe evaluate ranking` by measure, and the run's record."""
        options = {"patterns": [self.pattern], "max_length": 2, "thesaurus": self.thesaurus}
        discovery = mwe.discover(self.store(data, stores), **options)
        scores = mwe.evaluate_ranking(discovery, data / "ranking" / self.gold).scores
        return scores.set_index("measure"), discovery.record

    def measure(self, data, stores):
        """Return the candidates with all their evidence, and which of them are true."""
        corpus, workers = self.store(data, stores), Workers()
        settings = DiscoverySettings(patterns=[self.pattern], max_length=2)
        thesaurus = load_thesaurus(self.thesaurus, None) or thesaurus_for(corpus, None, workers)
        plan = Plan.for_corpus(corpus, PATTERNS, settings)
        [measured] = measure(corpus, plan, Resources(thesaurus), settings, workers)
        gold = set(comparable(read_gold(data / "ranking" / self.gold)))
        expressions = comparable(measured.columns["expression"].to_pylist())
        return measured, np.array([expression in gold for expression in expressions])


PAPER = [
    List("nerkor", "adj-noun", "gold-hu-adj-noun.txt", MYTHES_HU),
    List("nerkor", "verb-acc", "gold-hu-verb-obj.txt", MYTHES_HU),
    List("sotu", "adj-noun"),
    List("sotu", "verb-obj"),
]
LISTS = [
    List("eltec", "adj-noun"),
    *PAPER[:2],
    List("ungd", "ngram"),
    *PAPER[2:],
    List("sotu", "ngram"),
]


def average_precision(values, true):
    return Ranking.of(values.astype(float), true, seed=0).scores(1)[1]


def folders(arguments):
    data, stores = map(Path, arguments)
    return data, stores


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)

"""From the `thesaurus` setting to a thesaurus."""

from pathlib import Path

from ...corpus.store.corpus import Corpus
from ...errors import MweError
from ...matching.lexicon import stop_words
from ...parallel.workers import Workers
from ...semantics.embedding import nearest
from ...semantics.vectors import WordVectors, vectors_for
from .reading import read_thesaurus, wordnet
from .synonym_sets import Sense, Thesaurus

_NEIGHBOURS = 10


def load_thesaurus(name: str | None, encoding: str | None) -> Thesaurus | None:
    """Read the thesaurus that a user named, if it is a file, before any long work."""
    if name in (None, "none", "corpus", "wordnet"):
        return None
    if not Path(name).is_file():
        raise MweError(f"{name}: there is no such thesaurus. Name a file, corpus, wordnet or none.")
    return read_thesaurus(Path(name), encoding)


def thesaurus_for(corpus: Corpus, name: str | None, workers: Workers) -> Thesaurus | None:
    """Return the thesaurus that is not a user's file: by default WordNet's, for English."""
    if name == "corpus":
        return distributional(vectors_for(corpus, None, workers), corpus.lang)
    return wordnet() if name == "wordnet" or (name is None and corpus.lang == "en") else None


def distributional(vectors: WordVectors, lang: str, neighbours: int = _NEIGHBOURS) -> Thesaurus:
    """Take each content word's nearest neighbours for its synonyms."""
    rows = [row for row, lemma in enumerate(vectors.lemmas) if lemma not in stop_words(lang)]
    lemmas = [vectors.lemmas[row] for row in rows]
    found = zip(lemmas, nearest(vectors.vectors[rows], neighbours).tolist(), strict=True)
    senses = (Sense([lemmas[row] for row in near if row >= 0], lemma) for lemma, near in found)
    return Thesaurus.of("corpus", senses)

"""From raw text to tokens, through a spaCy pipeline."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import cast

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import get_lang_class

from ...annotations import TOKENIZER, Document
from ...arrays import bounds_of
from ...errors import MweError
from ...matching.notation import Tokenizers
from ...matching.tokens import Tokens
from ..formats.rows import Text
from .batches import Batch
from .chunks import ChunkTokenizer
from .splitting import both_ways, has_rules, passages, tokenize


@lru_cache(4)
def load_pipeline(model: str | None, lang: str | None) -> Language:
    """Load a pipeline by name or path, once in each process. Without a name it is blank."""
    if not model and lang in ("ko", "vi"):  # written with spaces, so their libraries are optional
        return blank_pipeline(lang)
    name = model or f"blank:{lang}"
    try:
        nlp = spacy.load(name)
    except OSError as error:
        advice = "" if Path(name).exists() else f" Try: python -m spacy download {name}"
        raise MweError(f"There is no spaCy pipeline {name!r}.{advice}") from error
    except (ImportError, ValueError) as error:
        advice = "" if model else " If spaces separate the words, --lang xx needs no library."
        cause = " ".join(str(error).split())
        raise MweError(f"spaCy cannot load {name!r}: {cause}{advice}") from error
    if lang not in (None, nlp.lang) and model is not None:
        raise MweError(f"The pipeline {model} is for the language {nlp.lang}, not {lang}.")
    return nlp


@lru_cache(4)
def blank_pipeline(lang: str) -> Language:
    """Make a pipeline for text that is tokenised already, without any library that it may lack."""
    try:
        return spacy.blank(lang)
    except ImportError:
        return spacy.blank(lang, config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZER}}})


def target_tokenizers(lang: str) -> Tokenizers:
    """Return the functions that split targets for a corpus in this language."""
    return both_ways(blank_pipeline(lang).tokenizer)


def language_of(model: str | None, lang: str | None) -> str:
    """Return spaCy's code for the language of a pipeline, or else for the named one."""
    if model:
        return load_pipeline(model, lang).lang or "xx"
    try:
        return get_lang_class(str(lang)).lang or "xx"
    except ImportError:
        raise MweError(
            f"spaCy has no language {lang!r}. Give a code such as en or de, or xx for any other."
        ) from None


def is_plain(nlp: Language) -> bool:
    """Tell whether a pipeline is spaCy's rule-based tokenizer and nothing more."""
    return not nlp.pipe_names and has_rules(nlp.tokenizer)


def make_doc(nlp: Language, text: Text) -> Doc:
    """Tokenise a text, and put its date and marks on it before any component sees it."""
    return text.document.put_on(tokenize(nlp.tokenizer, text.text))


def annotate_texts(nlp: Language, batch: Batch) -> Tokens:
    """Run a pipeline over a batch of texts."""
    if is_plain(nlp):
        return _chunk_tokenizer(nlp, threading.get_ident())(batch, nlp.lang or "xx")
    texts = list(map(Text, batch.texts.to_pylist(), batch.documents))
    # A parser's memory grows with the text in a batch, so a long document goes in passages.
    cuts = [passages(text.text) for text in texts]
    pieces = [
        Text(passage, text.document._replace(marks=())) if len(parts) > 1 else text
        for text, parts in zip(texts, cuts, strict=True)
        for passage in parts
    ]
    batch_size = max(1, 50_000 // max(1, *(len(piece.text) for piece in pieces)))
    docs = nlp.pipe((make_doc(nlp, piece) for piece in pieces), batch_size=batch_size)
    tokens = Tokens.from_docs(list(docs))
    firsts = bounds_of([len(parts) for parts in cuts])
    documents = [
        _joined(text.document, parts, tokens.documents[first : first + len(parts)])
        for text, parts, first in zip(texts, cuts, firsts.tolist(), strict=False)
    ]
    return replace(tokens, documents=documents, bounds=tokens.bounds[firsts])


def _joined(whole: Document, parts: Sequence[str], annotated: Sequence[Document]) -> Document:
    """Gather the spans that components set on a document's passages."""
    if len(parts) == 1:
        return annotated[0]
    origins = bounds_of([len(part) for part in parts]).tolist()
    found = [
        mark._replace(start=origin + mark.start, end=origin + mark.end)
        for origin, document in zip(origins, annotated, strict=False)
        for mark in document.marks
    ]
    replaced = {mark.key for mark in found}
    return whole._replace(marks=(*(m for m in whole.marks if m.key not in replaced), *found))


@lru_cache(32)
def _chunk_tokenizer(nlp: Language, thread: int) -> ChunkTokenizer:
    """Return a thread's own tokenizer. Its cache cannot be shared by a Dask worker's threads."""
    return ChunkTokenizer(cast(Tokenizer, nlp.tokenizer), is_stock=nlp.path is None)

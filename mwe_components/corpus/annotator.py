"""From raw text to tokens, through a spaCy pipeline."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..errors import MweError
from ..matching.tokens import Tokens
from .rows import Text
from .tokenizer import ChunkTokenizer


@lru_cache(4)
def load_pipeline(model: str | None, lang: str | None) -> Language:
    """Load a pipeline by name or path, once in each process. Without a name it is blank."""
    name = model or f"blank:{lang or 'en'}"
    try:
        nlp = spacy.load(name)
    except OSError as error:
        advice = "" if Path(name).exists() else f" Try: python -m spacy download {name}"
        raise MweError(f"There is no spaCy pipeline {name!r}.{advice}") from error
    except (ImportError, ValueError) as error:
        raise MweError(f"spaCy cannot load {name!r}: {' '.join(str(error).split())}") from error
    if lang not in (None, nlp.lang) and model is not None:
        raise MweError(f"The pipeline {model} is for the language {nlp.lang}, not {lang}.")
    return nlp


def is_plain(nlp: Language) -> bool:
    """Tell whether a pipeline is spaCy's rule-based tokenizer and nothing more."""
    return not nlp.pipe_names and type(nlp.tokenizer) is Tokenizer


def make_doc(nlp: Language, text: Text) -> Doc:
    """Tokenise a text, and put its date and marks on it before any component sees it."""
    return text.document.put_on(nlp.tokenizer(text.text))


def annotate_texts(nlp: Language, texts: Sequence[Text]) -> Tokens:
    """Run a pipeline over a batch of texts."""
    if is_plain(nlp):
        return _chunk_tokenizer(nlp.tokenizer)(texts, nlp.lang or "xx")
    docs = (make_doc(nlp, text) for text in texts)
    # A parser's memory grows with the text in a batch, so long documents go one at a time.
    batch_size = max(1, 50_000 // max(1, *(len(text.text) for text in texts)))
    return Tokens.from_docs(list(nlp.pipe(docs, batch_size=batch_size)))


_chunk_tokenizer = lru_cache(4)(ChunkTokenizer)

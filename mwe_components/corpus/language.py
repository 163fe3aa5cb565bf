"""Detecting the language of input that does not name it."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice

import pycld2
import regex
from spacy.util import get_lang_class

from ..errors import MweError
from ..settings import CorpusSettings
from .formats.annotated.token_lines import Lines
from .formats.rows import Fields, InputFile

logger = logging.getLogger(__name__)

DEFAULT = "en"
_DOCUMENTS, _CHARACTERS = 100, 500  # from the middle of each document
_NO_TEXT = regex.compile(r"<[^<>]*>|&#?\w+;|[^\p{L}\p{M}\p{P}]+")
_CODES = {"iw": "he", "no": "nb", "zh-Hant": "zh", "bs": "hr", "ms": "id"}  # CLD2's, and spaCy's


def detect_language(files: list[InputFile], settings: CorpusSettings) -> str:
    """Return spaCy's code for the language of some files, with a warning unless it is English."""
    each = _DOCUMENTS // len(files) + 1
    sample = " ".join(text for file in files for text in _excerpts(file, each, settings))
    is_clear, _, ((name, code, *_), *_) = pycld2.detect(_NO_TEXT.sub(" ", sample))
    if not is_clear or code == DEFAULT:
        return DEFAULT
    advice = "For another language, give --lang."
    code = _CODES.get(code, code)
    try:
        get_lang_class(code)
    except ImportError:
        code, advice = "xx", f"spaCy has no rules for it, so general ones apply. {advice}"
    logger.warning(f"Reading the text as {name.title()} ({code}). {advice}")
    return code


def _excerpts(file: InputFile, documents: int, settings: CorpusSettings) -> Iterator[str]:
    # A fault is reported with its place when the file is read in full.
    with suppress(MweError), closing(file.entries()) as entries:  # type: ignore[type-var]
        for _, row, content in islice(entries, documents):
            if content is None:
                content, _ = Fields.among(tuple(row), settings).read(row)
            if isinstance(content, Lines):
                yield " ".join(_words(content))
            else:
                yield _middle(str(content), _CHARACTERS)


def _words(lines: Lines) -> Iterable[str]:
    place = lines.layout.columns.index("FORM")
    rows = (line.split("\t") for line in _middle(lines.text, 20 * _CHARACTERS).split("\n"))
    return (row[place] for row in rows if len(row) > place and not row[0].startswith("#"))


def _middle(text: str, size: int) -> str:
    return text[max(len(text) - size, 0) // 2 :][:size]

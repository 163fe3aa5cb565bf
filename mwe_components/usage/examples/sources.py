"""Separating a trainer's inputs into labelled examples and unlabelled text."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...annotations import USAGES
from ...corpus.formats.rows import InputFile
from ...corpus.inputs import SPREADSHEETS, TABLES, Inputs, Source, entries_of
from ...corpus.language import detect_language
from ...corpus.tokenize.annotator import language_of
from ...errors import MweError
from ...settings import CorpusSettings
from .reading import Label, gold_spans, has_labels, label_of, labels_in, table_file

_ROWS_SEEN = 100  # in looking for the columns of labels


@dataclass
class Sources:
    """The examples, the inputs that have none, and the language if the Docs know it."""

    settings: CorpusSettings
    labels: list[Label] = field(default_factory=list)
    unlabelled: list[Any] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    known_lang: str | None = None

    @classmethod
    def of(cls, source: Source, settings: CorpusSettings) -> "Sources":
        """Read the examples."""
        sources = cls(settings)
        for number, entry in enumerate(chain(*entries_of(source)), 1):
            if isinstance(entry, Doc):
                sources.known_lang = entry.lang_ or None
                if not sources._add_doc(entry, f"Doc {number}"):
                    sources.unlabelled.append(entry)
                continue
            inputs = Inputs.of([entry], settings, ())
            # Only a DocBin's reader needs a language, and only for a vocabulary.
            opened = inputs.opened(replace(settings, lang=settings.lang or "xx"))
            rest = [
                item
                for item, file in zip(inputs.items, opened, strict=True)
                if not sources._add_file(item, file, inputs)
            ]
            # A whole folder is kept as it is, since its files are named by their paths in it.
            sources.unlabelled += [entry] if len(rest) == len(opened) else rest
        if not sources.labels:
            raise MweError(
                "The input has no labelled example. A table needs the columns expression, usage "
                f"and text, and Docs need labelled spans under doc.spans[{USAGES!r}]."
            )
        return sources

    def language(self) -> str | None:
        """Return the language that is named, known or detected. Without any text there is none."""
        settings, texts = self.settings, [label.text for label in self.labels if label.text]
        if settings.model or (lang := settings.lang or self.known_lang):
            return language_of(settings.model, None if settings.model else lang)
        file = InputFile("", "", lambda: ((0, {}, text) for text in texts))
        return detect_language([file], settings) if texts else None

    def _add_doc(self, doc: Doc, where: str) -> bool:
        spans = gold_spans(doc, USAGES)
        self.labels += [label_of(span, where) for span in spans]
        return bool(spans)

    def _add_file(self, item: Any, file: Any, inputs: Inputs) -> bool:
        """Read a file's or a DataFrame's examples, and tell whether it is a source of such."""
        if not isinstance(file, InputFile):
            return False
        kind, is_source = inputs.formats[item] if isinstance(item, Path) else "", False
        if kind == ".spacy":
            docs = ((doc, f"{file.name}, document {place}") for place, _, doc in file.entries())
            is_source = sum(self._add_doc(*each) for each in docs) > 0
        elif kind in TABLES or not kind:  # a DataFrame has no format
            file = table_file(item, self.settings.encoding) if kind in SPREADSHEETS else file
            with suppress(MweError):  # the reader of corpora will say what is wrong with it
                is_source = any(has_labels(row) for _, row, _ in islice(file.entries(), _ROWS_SEEN))
            if is_source:
                self.labels += labels_in(file, self.settings, prefer_text=True)
        self.paths += [str(item)] * (is_source and isinstance(item, Path))
        return is_source

"""One pass over a source, which gives every format's documents their ids and dates."""

import logging
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..annotations import Document, meta_of, meta_packer
from ..errors import MweError
from ..settings import CorpusSettings, side_files
from .dates.dating import Dating
from .dates.parsing import parse_date
from .fields import field_text
from .files.cells import column_key
from .formats.annotated.token_lines import Lines
from .formats.rows import NO_FIELD, Fields, InputFile, Text, missing_field
from .inputs import Inputs, Source, entries_of
from .language import DEFAULT, detect_language
from .metadata import Metadata, metadata_file
from .store.corpus import Corpus
from .subcorpus import Subcorpus
from .tokenize.annotator import language_of

logger = logging.getLogger(__name__)

_SAMPLED_FILES = 20


class Reading:
    """Yields a source's raw texts, annotated documents, Docs and stores, in order.

    `side_files` are other inputs, such as a target list, which a folder's corpus leaves out.
    `settings` has the language, also if it was not named. `fields` gathers the names of the
    documents' other fields. Documents outside the `subcorpus` are left out, but stores come whole:
    whoever reads one applies it, and calls `finish`.
    """

    def __init__(
        self, source: Source, settings: CorpusSettings, side_files: Collection[str] = ()
    ) -> None:
        self.subcorpus = Subcorpus.of(settings)
        entries, self._stream = entries_of(source)
        sides = [*side_files, *filter(None, [settings.metadata])]
        inputs = Inputs.of(entries, settings, {Path(file).resolve() for file in sides})
        self.settings = settings = replace(settings, lang=_language(inputs, settings))
        self.sources = inputs.opened(settings)
        self.paths = [fspath(entry) for entry in entries if isinstance(entry, str | PathLike)]
        self.stores = [each for each in self.sources if isinstance(each, Corpus)]
        stored = (path for store in self.stores for path in store.inputs)
        # The files that no output may replace.
        self.inputs = list(dict.fromkeys([*self.paths, *stored, *sides]))
        self._fields = lru_cache(partial(Fields.among, settings=settings))
        self._files = [source for source in self.sources if isinstance(source, InputFile)]
        table = [metadata_file(settings)] if settings.metadata and self._files else []
        self.dating = Dating(table + self._files, self._fields, settings)
        self._metadata = Metadata(table[0], settings, self.dating.date_of) if table else None
        self.fields: dict[str, None] = {}
        self._ids: set[str] = set()
        self._unlisted: list[str] = []
        if self._files:
            self._check_named(table + self._files)
            self._check_listed()

    @classmethod
    def of(cls, source: Source, options: Mapping[str, Any]) -> "Reading":
        """Prepare to read a source as a job's options ask."""
        return cls(source, CorpusSettings.pick(options), side_files(options))

    def __iter__(self) -> Iterator[Text | Lines | Doc | Corpus]:
        number = 0
        for source in chain(self.sources, self._stream):
            items = self._read(source) if isinstance(source, InputFile) else [source]
            if isinstance(source, Corpus | Doc):
                own = source.fields if isinstance(source, Corpus) else meta_of(source)
                self.fields |= dict.fromkeys(own)
            if self.subcorpus is None or isinstance(source, Corpus):
                number += source.size["documents"] if isinstance(source, Corpus) else 0
                yield from items
                continue
            for item in items:
                number += 1
                yield from self._admitted(item, str(number))

    def _admitted(self, item: Any, number: str) -> Iterator[Text | Lines | Doc]:
        """Yield an item of the subcorpus. Without an id, it keeps its number in the whole input."""
        assert self.subcorpus is not None
        document = Document.of(item) if isinstance(item, Doc) else item.document
        date = parse_date(
            document.date, self.settings.date_format if isinstance(item, Doc) else None
        )
        if self.subcorpus.admits(named := document._replace(id=document.id or number, date=date)):
            if not isinstance(item, Doc):
                item = item._replace(document=named)
            elif document.id is None:
                item = item.copy()
                item._.mwe_id = number
            yield item

    def finish(self) -> None:
        """After reading, refuse an empty subcorpus, and warn of documents without metadata."""
        if self.subcorpus is not None:
            self.subcorpus.check(self.fields)
        if self._unlisted:
            logger.warning(
                f"{self.settings.metadata} has no row for {len(self._unlisted):,} documents, "
                f"such as {self._unlisted[0]}."
            )

    def _read(self, source: InputFile) -> Iterator[Text | Lines | Doc]:
        fields_among, date_of, ids = self._fields, self.dating.date_of, self._ids
        weighted = bool(self.settings.count_field)
        pack = meta_packer()
        row, known = None, None
        for place, row, content in source.entries():
            try:
                fields = fields_among(tuple(row))
                marks: Any = ()
                if content is None:
                    content, marks = fields.read(row)
                name, date = fields.name(row), date_of(source, place, row, fields)
                # Rows that mark occurrences may come from one document.
                if name is not None and not marks:
                    if name in ids and not (isinstance(content, Doc) and content.spans):
                        raise _duplicate(name)
                    ids.add(name)
                others = fields.others(row) if len(fields.ours) < len(row) else None
                if self._metadata is not None:
                    if key := self._metadata.find(name, source.name):
                        date = self._metadata[key] or date
                        others, known = _joined(others or {}, self._metadata.fields[key]), None
                    else:
                        self._unlisted.append(name or source.name)
                weight = fields.weight(row) if weighted or fields.count else 1
                if others and fields is not known:
                    self.fields |= dict.fromkeys(others)
                    known = fields
                document = Document(name, date, weight, marks, pack(others) if others else b"")
            except MweError as error:
                raise source.fault(place, error) from None
            if isinstance(content, str):
                yield Text(content, document)
            elif isinstance(content, Lines):
                yield content._replace(document=document)
            else:
                yield document.put_on(content)
        if row is None and len(self.sources) > 1:
            logger.warning(f"{source.name} holds no documents.")

    def _check_named(self, files: list[InputFile]) -> None:
        """Check that the fields which the user named exist. The first row usually settles it."""
        named = {"--date-field": self.settings.date_field, "--id-field": self.settings.id_field}
        for option, wanted in named.items():
            if wanted in (None, NO_FIELD):
                continue
            names: dict[Any, str] = {}
            for _, row, _ in chain.from_iterable(source.entries() for source in files):
                if not row.keys() <= names.keys():
                    names.update((name, column_key(name)) for name in row)
                    if column_key(wanted) in names.values():
                        break
            else:
                raise files[0].fault(0, missing_field(wanted, names, option))

    def _check_listed(self) -> None:
        """Refuse a metadata table that lists none of the documents."""
        if self._metadata is None:
            return
        name = None
        for source in self._files:
            for _, row, _ in source.entries():
                name = self._fields(tuple(row)).name(row)
                if self._metadata.find(name, source.name):
                    return
        raise MweError(
            f"{self.settings.metadata}: no row names a document, such as {name or source.name!r}. "
            "Name the column that does with --id-field."
        )


def _language(inputs: Inputs, settings: CorpusSettings) -> str:
    """Take the language from the settings, or from input that knows it, or else detect it."""
    if settings.model or settings.lang:
        return language_of(settings.model, settings.lang)
    for item in inputs.items:
        if isinstance(item, Corpus | Doc):
            return item.lang if isinstance(item, Corpus) else item.lang_ or "xx"
    # Detection needs only the words, so a fault in the dates or columns must not stop it.
    bare = replace(settings, lang="xx", date_field=NO_FIELD, columns=settings.columns or "word")
    files: Any = inputs.spread(_SAMPLED_FILES).opened(bare)
    return detect_language(files, bare) if files else DEFAULT


def _joined(own: dict[str, Any], listed: Mapping[str, Any]) -> dict[str, Any]:
    """Add the metadata's fields to a document's own. Where they disagree, both are kept."""
    for name, value in listed.items():
        present = field_text(own.get(name))
        if not present:
            own[name] = value
        elif value and value != present:
            own[f"metadata.{name}"] = value
    return own


def _duplicate(name: str) -> MweError:
    return MweError(
        f"an earlier document also has the id {name!r:.80}. Name a field that tells them apart "
        "with --id-field, or number the documents with --id-field none"
    )

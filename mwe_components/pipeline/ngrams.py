"""The `mwe_ngrams` component."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import WINDOW, Document, Mark, add_spans
from ..corpus.files.target_lists import read_targets
from ..corpus.tokenize.splitting import both_ways
from ..errors import MweError, check_format
from ..matching.doc_search import DocSearch
from ..matching.matches import Matches
from ..matching.patterns import known_patterns
from ..matching.targets import TargetFinder
from ..matching.words import Words
from .component import Component, Spans

FORMAT = 1
_SHORT = 300  # tokens
_MANY = 2000  # targets, from which the array code is the quicker for a batch


class NgramFinder(Component):
    """Marks each occurrence of the targets, with its context window."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        targets: Sequence[str],
        lemmas: bool,
        gap: int,
        pair_patterns: Mapping[str, Any],
        window: int | str,
        spans_key: str,
    ) -> None:
        super().__init__(name, window=window, spans_key=spans_key)
        self._tokenizers = both_ways(nlp.tokenizer)
        self._compile = partial(
            TargetFinder.compile, lemmas=lemmas, gap=gap, patterns=known_patterns(pair_patterns)
        )
        self.finder = self._compile(targets, self._tokenizers)
        self._has_list = bool(targets)  # even an empty one, as after a scan that found nothing
        self._searches: dict[str, DocSearch] = {}

    @property
    def targets(self) -> list[str]:
        """The targets, as written."""
        return list(self.finder.targets)

    def add_targets(self, targets: Iterable[str]) -> None:
        """Look for these targets as well."""
        self.finder = self._compile([*self.targets, *targets], self._tokenizers)
        self._has_list = True

    def add_expressions(self, names: Collection[str]) -> None:
        """Add the names that are valid as targets. The name of a marked span need not be."""
        try:
            self.add_targets(names)
        except MweError:
            self.add_targets(filter(self._is_target, names))

    def _is_target(self, name: str) -> bool:
        try:
            self._compile([name], self._tokenizers)
        except MweError:
            return False
        return True

    def initialize(
        self,
        get_examples: object = None,
        *,
        nlp: Language | None = None,
        targets_file: str | Path | None = None,
    ) -> None:
        """Add the targets of a file. They are saved with the pipeline, which then needs no file."""
        if nlp is not None:  # its tokenizer may have changed since this component was made
            self._tokenizers = both_ways(nlp.tokenizer)
            self.finder = self._compile(self.targets, self._tokenizers)
        if targets_file is not None:
            self.add_targets(read_targets(targets_file))

    @property
    def attributes(self) -> Sequence[str]:
        """The token attributes that `find` reads."""
        return self.finder.attributes

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one Doc. A short one that cannot hold a target skips the array code."""
        if self._annotated_alone(doc):
            return doc
        if self._has_list and len(doc) <= _SHORT and not self.finder.may_occur(doc):
            doc.spans.setdefault(self.spans_key)
        else:
            super().annotate([doc])
        return doc

    def annotate(self, docs: Sequence[Doc], documents: Sequence[Document] | None = None) -> None:
        """Set the spans of a batch of Docs."""
        if len(self.finder.targets) < _MANY:
            docs = list(filterfalse(self._annotated_alone, docs))
        if docs:
            super().annotate(docs)

    def _annotated_alone(self, doc: Doc) -> bool:
        """Set a Doc's spans by the quick search for plain targets, if that can."""
        finder, lang, key = self.finder, doc.lang_, self.spans_key
        if not (self._has_list and finder.trie.is_plain) or finder.pairs:
            return False
        if (search := self._searches.get(lang)) is None or search.finder is not finder:
            search = self._searches[lang] = DocSearch(finder, lang or "xx")
        if (found := search(doc)) is None:
            return False
        spans, marks = [], []
        for target, members in found:
            start, end = members[0], members[-1] + 1
            spans.append((key, target, target, start, end))
            if end - start > len(members) or self.window != WINDOW:
                low, high = doc[start].idx, doc[start:end].end_char
                offsets = tuple(doc[at].idx - low for at in members)
                marks.append(Mark(low, high, key, target, target, offsets, self.window))
        add_spans(doc, key, spans, marks)
        return True

    def find(self, words: Words, spans: Spans) -> tuple[Matches, None]:
        """Find the targets."""
        if not self._has_list:
            raise MweError(f'{self.name} has no targets. Add config={{"targets": ["red tape"]}}.')
        for pattern in self.finder.pairs if len(words) else ():
            pattern.check(words.tokens.strings)
        return self.finder(words), None

    def to_files(self) -> dict[str, bytes]:
        """Serialise the targets."""
        state = {"format": FORMAT, "targets": self.targets if self._has_list else None}
        return {"targets.json": json.dumps(state, ensure_ascii=False).encode()}

    def from_files(self, files: Mapping[str, bytes], place: object) -> None:
        """Replace the targets by serialised ones."""
        try:
            state = json.loads(files["targets.json"])
            version, targets = int(state["format"]), state["targets"]
        except (KeyError, TypeError, ValueError) as error:
            raise MweError(f"{place}: targets.json is missing or damaged.") from error
        check_format(place, "list of targets", version, FORMAT)
        # Also when the config has the same targets: the tokenizer's rules were loaded after it.
        self.finder = self._compile(targets or [], self._tokenizers)
        self._has_list = targets is not None

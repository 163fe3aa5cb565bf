"""The `mwe_ngrams` component."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from spacy.language import Language

from ..corpus.target_lists import read_targets
from ..errors import MweError
from ..matching.matches import Matches
from ..matching.targets import TargetFinder
from ..matching.words import Words
from .finder import Finder


class NgramFinder(Finder):
    """Marks each occurrence of the targets, with its context window."""

    attributes = ("ORTH", "SENT_START")

    def __init__(
        self, nlp: Language, name: str, *, targets: Sequence[str], window: int | str, spans_key: str
    ) -> None:
        super().__init__(name, window=window, spans_key=spans_key)
        self._nlp = nlp
        self._finder = TargetFinder.compile(targets, nlp.tokenizer)

    @property
    def targets(self) -> list[str]:
        """The targets, as written."""
        return list(self._finder.targets)

    def add_targets(self, targets: Iterable[str]) -> None:
        """Look for these targets as well."""
        self._finder = TargetFinder.compile([*self.targets, *targets], self._nlp.tokenizer)

    def initialize(
        self,
        get_examples: object = None,
        *,
        nlp: Language | None = None,
        targets_file: str | Path | None = None,
    ) -> None:
        """Add the targets of a file. They are saved with the pipeline, which then needs no file."""
        if targets_file is not None:
            self.add_targets(read_targets(Path(targets_file)))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialise the targets."""
        return json.dumps({"format": 1, "targets": self.targets}, ensure_ascii=False).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Replace the targets by serialised ones."""
        self._finder = TargetFinder.compile(json.loads(data)["targets"], self._nlp.tokenizer)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the targets in a folder."""
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, "targets.json").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load the targets from a folder."""
        return self.from_bytes(Path(path, "targets.json").read_bytes())

    def find(self, words: Words) -> Matches:
        """Find the targets."""
        if not self._finder.targets:
            raise MweError(f'{self.name} has no targets. Add config={{"targets": ["red tape"]}}.')
        return self._finder(words)

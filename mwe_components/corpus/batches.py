"""Documents that are not yet tokenised or parsed, in groups that each make a shard."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import pyarrow as pa

from ..annotations import Document

Item = TypeVar("Item")

# A shard is the unit of work and of memory. With a trained pipeline it is a minute's work at most.
SHARD_CHARACTERS = 8_000_000
PIPELINE_SHARD_CHARACTERS = 500_000
SHARD_DOCUMENTS = 50_000


@dataclass(frozen=True, eq=False)
class Batch:
    """Texts and their documents' fields as columns, in which form they reach a worker quickly."""

    texts: pa.Array
    fields: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, items: Sequence[Any]) -> "Batch":
        """Gather items that each have a `text` and a `document`."""
        texts = pa.array([item.text for item in items], pa.large_string())
        return cls(texts, list(zip(*(item.document for item in items), strict=True)))

    @property
    def documents(self) -> list[Document]:
        """What is known about each text."""
        return Document.from_columns(*self.fields)


def grouped(
    items: Iterable[Item], size: Callable[[Item], int], limit: int, most: int | None = None
) -> Iterator[list[Item]]:
    """Close a group when its sizes reach the limit, or it has `most` items, or a shard's worth."""
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= limit or len(group) == (most or SHARD_DOCUMENTS):
            yield group
            group, total = [], 0
    if group:
        yield group

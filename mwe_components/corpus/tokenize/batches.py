"""Documents that are not yet tokenised or parsed, in groups that each make a shard."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

import pyarrow as pa

from ...annotations import Document

Item = TypeVar("Item")

# A shard is the unit of work and of memory. With a trained pipeline it is a minute's work at most.
SHARD_CHARACTERS = 8_000_000
PIPELINE_SHARD_CHARACTERS = 500_000
SHARD_DOCUMENTS = 50_000


@dataclass(frozen=True, eq=False)
class Batch:
    """Texts and their documents' fields, as columns, which are quick to send to a worker."""

    texts: pa.Array
    fields: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, items: Iterable[Any]) -> "Batch":
        """Gather items that each have a `text` and a `document`."""
        texts, cells, width = [], [], len(Document._fields)
        for item in items:  # holding on to them would keep the garbage collector busy
            texts.append(item.text)
            cells += item.document
        return cls(pa.array(texts, pa.large_string()), [cells[n::width] for n in range(width)])

    @property
    def documents(self) -> list[Document]:
        """What is known about each text."""
        return Document.from_columns(*self.fields)


def grouped(
    items: Iterable[Item], size: Callable[[Item], int], limit: int, most: int | None = None
) -> Iterator[Iterator[Item]]:
    """Group items until their sizes reach the limit, or there are `most` (a shard's by default).

    Each group must be read before the next.
    """

    def group(first: Item) -> Iterator[Item]:
        total = 0
        for item in islice(chain([first], rest), most or SHARD_DOCUMENTS):
            yield item
            if (total := total + size(item)) >= limit:
                return

    return map(group, rest := iter(items))

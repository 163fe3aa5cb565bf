"""How each candidate is most often written, with its capitals, hyphens and apostrophes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats, Ints, run_starts
from ...matching.words import GLUE
from .streams import StreamFile


@dataclass(frozen=True, eq=False)
class WrittenForms:
    """Candidate `rows[i]` is written as `texts[i]` on `counts[i]` occasions.

    The plain form, which is the folded words with spaces between them, is not listed.
    """

    rows: Ints
    texts: pa.Array
    counts: Floats

    @classmethod
    def of(
        cls,
        part: StreamFile,
        saved: dict[str, Any],
        rows: Ints,
        members: list[Ints],
        documents: Ints,
        typed: bool,
    ) -> "WrittenForms":
        """Count one shard's forms. A usually lower-case word loses a capital after punctuation.

        A `typed` pair is named by its lemmas, so all its forms are listed.
        """
        lowered = part.usually_lower.take(saved["own words"]) & ~np.roll(saved["starts"], 1)
        styled = saved["styled"] & ~(lowered & saved["titled"])
        marked = styled | (saved["glue"] > 0)
        flags = [*(marked.take(each) for each in members[:-1]), styled.take(members[-1])]
        chosen = np.flatnonzero(np.logical_or.reduce(flags) | typed)
        members = [each.take(chosen) for each in members]

        # Codes of words and of what joins them. The plain words follow the written ones.
        pieces = []
        for at, following in zip(members, [*members[1:], None], strict=True):
            plain = saved["own words"].take(at) + np.int64(len(saved["spellings"]))
            pieces.append(np.where(styled.take(at), saved["written"].take(at), plain))
            if following is not None:
                pieces.append(saved["glue"].take(at) * (following == at + 1))
        keys = rows.take(chosen).astype(np.int64)
        for codes in pieces:
            keys = keys * 1_000_000_007 + codes
        kinds, distinct = pd.factorize(keys)
        samples = np.empty(len(distinct), np.int64)
        samples[kinds] = np.arange(len(kinds))
        words = pa.concat_arrays([saved["spellings"], saved["vocabulary"]])
        glue = pa.array(GLUE, pa.large_string())
        texts = [(glue if n % 2 else words).take(codes[samples]) for n, codes in enumerate(pieces)]
        joined = pc.binary_join_element_wise(*texts, pa.scalar("", pa.large_string()))
        counts = np.bincount(kinds, saved["weights"].take(documents.take(chosen)), len(distinct))
        return cls(rows[chosen[samples]], joined, counts * 1.0)

    @classmethod
    def added(cls, parts: Sequence["WrittenForms"]) -> "WrittenForms":
        """Add up the counts of several shards."""
        rows = np.concatenate([part.rows for part in parts])
        counts = np.concatenate([part.counts for part in parts])
        coded = pa.concat_arrays([part.texts for part in parts]).dictionary_encode()
        width = max(len(coded.dictionary), 1)
        kinds, keys = pd.factorize(rows * np.int64(width) + coded.indices.to_numpy())
        rows, texts = np.divmod(keys, width)
        return cls(rows, coded.dictionary.take(texts), np.bincount(kinds, counts).astype(float))

    @classmethod
    def commonest(cls, parts: Sequence["WrittenForms"], totals: Ints) -> "WrittenForms":
        """Keep each candidate's commonest written form, if that is commoner than its plain form."""
        plain = totals.astype(float)
        for part in parts:
            np.subtract.at(plain, part.rows, part.counts)
        seldom_plain = 2 * plain < totals
        forms = cls.added([part[np.flatnonzero(seldom_plain[part.rows])] for part in parts])
        alphabetical = pc.rank(forms.texts).to_numpy().astype(np.int64)
        best = np.lexsort((-alphabetical, -forms.counts, forms.rows))  # lower case wins a tie
        forms = forms[best[run_starts(forms.rows[best])]]
        return forms[np.flatnonzero(forms.counts > plain[forms.rows])]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: Ints) -> "WrittenForms":
        return WrittenForms(self.rows[places], self.texts.take(places), self.counts[places])

    def over(self, plain: pa.Array) -> pa.Array:
        """Return a form for every candidate, given their plain ones."""
        places = np.arange(len(plain))
        places[self.rows] = len(plain) + np.arange(len(self.rows))
        return pa.concat_arrays([plain, self.texts]).take(places)

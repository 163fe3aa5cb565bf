"""The table of trends, which is gathered one list of candidates at a time."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...arrays import Floats, Ints
from ...arrays.arrow import among
from ...arrays.significance import q_values
from ...frequency.trends import (
    FALSE_DISCOVERY_RATE,
    NAMES,
)
from ...matching.lexicon import stop_words
from ...matching.patterns import NGRAM
from ..measures import Measured
from ..thesaurus.substitutability import Sets
from ..thesaurus.synonym_sets import WORD_CLASSES, Thesaurus
from .overlaps import borrowed, representatives
from .replacement import replaced
from .testing import Trending

COLUMNS = ["expression", "pattern", "trend", "first", "established", "log_ratio", "q_value"]
COLUMNS += ["replaces", "form", "listed", "count", "documents", "complete"]
_LARGEST_LOG_RATIO = 6.0  # beyond which a trend is no more notable


@dataclass
class TrendTable:
    """Describes the candidates that may have a trend, and keeps the significant ones."""

    thesaurus: Thesaurus | None
    tested: int = 0
    _parts: list[pd.DataFrame] = field(default_factory=list)
    _rivalry: tuple[csr_array, Sets | None] = field(init=False)  # from the last two-word list

    def add(self, measured: Measured, trending: Trending) -> None:
        """Add one list's rows."""
        self.tested += trending.tested
        self._parts.append(self._describe(measured, trending))

    def finish(self) -> pd.DataFrame:
        """Return the trends: complete phrases first, and among those the most notable."""
        if not self._parts:
            return pd.DataFrame(columns=COLUMNS)
        table = pd.concat(self._parts, ignore_index=True)
        table["q_value"] = q_values(table["p_value"].to_numpy(), self.tested)
        table = table[table["q_value"] <= FALSE_DISCOVERY_RATE]
        kept, is_ngram = np.ones(len(table), bool), (table["pattern"] == NGRAM).to_numpy()
        kept[is_ngram] = representatives(table[is_ngram])
        table = table[kept & table["commonest"]]
        table = table[~borrowed(table)]
        order = np.lexsort((-table["notability"], ~table["complete"]))
        return table[COLUMNS].iloc[order].reset_index(drop=True)

    def _describe(self, measured: Measured, trending: Trending) -> pd.DataFrame:
        rows, trends, counts, _ = trending
        columns, calendar, terms = measured.columns, measured.streams.calendar, measured.terms
        assert calendar is not None
        words = measured.counts.words[rows]
        frequencies = measured.streams.counts[words]
        owned = np.where(2 * columns["count"][rows, None] >= frequencies, words, -1)
        opens_well = ~measured.streams.is_function_word[words[:, 0]] | (
            terms["preposition"][rows] > 0
        )
        opens_well |= measured.counts.pattern != NGRAM
        table = pd.DataFrame(
            {
                **{n: columns[n].take(rows).to_pandas() for n in ("expression", "pattern", "form")},
                **{name: columns[name][rows] for name in ("count", "documents", "length")},
                "listed": pd.array(
                    columns["listed"][rows] if "listed" in columns else [None] * len(rows),
                    "boolean",
                ),
                "trend": pd.array(NAMES, "str").take(trends.kind),
                "first": calendar.dates_of(trends.first),
                "established": calendar.dates_of(trends.established),
                "log_ratio": trends.log_ratio,
                "p_value": trends.p_value,
                "rose": trends.log_ratio > 0,
                "complete": measured.complete[rows] & opens_well,
                "rarest": words[np.arange(len(rows)), frequencies.argmin(axis=1)],
                **{f"owns {name}": owned[:, at] for name, at in (("first", 0), ("last", -1))},
                "score": columns["score"][rows] - terms["variant"][rows],
                "entry": measured.entries[rows],
            }
        )
        table["loose"] = ~table["complete"] | (terms["function_edge"][rows] > 0)
        by_count = table.sort_values("count", ascending=False, kind="stable")
        table["commonest"] = ~by_count.duplicated(["entry", "trend"])
        size = np.minimum(abs(trends.log_ratio), _LARGEST_LOG_RATIO)
        table["notability"] = table["score"] + np.log(trends.support) / 2 + np.log(size.clip(1))
        old = self._replaced(measured, rows, table, counts)
        return table.assign(replaces=table["form"].array.take(old, allow_fill=True))

    def _replaced(
        self, measured: Measured, rows: Ints, table: pd.DataFrame, counts: Floats
    ) -> Ints:
        streams, names = measured.streams, measured.lemma_names
        assert streams.calendar is not None
        if measured.counts.pairs is not None:
            function_words, known = among(names, stop_words(streams.lang)), self.thesaurus
            synonyms = known.sets(names, WORD_CLASSES, function_words) if known else None
            self._rivalry = measured.counts.pairs.table, synonyms
        if table.empty:
            return rows
        words = streams.calendar.words
        rates = counts[words > 0] / words[words > 0, None]
        eligible = ~table["loose"] & table["commonest"]
        rose, fell = (np.flatnonzero(eligible & (table["rose"] == up)) for up in (True, False))
        return replaced(measured.lemmas[rows], rates, rose, fell, *self._rivalry)

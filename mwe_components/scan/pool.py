"""The lexical units that a scan looks at: those of the lexicon, and those that the corpus shows."""

import numpy as np
import pandas as pd

from ..corpus.store.corpus import Corpus
from ..discovery.lexicon import Lexicon
from ..discovery.measures import Measured, Resources, measure
from ..discovery.plan import Plan
from ..matching.lexicon import is_number
from ..matching.patterns import known_patterns
from ..parallel.workers import Workers
from ..settings import DiscoverySettings

FEWEST_OCCURRENCES, FEWEST_DOCUMENTS = 30, 20

_COUNTING = DiscoverySettings(patterns=("ngram",), min_count=FEWEST_OCCURRENCES)
# `score` favours rare words, so each shape of phrase has its own ranking column and its own quota.
_SHAPES = {
    "listed": ("documents", 3000),
    "collocation": ("score", 1000),  # "pricing power", "moving forward"
    "prepositional": ("share", 1400),  # "on the ground"
    "set_off": ("score", 200),  # "that said"
    "complemented": ("share", 300),  # "supposed to"
    "definite": ("documents", 600),  # "the economy"
}


def lexical_units(corpus: Corpus, lexicon: Lexicon | None, workers: Workers) -> pd.DataFrame:
    """Return, by expression, its `form`, its `entry`, and whether it is `listed` or `set_off`."""
    plan = Plan.for_corpus(corpus, known_patterns(None), _COUNTING)
    lists = measure(corpus, plan, Resources(lexicon=lexicon), _COUNTING, workers)
    grams = pd.concat(map(_describe, lists), ignore_index=True)
    units = pd.concat(grams[grams[name]].nlargest(n, order) for name, (order, n) in _SHAPES.items())
    units = units.drop_duplicates("expression").set_index("expression")
    return units[["form", "entry", "listed", "set_off"]]


def _describe(grams: Measured) -> pd.DataFrame:
    """Give the n-grams that may be units, with a column for each shape."""
    columns, terms, streams, known = grams.columns, grams.terms, grams.streams, grams.word_evidence
    assert known is not None
    words, sums = grams.counts.words.T, grams.counts.survey.sums
    first, last, function = words[0], words[-1], streams.is_function_word[words]
    listed = columns.get("listed", np.zeros(len(first), bool))
    free = ~listed & (columns["capitalised"] < 0.7)
    complete = free & grams.complete & ~function.all(axis=0)
    phrase = complete & function[0] & (columns["closing"] >= 0.03)
    is_preposition, is_pair = known.preposition > 0.5, len(words) == 2
    share = sums["count"] / streams.counts[words].min(axis=0)  # of its rarest word's uses
    table = pd.DataFrame(
        {
            **{name: columns[name].to_pandas() for name in ("expression", "form")},
            "entry": columns["expression"].take(grams.entries).to_pandas(),
            "documents": sums["documents"],
            "score": columns["score"] - terms["variant"],
            "share": share,
            "listed": listed,
            "collocation": complete & ~function[0],
            "prepositional": phrase & is_preposition[first] & (share >= 0.02),
            "set_off": free & (np.minimum(sums["opening"], sums["closing"]) >= 0.4 * sums["count"]),
            "complemented": is_pair & free & ~function[0] & is_preposition[last] & (share >= 0.2),
            "definite": is_pair
            & phrase
            & (known.leaning[first] > 0.8)
            & (known.governed[first] == 1),
        }
    )
    used = np.unique(words)
    numbers = used[list(map(is_number(streams.lang), streams.vocabulary.take(used).to_pylist()))]
    faults = [terms[name] for name in ("cut", "debris", "furniture", "symbols")]
    clean = np.max([*faults, np.isin(words, numbers).any(axis=0)], axis=0) < 0.5
    return table[clean & (sums["documents"] >= FEWEST_DOCUMENTS)]

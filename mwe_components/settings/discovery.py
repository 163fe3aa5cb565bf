"""Settings for discovery."""

import json
from dataclasses import dataclass
from os import PathLike
from typing import Any

from ..errors import MweError
from .base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class DiscoverySettings(Settings):
    """What is counted, and how it is ranked."""

    patterns: tuple[str, ...] = setting(
        (),
        "ngram, adj-noun, noun-noun, verb-obj, verb-acc, verb-particle or one of your own; "
        "repeat it for several. By default all that the annotation supports.",
        flags=["--pattern"],
    )
    pair_patterns: dict[str, Any] | str | None = setting(  # noqa: RUF009 (a field)
        None, 'Patterns of your own, such as {"adv-adj": {"first": "ADV", "second": "ADJ"}}.'
    )
    pair_spans: str | None = setting(
        None, "Count the spans under this key of doc.spans. By default mwe_pairs, if it is set."
    )
    max_length: int = setting(4, "The longest n-gram, in words.", minimum=2)
    min_count: int = setting(5, "The lowest count that makes a candidate.", minimum=1)
    min_t_score: float = setting(1.645, "The t-score below which m_b is missing.")
    min_definite_share: float = setting(
        0.1, "For verb-acc: the share of Definite=Def uses that makes a verb transitive.", minimum=0
    )
    transitive_verbs: tuple[str, ...] = setting(
        (),
        "For verb-acc: the lemma of a transitive verb; repeat it for several.",
        flags=["--transitive-verb"],
    )
    thesaurus: str | None = setting(
        None,
        "Synonyms: a MyThes .dat file, a table, corpus, wordnet or none. "
        "By default wordnet for English, else none.",
        also_takes=PathLike[str],
    )
    trends: bool = setting(
        True, "For a dated corpus, find the candidates' trends.", flags=["--trends/--no-trends"]
    )
    rank_by: str = setting("score", "The column that orders the candidates.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_definite_share > 1:
            raise MweError(f"min_definite_share must be at most 1, not {self.min_definite_share}.")

    @property
    def definitions(self) -> dict[str, Any]:
        """The user's own patterns, which the command line gives as JSON."""
        given = self.pair_patterns or {}
        try:
            return dict(json.loads(given) if isinstance(given, str) else given)
        except (ValueError, TypeError) as error:
            raise MweError(f"pair_patterns must be a JSON object, not {given!r}.") from error


@dataclass(frozen=True, kw_only=True)
class RankingEvaluationSettings(Settings):
    """How rankings are compared with a list of true expressions."""

    patterns: tuple[str, ...] = setting(
        (), "A pattern to evaluate; repeat it for several. By default all.", flags=["--pattern"]
    )
    length: int | None = setting(None, "Evaluate only candidates of this many words.", minimum=2)
    n_best: int = setting(250, "How many of the best candidates precision is taken on.", minimum=1)
    resamples: int = setting(1000, "Bootstrap samples behind each interval.", minimum=1)
    seed: int = setting(0, "Seed for breaking ties and for the bootstrap.", minimum=0)
    encoding: str | None = setting(None, "The encoding of the list, if it is not recognised.")

"""Settings for discovery."""

from dataclasses import dataclass

from .base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class DiscoverySettings(Settings):
    """What is counted, and how it is ranked."""

    patterns: tuple[str, ...] = setting(
        (),
        "ngram, adj-noun, noun-noun, verb-obj or verb-particle; repeat it for several. "
        "By default all that the annotation supports.",
        flags=["--pattern"],
    )
    pair_spans: str | None = setting(
        None, "Count the spans under this key of doc.spans. By default mwe_pairs, if it is set."
    )
    max_length: int = setting(4, "The longest n-gram, in words.", minimum=2)
    min_count: int = setting(5, "The lowest count that makes a candidate.", minimum=1)
    min_t_score: float = setting(1.645, "The t-score below which m_b is missing.")
    rank_by: str = setting("log_likelihood", "The column that orders the candidates.")

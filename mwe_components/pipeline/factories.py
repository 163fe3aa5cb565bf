"""The components' factories.

Every `spacy.blank()` on the machine imports this module, so the components themselves are
imported only when one is made.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from ..annotations import IDIOMS, NGRAMS, PAIRS, TOKENIZER, USAGES, WINDOW


@registry.tokenizers(TOKENIZER)
def make_tokenizer() -> Callable[[Language], Callable[[str], Doc]]:
    """Make spaCy's tokenizer for a language, with our handling of typography."""
    from ..corpus.tokenize.splitting import TypographyTokenizer

    stock = registry.tokenizers.get("spacy.Tokenizer.v1")()
    return lambda nlp: TypographyTokenizer.like(stock(nlp))


@Language.factory(
    "mwe_ngrams",
    assigns=["doc.spans"],
    default_config={
        "targets": [],
        "lemmas": False,
        "gap": 0,
        "pair_patterns": {},
        "window": WINDOW,
        "spans_key": NGRAMS,
    },
)
def make_ngrams(
    nlp: Language,
    name: str,
    targets: list[str],
    lemmas: bool,
    gap: int,
    pair_patterns: dict[str, Any],
    window: int | str,
    spans_key: str,
) -> Callable[[Doc], Doc]:
    """Make a component that marks the occurrences of targets."""
    from .ngrams import NgramFinder

    return NgramFinder(
        nlp,
        name,
        targets=targets,
        lemmas=lemmas,
        gap=gap,
        pair_patterns=pair_patterns,
        window=window,
        spans_key=spans_key,
    )


@Language.factory(
    "mwe_pairs",
    assigns=["doc.spans"],
    # No `requires`: an attribute ruler sets token.pos without declaring it.
    default_config={"patterns": [], "pair_patterns": {}, "window": WINDOW, "spans_key": PAIRS},
)
def make_pairs(
    nlp: Language,
    name: str,
    patterns: list[str],
    pair_patterns: dict[str, Any],
    window: int | str,
    spans_key: str,
) -> Callable[[Doc], Doc]:
    """Make a component that marks candidate pairs."""
    from .pairs import PairFinder

    return PairFinder(
        name, patterns=patterns, pair_patterns=pair_patterns, window=window, spans_key=spans_key
    )


@Language.factory(
    "mwe_usage",
    assigns=["doc.spans"],
    requires=["doc.spans"],
    default_config={"source_key": NGRAMS, "window": WINDOW, "spans_key": USAGES},
    default_score_weights={
        "mwe_usage_acc": 1.0,
        **dict.fromkeys(["mwe_usage_f", "mwe_usage_ari", "mwe_usage_recall"], 0.0),
        **dict.fromkeys(["mwe_usage_p", "mwe_usage_r", "mwe_usage_per_type"]),
    },
)
def make_usage(
    nlp: Language, name: str, source_key: str, window: int | str, spans_key: str
) -> Callable[[Doc], Doc]:
    """Make a component that labels occurrences with their usages."""
    from .usage import UsageLabeller

    return UsageLabeller(name, source_key=source_key, window=window, spans_key=spans_key)


@Language.factory(
    "mwe_idioms",
    assigns=["doc.spans"],
    requires=["doc.spans"],
    default_config={"source_key": NGRAMS, "encoder": None, "window": WINDOW, "spans_key": IDIOMS},
    default_score_weights={"mwe_idioms_acc": 0.0, "mwe_idioms_per_type": None},
)
def make_idioms(
    nlp: Language,
    name: str,
    source_key: str,
    encoder: str | None,
    window: int | str,
    spans_key: str,
) -> Callable[[Doc], Doc]:
    """Make a component that labels occurrences as literal or idiomatic."""
    from .idioms import IdiomLabeller

    return IdiomLabeller(
        name, nlp.lang, source_key=source_key, encoder=encoder, window=window, spans_key=spans_key
    )

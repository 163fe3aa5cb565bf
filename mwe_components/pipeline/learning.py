"""Training `mwe_usage` on the gold spans of spaCy's examples."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.dates.periods import Periods
from ..corpus.tokenize.annotator import blank_pipeline
from ..errors import MweError
from ..settings import TraceSettings
from ..usage.context.models import Method
from ..usage.examples.anchoring import sample_of_texts
from ..usage.examples.reading import Label, gold_spans, label_of, label_table
from ..usage.examples.training import as_written, lone_usages, model_of, train_expression
from ..usage.model import UsageModel
from .ngrams import NgramFinder

logger = logging.getLogger(__name__)

_PLACEHOLDER = "x y z "  # the one text that spaCy passes when it was given no examples


def learn_from_gold(
    labeller: Any, references: Iterable[Doc], nlp: Language | None, settings: TraceSettings
) -> UsageModel | None:
    """Fit the gold spans, and have the labeller's finder look for their expressions."""
    docs, key = list(references), labeller.spans_key
    finders = [
        each
        for _, each in (nlp.components if nlp else ())
        if isinstance(each, NgramFinder) and each.spans_key == labeller.source_key
    ]
    found = list(_labels(docs, key, finders))
    if not found:
        if labeller.model is None and [doc.text for doc in docs] != [_PLACEHOLDER]:
            keys = ", ".join(sorted({repr(name) for doc in docs for name in doc.spans})) or "none"
            raise MweError(
                f"{labeller.name} has nothing to learn from: no example has labelled spans under "
                f"doc.spans[{key!r}]. Their keys are: {keys}."
            )
        return None
    labels = label_table(found)
    if len(lone := lone_usages(labels)) == labels["expression"].nunique():
        raise MweError(lone[0])
    if lone:
        logger.warning(f"{lone[0]} Expressions with only one usage: {len(lone):,}.")
    lang, labels = docs[0].lang_ or "xx", as_written(labels)
    method = Method.named(settings).prepared(lang)
    # The pipeline's other components may not be trained yet.
    nlp = nlp or blank_pipeline(lang)
    parts = sample_of_texts(labels, nlp, method, Periods.timeless(), annotate=False).by_expression()
    model = model_of(method, [train_expression(method, each, validated=False) for each in parts])
    for finder in finders[:1]:
        finder.add_expressions(model.classifiers)
    return model


def _labels(docs: Iterable[Doc], key: str, finders: Iterable[NgramFinder]) -> Iterator[Label]:
    """Read the gold spans. One without a `kb_id` is of the target that is found in its place."""
    for number, doc in enumerate(docs, 1):
        spans = gold_spans(doc, key)
        names: dict[tuple[int, int], str] = {}
        for finder in finders if not all(span.kb_id for span in spans) else ():
            if finder.targets and not finder.finder.pairs:
                marked = finder(doc.copy())
                names |= {(s.start, s.end): s.kb_id_ for s in marked.spans[finder.spans_key]}
        for span in spans:
            yield label_of(span, f"Example {number}", names.get((span.start, span.end), ""))

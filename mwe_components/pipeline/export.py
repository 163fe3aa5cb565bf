"""Building the pipeline that labels new text."""

import logging
from collections.abc import Mapping
from typing import Any

import spacy
from spacy.language import Language

from .. import __version__
from ..corpus.tokenize.annotator import load_pipeline
from ..errors import MweError
from ..matching.targets import TargetFinder
from ..usage.model import UsageModel

logger = logging.getLogger(__name__)


def build_pipeline(
    base: str | None, lang: str, finding: Mapping[str, Any], model: UsageModel
) -> Language:
    """Add a finder and a labeller to a fresh copy of the pipeline that annotated the corpus.

    A used one would be saved with every string that it has seen.
    """
    try:
        nlp = load_pipeline.__wrapped__(base, lang)
    except MweError as error:  # a store may have come from another machine
        logger.warning(f"{error} The saved pipeline starts from a blank one instead.")
        nlp = spacy.blank(lang)
    for name in nlp.component_names:
        factory, config = nlp.get_pipe_meta(name).factory, nlp.get_pipe_config(name)
        if factory == "mwe_ngrams" and not finding:  # it marked the spans that were traced
            finding = {key: config[key] for key in ("lemmas", "gap", "pair_patterns")}
        if factory in ("mwe_ngrams", "mwe_usage"):
            nlp.remove_pipe(name)
    finder: Any = nlp.add_pipe("mwe_ngrams", config=dict(finding))
    try:
        finder.add_targets(model.classifiers)
    except MweError:  # marked spans may have a name that is no target, and only marks bring them
        finder.add_targets(name for name in model.classifiers if _is_target(name, nlp))
    labeller: Any = nlp.add_pipe("mwe_usage")
    labeller.model = model
    nlp.meta |= {
        "name": "mwe_usages",
        "version": "1.0.0",
        "description": "Labels the usages of multiword expressions.",
        "performance": {},
    }
    # `spacy package` would rule out later releases, which open the pipeline.
    ours = f"mwe-components>={__version__}"
    nlp.meta["requirements"] = list(dict.fromkeys([*nlp.meta.get("requirements", ()), ours]))
    return nlp


def _is_target(name: str, nlp: Language) -> bool:
    try:
        TargetFinder.compile([name], nlp.tokenizer)
    except MweError:
        return False
    return True

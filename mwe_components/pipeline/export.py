"""Building the pipeline that labels new text."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from .. import __version__
from ..annotations import TOKENIZER
from ..corpus.tokenize.annotator import blank_pipeline, load_pipeline
from ..corpus.tokenize.splitting import TypographyTokenizer, has_rules
from ..errors import MweError
from ..usage.examples.usage_names import names_in_order
from ..usage.model import UsageModel

logger = logging.getLogger(__name__)


def build_pipeline(
    base: str | None, lang: str, finding: Mapping[str, Any], model: UsageModel
) -> Language:
    """Add a finder and a labeller to a fresh copy of the pipeline that annotated the corpus.

    A pipeline that has been used would be saved with every string of the corpus.
    """
    try:
        nlp = load_pipeline.__wrapped__(base, lang) if base else blank_pipeline.__wrapped__(lang)
    except MweError as error:  # a store may have come from another machine
        logger.warning(f"{error} The saved pipeline starts from a blank one instead.")
        nlp = blank_pipeline.__wrapped__(lang)
    if has_rules(nlp.tokenizer):  # so that it splits new text as the corpus was split
        nlp.tokenizer = TypographyTokenizer.like(cast(Tokenizer, nlp.tokenizer))
        nlp.config["nlp"]["tokenizer"] = {"@tokenizers": TOKENIZER}
    for name in nlp.component_names:
        factory, config = nlp.get_pipe_meta(name).factory, nlp.get_pipe_config(name)
        if factory == "mwe_ngrams" and not finding:  # it marked the spans that were traced
            finding = {key: config[key] for key in ("lemmas", "gap", "pair_patterns")}
        if factory in ("mwe_ngrams", "mwe_usage"):
            nlp.remove_pipe(name)
    finder: Any = nlp.add_pipe("mwe_ngrams", config=dict(finding))
    finder.add_expressions(model.classifiers)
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


def load_named(results: Path) -> Language:
    """Load the pipeline in a folder of results, with the names in its usages.csv."""
    nlp = load_pipeline.__wrapped__(str(results / "pipeline"), None)
    labeller: Any = nlp.get_pipe("mwe_usage")
    labeller.model = labeller.model.renamed(names_in_order(results))
    return nlp

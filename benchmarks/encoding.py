"""Time the encoder beside `transformers` on PyTorch, for `speed.py`.

Both run the same layers of the same model on all cores, from text to a vector for each snippet.
"""

import json
import time
from functools import partial

from timing import PEERS, seconds

import mwe_components as mwe
from mwe_components.usage.context.contexts import without_punctuation
from mwe_components.usage.context.encoder.encoder import Encoder
from mwe_components.usage.context.encoder.features import ENCODER, ENGLISH

SNIPPETS, LAYER = 1000, 5


def snippets_of(corpus):
    lines = mwe.concordance(corpus, "of the").sample(SNIPPETS, random_state=0)
    left, right = (lines[side].str.split() for side in ("left", "right"))
    sides = left.str[-ENCODER.window :].str.join(" "), right.str[: ENCODER.window].str.join(" ")
    return without_punctuation(list(zip(sides[0], lines["match"], sides[1], strict=True)))


def comparisons(corpus, scratch, torch_python):
    snippets, times = snippets_of(corpus), []
    encode = partial(Encoder(ENGLISH, LAYER).encode, snippets)
    for _ in range(2):
        start = time.perf_counter()
        encode()
        times.append(time.perf_counter() - start)
    job = f"encoding {SNIPPETS:,} snippets"
    if torch_python is None:
        yield job, min(times), None, None
        return
    (path := scratch / "snippets.json").write_text(json.dumps(snippets))
    peer = torch_python, PEERS, "transformers_vectors", path, ENGLISH, str(LAYER)
    yield job, min(times), "`transformers`", seconds(peer, 1)

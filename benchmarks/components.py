"""Time the components beside spaCy's own, for `speed.py`."""

import subprocess
import sys
import time
from collections import deque
from pathlib import Path

import spacy

import mwe_components as mwe


def seconds(works):
    """Take the best of five runs of each, in turns, since the machine's speed drifts."""

    def once(work):
        prepared = work()
        start = time.process_time()
        deque(prepared, 0)
        return time.process_time() - start

    works = list(works)
    return map(min, zip(*(list(map(once, works)) for _ in range(5)), strict=True))


def finders(texts, sentences, targets):
    nlp = spacy.blank("en")
    ours = nlp.add_pipe("mwe_ngrams", config={"targets": targets})
    ruler = nlp.add_pipe("span_ruler", config={"phrase_matcher_attr": "LOWER"})
    with nlp.select_pipes(enable=[]):
        ruler.add_patterns([{"label": target, "pattern": target} for target in targets])
    for name, inputs in [("long documents", texts), ("sentences", sentences)]:
        our, their = seconds(
            lambda c=component, i=inputs: c.pipe(list(nlp.tokenizer.pipe(i)))
            for component in (ours, ruler)
        )
        yield f"`mwe_ngrams`, {len(targets):,} targets, {name}", our, "`span_ruler`", their
        our, their = seconds(
            lambda c=component, i=inputs: map(c, list(nlp.tokenizer.pipe(i)))
            for component in (ours, ruler)
        )
        yield "the same, called on one at a time", our, "`span_ruler`", their


def labeller(corpus, texts, targets):
    plain, tagger = (
        spacy.blank("en"),
        mwe.trace(corpus, targets=targets, usages=2, method="lexical").pipeline(),
    )
    for nlp in (plain, tagger):
        nlp.add_pipe("sentencizer", first=True)
    our, their = seconds(lambda nlp=nlp: nlp.pipe(texts) for nlp in (tagger, plain))
    yield "sentencizer, `mwe_ngrams` and `mwe_usage`, 100 targets", our, "sentencizer", their


def encoder_calls():
    """Time a thousand calls of a pipeline that was trained with the encoder."""
    nlp, plain = (
        mwe.train(Path(__file__).parents[1] / "corpus/examples.csv").pipeline(),
        spacy.blank("en"),
    )
    for name, words in ("no occurrence", "white paint"), ("one occurrence", "red tape"):
        texts = [f"She said that {n} firms had too much {words} to deal with." for n in range(1000)]
        times = []
        for each in nlp, plain:
            each(texts[0])
            start = time.perf_counter()
            deque(map(each, texts), 0)
            times.append(time.perf_counter() - start)
        yield (
            f"an encoder pipeline on 1,000 sentences with {name}",
            times[0],
            "`blank:en`",
            times[1],
        )


def start_up():
    script = (
        "import spacy, time; start = time.perf_counter();"
        "import mwe_components.pipeline.factories; print(time.perf_counter() - start)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(3))


def comparisons(corpus):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    texts = [doc.text for doc in mwe.read(corpus)][::6]
    sentences = [sentence.text for doc in nlp.pipe(texts) for sentence in doc.sents]
    targets = mwe.discover(corpus).candidates["expression"].head(10_000).tolist()
    yield from finders(texts, sentences, targets)
    yield from finders(texts, sentences, targets[:1000])
    yield from finders(texts, sentences, targets[:50])
    yield from labeller(corpus, texts, targets[:100])
    yield from encoder_calls()
    yield "what our entry points add to `spacy.blank`", start_up(), None, None

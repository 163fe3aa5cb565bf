import numpy as np
import pandas as pd
import pytest
import spacy

import mwe_components as mwe
from mwe_components.matching.targets import TargetFinder
from mwe_components.usage.context.contexts import Contexts, without_punctuation
from mwe_components.usage.context.lexical import frame, lexical_features, paper_features
from mwe_components.usage.features import Bag, Features


@pytest.fixture
def contexts(blank, words_of):
    def around(*texts, target="red tape", window=2):
        return Contexts.around(
            TargetFinder.compile([target], [blank.tokenizer])(words_of(*texts)), window
        )

    return around


def test_the_papers_features_keep_case_and_punctuation(contexts):
    [bag] = paper_features(contexts("So, Cut red-tape! Now then", "red tape"), None).bags.values()
    assert (bag.values.to_list(), bag.rows.tolist()) == ([",", "Cut", "!", "Now"], [0] * 4)


def test_frames_stop_at_boundaries(contexts):
    found = contexts("Of red tape rules", "It ended. Red tape, too", "nine red tape\n\nThe end")
    left, right = (side.to_list() for side in frame(found))
    assert (left, right) == (["of", "EDGE", "CONTENT"], ["CONTENT", "EDGE", "EDGE"])


def test_texts_are_rebuilt_as_written(contexts):
    assert contexts("We don't cut red-tape, do we?", window=3).texts() == [
        ("don't cut ", "red-tape", ", do we")
    ]


def test_tags_and_relations_are_used_where_they_exist(contexts, parsed):
    doc = parsed("Cut/cut/VERB/0/ROOT red/red/ADJ/3/amod tape/tape/NOUN/1/obj")
    bags = lexical_features(contexts(doc), None).bags
    assert (bags["left tag"].values.to_list(), bags["relation"].values.to_list()) == (
        ["VERB"],
        ["obj"],
    )


def test_a_users_own_method(emerging):
    @spacy.registry.misc("mwe.method.next_word")
    def next_word(contexts, settings):
        following = contexts.tokens["word"][contexts.extents[1] + 1]
        return Features({"next": Bag(np.arange(len(contexts)), following)})

    result = mwe.trace(
        pd.DataFrame(emerging), targets=["in place", "in"], method="next_word", jobs=2
    )
    assert (result.verdicts["verdict"][0], result.verdicts["effect"][1]) == ("emerged", 0)
    assert result.features["in place"].index.tolist() == [
        ("next", ","),
        ("next", "."),
        ("next", "of"),
    ]


@pytest.mark.parametrize(
    "describe",
    [
        lambda left, match, right: right.split()[:1],
        lambda left, match, right: {"before of": right.startswith("of")},
        lambda left, match, right: np.eye(2)[int(right.startswith("of"))],
    ],
    ids=["strings", "mapping", "vector"],
)
def test_a_plain_function_as_the_method(emerging, describe):
    result = mwe.trace(pd.DataFrame(emerging), targets=["in place"], method=describe, usages=2)
    assert result.verdicts["verdict"].tolist() == ["emerged"]
    assert (result.occurrences["usage"] == "2").tolist() == [row["new"] for row in emerging]
    doc = result.pipeline()("Coins in place of gold.")
    assert [span.label_ for span in doc.spans["mwe_usages"]] == ["1"]


def test_two_lambdas_are_two_methods(emerging):
    def name(function):
        traced = mwe.trace(pd.DataFrame(emerging), targets=["in place"], method=function, jobs=1)
        return traced.record["settings"]["method"]

    assert name(lambda a, b, c: [a]) != name(lambda a, b, c: [c])


def test_a_plug_in_is_not_trusted_to_rule_a_change_out(emerging):
    def verdict(scale):
        def vector(left, match, right):
            return [1 + scale * right.startswith("of")]

        traced = mwe.trace(pd.DataFrame(emerging), targets=["in place"], method=vector, jobs=1)
        return traced.verdicts["verdict"][0]

    assert [verdict(scale) for scale in (5, 0.01, 0)] == ["emerged", "insufficient", "stable"]


def test_a_function_with_uneven_vectors_is_named(emerging):
    with pytest.raises(mwe.MweError, match="must return strings, or finite vectors of one length"):
        mwe.trace(pd.DataFrame(emerging), targets=["in place"], method=lambda a, b, c: [1] * len(a))


def test_punctuation_is_taken_out_of_snippets():
    snippets = [("‘We don’t cut ", "red-tape", ", हिन्दी’ U.S."), ("CUT ", "red tape ", "NOW!")]
    assert without_punctuation(snippets) == [
        ("We don't cut ", "red tape ", "हिन्दी U S"),
        ("cut ", "red tape ", "now"),
    ]


def test_an_unknown_method_lists_the_known(emerging):
    with pytest.raises(mwe.MweError, match=r"no method 'bert'\. Choose from encoder, lexical"):
        mwe.trace(pd.DataFrame(emerging), method="bert")

import numpy as np
import pandas as pd
import pytest
import spacy

import mwe_components as mwe
from mwe_components.matching.targets import TargetFinder
from mwe_components.settings import TraceSettings
from mwe_components.usage.context.contexts import Contexts
from mwe_components.usage.context.encoder import load_encoder
from mwe_components.usage.context.lexical import frame, lexical_features, paper_features
from mwe_components.usage.features import Bag, Features


@pytest.fixture
def contexts(blank, words_of):
    def around(*texts, target="red tape", window=2):
        return Contexts.around(
            TargetFinder.compile([target], blank.tokenizer)(words_of(*texts)), window
        )

    return around


@pytest.fixture(scope="module")
def encoder():
    pytest.importorskip("onnxruntime")
    try:
        return load_encoder(TraceSettings().encoder)
    except mwe.MweError as error:
        pytest.skip(str(error))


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
    assert result.verdicts["verdict"].tolist() == ["emerged", "stable"]
    assert result.features["in place"].index.tolist() == [
        ("next", ","),
        ("next", "."),
        ("next", "of"),
    ]


def test_an_unknown_method_lists_the_known(emerging):
    with pytest.raises(mwe.MweError, match=r"no method 'bert'\. Choose from encoder, lexical"):
        mwe.trace(pd.DataFrame(emerging), method="bert")


def test_the_encoder_tells_senses_apart_in_any_batch(encoder):
    snippets = [
        ("We sat on the river ", "bank", "."),
        ("Reeds grew along the muddy ", "bank ", "of the stream, where herons stood."),
        ("She paid the cheque into the ", "bank", "."),
    ]
    river, stream, money = vectors = encoder.encode(snippets)
    assert river @ stream > max(river @ money, stream @ money)
    np.testing.assert_allclose(encoder.encode(snippets[:1])[0], vectors[0], atol=1e-5)


def test_the_encoder_finds_an_emergence_and_tags_alike(encoder, emerging):
    result = mwe.trace(pd.DataFrame(emerging), targets=["in place"], method="encoder", jobs=1)
    assert result.verdicts["verdict"].tolist() == ["emerged"]
    nlp = result.pipeline()
    assert f"mwe-components[encoder]>={mwe.__version__}" in nlp.meta["requirements"]
    docs = list(nlp.pipe(mwe.read(pd.DataFrame(emerging), nlp)))
    probabilities = [doc.spans["mwe_usages"][0]._.mwe_probability for doc in docs]
    np.testing.assert_allclose(probabilities, result.occurrences["probability"], atol=1e-4)


def test_a_folder_without_a_model_is_named(tmp_path):
    pytest.importorskip("onnxruntime")
    with pytest.raises(mwe.MweError, match=r"Cannot get tokenizer\.json for the encoder"):
        load_encoder(str(tmp_path))

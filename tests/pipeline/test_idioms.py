import pandas as pd
import pytest
import spacy

import mwe_components as mwe

TEXTS = {
    "He built a brick wall in the garden.": "literal",
    "The negotiations hit a brick wall over pay.": "idiomatic",
    "Scrub the pan in hot water and dry it.": "literal",
    "The senator is in hot water over his remarks.": "idiomatic",
}


def pipeline(lang="en"):
    nlp = spacy.blank(lang)
    nlp.add_pipe("mwe_ngrams", config={"targets": ["brick wall", "in hot water"]})
    nlp.add_pipe("mwe_idioms")
    return nlp


def test_it_needs_no_training(real_encoder, tmp_path):
    pipeline().to_disk(tmp_path / "saved")
    spans = [doc.spans["mwe_idioms"][0] for doc in spacy.load(tmp_path / "saved").pipe(TEXTS)]
    assert [span.label_ for span in spans] == list(TEXTS.values())
    assert all(0.5 < span._.mwe_probability < 1 for span in spans)
    mwe.tag(tmp_path / "saved", pd.DataFrame({"text": list(TEXTS)}), tmp_path / "out.csv", jobs=1)
    assert pd.read_csv(tmp_path / "out.csv")["usage"].tolist() == list(TEXTS.values())


def test_only_an_occurrence_needs_the_english_encoder():
    nlp = pipeline()  # with the tests' stand-in for it
    assert not nlp("Nothing is here.").spans["mwe_idioms"]
    with pytest.raises(mwe.MweError, match="can tell idioms"):
        nlp("A brick wall.")


def test_other_languages_are_refused():
    with pytest.raises(mwe.MweError, match="knows only English, not de"):
        pipeline("de")
    german, english = spacy.blank("de"), pipeline()
    with pytest.raises(mwe.MweError, match="knows only English, not de"):
        english(german("A brick wall."))


@pytest.mark.parametrize(("order", "expected"), [(1, "more"), (-1, "less")])
def test_verdicts_use_it_without_any_background(real_encoder, order, expected):
    old, new = list(TEXTS)[2:][::order]
    rows = [{"text": old if year < 1960 else new, "date": year} for year in range(1900, 2000)]
    [verdict] = mwe.trace(pd.DataFrame(rows), targets="in hot water", jobs=1).verdicts.itertuples()
    assert (verdict.verdict, verdict.idiomatic) == ("emerged", expected)

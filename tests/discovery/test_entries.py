"""How candidates are shown: their forms, variants and rivals, and what keeps noise from the top."""

from pathlib import Path

import pytest
from pandas.testing import assert_series_equal

import mwe_components as mwe


@pytest.fixture
def table(prose, discovered):
    def make(counts, extra=(), **options):
        texts = [prose(phrase) for phrase, count in counts.items() for _ in range(count)]
        return discovered([*texts, *extra], **options).candidates.set_index("expression")

    return make


@pytest.mark.parametrize(
    ("expression", "form"),
    [
        ("do n't", "don't"),
        ("co op", "co-op"),
        ("e commerce", "e-commerce"),
        ("state of the art", "state-of-the-art"),
        ("real gdp", "real GDP"),
        ("mcdonald 's farm", "McDonald’s farm"),
    ],
)
def test_the_form_is_as_written(table, expression, form):
    assert table({form: 6}).loc[expression, "form"] == form


def test_the_commonest_form_wins_whatever_the_shards(table, request):
    counts = {"Cold War": 30, "cold-war": 25, "cold war": 28, "red tape": 31, "red-tape": 30}
    starting = ["Red tape is slow."] * 50  # the capital is the sentence's
    whole = table(counts, starting)["form"]
    assert whole[["cold war", "red tape"]].tolist() == ["Cold War", "red tape"]
    request.getfixturevalue("small_shards")
    assert_series_equal(
        table(counts, starting)["form"][["cold war", "red tape"]],
        whole[["cold war", "red tape"]],
        check_like=True,
    )


def test_no_form_is_made_up(discovered):
    forms = discovered(["McDonald's. NATO forces. iPhone sales. Paris talks."] * 6).candidates[
        "form"
    ]
    assert set(forms) == {"McDonald's", "NATO forces", "iPhone sales", "Paris talks"}


def test_a_line_does_not_end_in_the_next_document(discovered):
    found = discovered(["Big Deal", "\nit is"] * 5).candidates.set_index("expression")
    assert found.loc["big deal", "furniture"] == 0


def test_a_typed_pair_has_its_commonest_inflection_and_so_have_its_rivals(parsed):
    phrases = ["took take steps step"] * 6 + [
        "take take step step",
        "took take measures measure",
    ] * 5
    docs = [parsed("{}/{}/VERB/0/ROOT {}/{}/NOUN/1/obj".format(*each.split())) for each in phrases]
    found = mwe.discover(docs, patterns="verb-obj", jobs=1).candidates.set_index("expression")
    assert found.loc["take step", ["form", "rivals"]].tolist() == [
        "took steps",
        "took measures (5)",
    ]


def test_rivals_are_forms_that_occur(table):
    found = table({"United States": 9, "United Nations": 6, "united countries": 1})
    assert found.loc["united states", "rivals"] == "United Nations (6); united countries (1)"


def test_inflected_variants_are_one_entry(table):
    found = table({"tax cut": 20, "tax cuts": 30, "human rights": 40, "human right": 6})
    assert set(found.index[:2]) == {"tax cut", "human rights"}
    assert found["variants"][:2].to_dict() == {
        "tax cut": "tax cuts (30)",
        "human rights": "human right (6)",
    }
    assert found.loc["tax cuts", ["variant_of", "count"]].tolist() == ["tax cut", 30]


def test_listed_follows_the_lexicon_and_never_changes_the_score(table, discovered, prose, tmp_path):
    phrases = ["red tape", "took place", "pricing power", "Okun's law"]
    texts = [prose(phrase) for phrase in phrases for _ in range(6)]
    (path := tmp_path / "known.txt").write_text("{take} part|place\nokun’s law\nredtape\n", "utf-8")
    default, own, none = (
        discovered(texts, lexicon=each).candidates for each in (None, path, "none")
    )
    assert set(default["form"][default["listed"]]) & {*phrases} == {"red tape", "took place"}
    assert set(own["form"][own["listed"]]) == {"took place", "Okun's law"}
    assert none["listed"].isna().all()
    assert default["score"].equals(own["score"]) and default["score"].equals(none["score"])
    with pytest.raises(mwe.MweError, match="there is no such lexicon"):
        discovered(texts, lexicon=tmp_path / "missing.txt")


@pytest.mark.parametrize("noise", ["th e", "o f"])
def test_debris_sinks(table, noise):
    found = table({"purple blanket": 10, "e-commerce": 10, "": 500, noise: 30})
    assert found.loc[noise, "score"] < found.loc["purple blanket", "score"] - 1
    assert found.loc[["purple blanket", "e commerce"], "debris"].tolist() == [0, 0]


def test_a_stray_symbol_makes_no_candidate(table):
    assert not {"t~ o", "t o"} & set(table({"": 500, "t~ o": 30}).index)


def test_foreign_words_sink_unless_the_language_has_taken_them_in(table):
    found = table({"bona fide": 30, ", mais oui bien dire ,": 15, ", donc oui bien alors ,": 15})
    assert found.loc["oui bien", "foreign"] == 1 and found.loc["bona fide", "foreign"] == 0
    assert found.loc["oui bien", "score"] < found.loc["bona fide", "score"] - 2


def test_a_compound_that_is_also_written_solid_is_no_debris(table):
    assert table({"health care": 20, "healthcare": 30}).loc["health care", "debris"] < 0.05


@pytest.mark.parametrize("name", ["handles.csv", "running-head.csv"])
@pytest.mark.parametrize("case", [str, str.title])
def test_handles_and_running_heads_sink(name, case, tmp_path):
    text = (Path(__file__).parent / "inputs" / name).read_text("utf-8")
    head = "THE MORNING COURIER"
    (tmp_path / name).write_text(text.replace(head, case(head)), "utf-8")
    assert mwe.discover(tmp_path / name, jobs=1).candidates["expression"][0] == "public opinion"

import pandas as pd
import pytest

import mwe_components as mwe


def trace(rows, examples, tmp_path, **options):
    pd.DataFrame(examples).assign(expression="In Place").to_csv(tmp_path / "examples.csv")
    options |= {"targets": ["in place"], "examples": tmp_path / "examples.csv", "jobs": 1}
    return mwe.trace(pd.DataFrame(rows), **options)


def test_examples_name_the_usages(emerging, tmp_path):
    old = emerging[0]
    examples = [
        {"usage": "ready", "text": "The rules are now in place."},
        {"usage": "instead", "id": old["id"], "start": old["text"].index("in place")},
    ]
    result = trace(emerging, examples, tmp_path)
    assert result.usages["usage"].tolist() == ["instead", "ready"]
    assert result.verdicts["usage"].tolist() == ["ready"]
    assert (result.occurrences["usage"] == "ready").tolist() == [row["new"] for row in emerging]


def test_examples_choose_between_possible_splits(history, tmp_path):
    rows = history(lambda _: 0.5)
    groups = {"Coins": "a", "We": "a", "They": "b", "New": "b"}  # across the constructions
    labels = [groups[row["text"].split()[0]] for row in rows]
    examples = [
        {"usage": label, "id": row["id"], "start": row["text"].index("in place")}
        for row, label in list(zip(rows, labels, strict=True))[::4]
    ]
    assert (trace(rows, examples, tmp_path).occurrences["usage"] == labels).mean() > 0.95


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ({"text": "Something else."}, "row 2: the text does not have 'in place'"),
        (
            {"id": "1900/0", "start": 1},
            "row 2: no dated document '1900/0' has 'in place' at offset 1",
        ),
        ({"id": "1900/0"}, "row 2: a label needs an expression, with an id and a start"),
    ],
)
def test_a_faulty_example_is_named(emerging, tmp_path, example, message):
    with pytest.raises(mwe.MweError, match=message):
        trace(emerging, [example | {"usage": "x"}], tmp_path)


def test_numbers_correct_the_usages_that_have_them(emerging, tmp_path):
    before = mwe.trace(pd.DataFrame(emerging), targets=["in place"], jobs=1).occurrences
    [wrong] = before[before["usage"] == "1"][:1].assign(usage="2").to_dict("records")
    after = trace(emerging, [wrong], tmp_path).occurrences
    moved = after["usage"] != before["usage"]
    assert wrong["id"] in set(after["id"][moved]) and set(after["usage"][moved]) == {"2"}
    assert set(before["usage"][moved]) == {"1"}


def test_examples_of_one_name_can_say_that_there_is_one_sense(emerging, tmp_path):
    examples = [
        {"usage": "only", "id": row["id"], "start": row["text"].index("in place")}
        for row in emerging[:: len(emerging) // 30]
    ]
    result = trace(emerging, examples, tmp_path)
    assert result.usages["usage"].tolist() == ["only"]
    assert result.verdicts["verdict"][0] != "emerged"


def test_labels_are_one_in_any_case_and_must_not_conflict(emerging, tmp_path):
    place = {"id": emerging[0]["id"], "start": emerging[0]["text"].index("in place")}
    result = trace(emerging, [place | {"usage": "Old"}, place | {"usage": "old"}], tmp_path)
    assert result.usages["usage"].tolist() == ["Old", "2"]
    with pytest.raises(mwe.MweError, match="row 3: an earlier row gives this occurrence another"):
        trace(emerging, [place | {"usage": "old"}, place | {"usage": "new"}], tmp_path)

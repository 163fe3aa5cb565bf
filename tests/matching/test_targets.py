import pytest

from mwe_components import MweError
from mwe_components.matching.targets import TargetFinder


@pytest.fixture
def hits(blank, words_of):
    def find(targets, *texts):
        lines = TargetFinder.compile(targets, blank.tokenizer)(words_of(*texts)).lines()
        return lines["match"].tolist()

    return find


@pytest.mark.parametrize(
    "written", ["red\ntape", "red  tape", "red\xa0tape", "red-tape", "red-\ntape", "Red Tape"]
)
def test_spacing_and_case_do_not_matter(blank, words_of, written):
    text = f"Öt  év: {written}, again"
    finder = TargetFinder.compile(["red tape"], blank.tokenizer)
    [line] = finder(words_of("First.", text)).lines().itertuples()
    assert text[line.start : line.end] == line.match == written
    assert line.left + line.match + line.right == text


@pytest.mark.parametrize(
    "texts",
    [
        ["It was red. Tape held it."],
        ["red", "tape"],
        ["red, tape"],
        ["red - tape"],
        ["Red\n\nTape"],
    ],
)
def test_boundaries_are_not_crossed(hits, texts):
    assert hits(["red tape"], *texts) == []


def test_overlaps_are_kept(hits):
    targets = ["estate tax", "real estate", "real estate tax"]
    assert hits(targets, "real estate tax") == ["real estate", "real estate tax", "estate tax"]
    assert hits(["no no"], "no no no") == ["no no", "no no"]


@pytest.mark.parametrize(
    ("target", "written"),
    [
        ("u.s. army", "U.S. Army"),
        ("ca n't do", "can't do"),
        ("nation's capital", "nation’s capital"),
        ("caf\u00e9 noir", "cafe\u0301 noir"),
        ("front-line", "front line"),
        ("yes, but", "Yes, but"),
    ],
)
def test_spellings_of_one_target(hits, target, written):
    assert hits([target], f"So the {written} it") == [written]


def test_a_target_needs_a_word(hits):
    with pytest.raises(MweError, match="has no word"):
        hits([" - "], "text")

import pytest

import mwe_components as mwe
from mwe_components import MweError
from mwe_components.matching.targets import TargetFinder


@pytest.fixture
def hits(blank, words_of):
    def find(targets, *texts):
        lines = TargetFinder.compile(targets, [blank.tokenizer])(words_of(*texts)).lines()
        return lines["match"].tolist()

    return find


@pytest.mark.parametrize(
    "written", ["red\ntape", "red  tape", "red\xa0tape", "red-tape", "red-\ntape", "Red Tape"]
)
def test_spacing_and_case_do_not_matter(blank, words_of, written):
    text = f"Öt  év: {written}, again"
    finder = TargetFinder.compile(["red tape"], [blank.tokenizer])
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


@pytest.mark.parametrize(
    ("target", "text", "members"),
    [
        ("{take} place", "It took place. Take places.", ["took place"]),
        (
            "{burst}|{break} into tears",
            "broke into tears, bursts into tears",
            ["broke into tears", "bursts into tears"],
        ),
        ("{go} {play}", "gone playing; goes played; god plays", ["gone playing", "goes played"]),
        ("{see} {be}", "saw being; seed is; seeing bed", ["saw being"]),
        ("{car} {not}", "cars not; caring not; car noted", ["cars not"]),
        ("take (one's) time", "take your time, take time", ["take time"] * 2),
        ("(in the) light of", "in the light of, the light of", ["in the light of", "light of"]),
        ("{take place}...now", "took place just now", ["took place now"]),
        ("{take}-off", "took off", ["took off"]),
        ("red tape | red tapism", "red tapism and red tape", ["red tapism", "red tape"]),
        (
            "in (the) light of",
            "in light of it, in the light of it",
            ["in light of", "in the light of"],
        ),
        ("(the) red tape", "the red tape", ["the red tape"]),
        ("take one's time", "take your time, take Ann's time, take the time", ["take time"] * 2),
        ("on * own", "on its own, on own, on, own", ["on own"]),
        ("{take} … {step}", "took very bold steps; take, step; take a b c d step", ["took steps"]),
        ("take ... step", "take and take a step by step", ["take step"]),
        ("and/or =SUM(A1)", "and/or =SUM(A1)", ["and/or = SUM(A1 )"]),
    ],
)
def test_notation(blank, target, text, members):
    doc = blank.add_pipe("mwe_ngrams", config={"targets": [target]})(blank(text))
    spans = doc.spans["mwe_ngrams"]
    assert [" ".join(token.text for token in span._.mwe_members) for span in spans] == members


def test_a_parse_rules_out_accidental_gaps(blank, parsed):
    finder = blank.add_pipe("mwe_ngrams", config={"targets": ["put on"], "lemmas": True, "gap": 2})
    worn = parsed("puts/put/VERB/0/ROOT it/it/PRON/1/obj on/on/ADP/1/compound:prt")
    laid = parsed("puts/put/VERB/0/ROOT it/it/PRON/1/obj on/on/ADP/4/case top/top/NOUN/1/obl")
    assert [len(finder(doc).spans["mwe_ngrams"]) for doc in (worn, laid)] == [1, 0]


def test_a_pruned_candidate_list_counts_the_same_occurrences(parsed, tmp_path):
    sentences = [
        "Steps/step/NOUN/3/nsubj:pass were/be/AUX/3/aux:pass taken/take/VERB/0/ROOT",
        "took/take/VERB/0/ROOT bold/bold/ADJ/3/amod steps/step/NOUN/1/obj",
        "ca/can/AUX/3/aux n't/not/PART/3/advmod step/step/VERB/0/ROOT",
    ]
    docs = [parsed(sentence) for sentence in sentences * 2]
    for doc in docs:
        doc._.mwe_date = 1990
    discovery = mwe.discover(docs, min_count=2, jobs=1)
    discovery.save(tmp_path)
    traced = mwe.trace(docs, targets_file=tmp_path / "candidates.csv", jobs=1).verdicts
    names = (discovery.candidates["pattern"] + ": ").replace("ngram: ", "")
    counted = dict(
        zip(names + discovery.candidates["expression"], discovery.candidates["count"], strict=True)
    )
    assert traced.set_index("expression")["occurrences"].to_dict() == counted
    assert counted["verb-obj: take step"] == 4


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"targets": ["a b"], "gap": 11}, "gap must be from 0 to 10"),
        ({"targets": ["a" + " … a" * 12]}, "can be spelled in over 5,000 ways"),
        ({"targets": ["(the) *"]}, "has no word that must be there"),
    ],
)
def test_limits(blank, config, message):
    with pytest.raises(MweError, match=message):
        blank.add_pipe("mwe_ngrams", config=config)


def test_targets_do_not_affect_each_other(hits):
    assert hits(["{life} of", "{live} in", "{Life}  of"], "lives of men, lives in") == [
        "lives of",
        "lives in",
    ]


def test_gap_is_the_whole_width(blank):
    finder = blank.add_pipe("mwe_ngrams", config={"targets": ["take … step"], "gap": 2})
    docs = [finder(blank(f"take {words} step")) for words in ("x y", "x y z")]
    assert [len(doc.spans["mwe_ngrams"]) for doc in docs] == [1, 0]

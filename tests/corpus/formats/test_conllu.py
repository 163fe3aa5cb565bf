import pytest

import mwe_components as mwe
from mwe_components.corpus.formats.annotated import token_lines

TREEBANK = """\
# newdoc id = first
# date = 1841
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX VB _ 3 aux _ _
2 n't not PART RB _ 3 advmod _ _
2.1 gone go VERB _ _ _ _ _ _
3 go go VERB VB VerbForm=Inf|Mood=Imp 0 root _ SpaceAfter=No
4 ! ! PUNCT . _ 3 punct _ _

1 Stay stay VERB VB _ 0 root _ _

# year = 1900
# newdoc
1 Red red ADJ _ _ 2 amod _ _
2 tapes _ NOUN _ _ 0 root _ _

# newdoc id = undated
1 # # SYM _ _ 0 root _ _
"""


@pytest.fixture
def write(tmp_path):
    def save(text, encoding="utf-8", newline="\n"):
        lines = [line if line[:2] == "# " else line.replace(" ", "\t") for line in text.split("\n")]
        path = tmp_path / "treebank.conllu"
        path.write_text("\n".join(lines), encoding, newline=newline)
        return path

    return save


@pytest.mark.parametrize("block_size", [10, 100, 10_000])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_documents_dates_and_annotation(write, monkeypatch, block_size, encoding, newline):
    monkeypatch.setattr(token_lines, "_CHUNK_CHARACTERS", block_size)
    first, second, third = mwe.read(write(TREEBANK, encoding, newline))
    assert [(doc._.mwe_id, doc._.mwe_date, doc.text) for doc in (first, second, third)] == [
        ("first", "1841", "Don't go! Stay"),
        (None, "1900", "Red tapes"),
        ("undated", None, "#"),
    ]
    assert [sentence.text for sentence in first.sents] == ["Don't go!", "Stay"]
    assert [token.head.i for token in first] == [2, 2, 2, 2, 4]
    assert (first[2].dep_, first[2].tag_, first[2].morph.get("Mood")) == ("ROOT", "VB", ["Imp"])
    assert [(token.lemma_, token.pos_) for token in second] == [("red", "ADJ"), ("tape", "NOUN")]


def test_a_file_without_heads_is_not_parsed(write):
    path = write("1 Cut cut VERB _ _ _ _ _ _\n2 taxes tax NOUN _ _ _ _ _ _\n")
    [doc] = mwe.read(path)
    assert doc.has_annotation("POS") and not doc.has_annotation("DEP")
    with pytest.raises(mwe.MweError, match="verb-obj needs a dependency parse"):
        mwe.discover(path, patterns=["verb-obj"])


def test_declared_columns(write):
    path = write("# global.columns = FORM LEMMA UPOS\n# newdoc id = a\nHázak ház NOUN\n#x #x SYM\n")
    [doc] = mwe.read(path, lang="hu")
    assert [(token.text, token.lemma_) for token in doc] == [("Házak", "ház"), ("#x", "#x")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 Red red ADJ", "1 Red ADJ", "line 14: expected 10 tab-separated columns, not 9"),
        ("2 amod", "3 amod", "line 14: HEAD 3 is not a word of this sentence"),
        ("1900", "soon", "line 12: 'soon' is not a date"),
    ],
)
def test_faults_name_their_line(write, monkeypatch, old, new, message):
    monkeypatch.setattr(token_lines, "_CHUNK_CHARACTERS", 50)
    with pytest.raises(mwe.MweError, match=message):
        list(mwe.read(write(TREEBANK.replace(old, new))))


@pytest.mark.parametrize(
    ("comments", "options", "expected"),
    [
        (["# date = 1990", "# date = 1990", "# date = 1991"], {}, [(None, "1990"), (None, "1991")]),
        (["# newdoc id = a\n\n# meta::date = 1990", "# id = 2"], {}, [("a", "1990")]),
        (["# newdoc id = a\n# newdoc date = 1990", "# dated = no"], {}, [("a", "1990")]),
        (["# doc = a", "# doc = a", "# doc = b"], {"id_field": "doc"}, [("a", None), ("b", None)]),
        (["# newdoc\n# meta::dateMade = 1990"], {"date_field": "datemade"}, [(None, "1990")]),
        (
            ["# date = 1/2/1990", "# date = 13/2/1990"],
            {},
            [(None, "1990-02-01"), (None, "1990-02-13")],
        ),
    ],
)
def test_comments_that_start_and_date_documents(write, documents, comments, options, expected):
    path = write("".join(f"{each}\n1 a a X _ _ _ _ _ _\n\n" for each in comments))
    assert [found[:2] for found in documents(path, **options)] == expected


def test_small_files_share_a_shard(saved, tmp_path):
    paths = [saved(f"{name}.conllu", "1\ta" + "\t_" * 8) for name in "abc"]
    [shard] = mwe.annotate(paths, tmp_path / "store").shards
    assert (shard.documents, shard.words) == (3, 3)


def test_the_space_that_should_have_been_is_not_the_one_that_was(write):
    lines = "1 Yes _ _ _ _ _ _ _ CorrectSpaceAfter=No\n2 , _ _ _ _ _ _ _ A=b|SpaceAfter=No\n"
    [doc] = mwe.read(write(lines + "3 sir _ _ _ _ _ _ _ _\n"))
    assert doc.text == "Yes ,sir"

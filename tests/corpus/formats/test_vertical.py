import pytest

import mwe_components as mwe
from mwe_components.corpus.formats.annotated import token_lines, vertical_columns

CWB = """\
<?xml version="1.0"?>
<corpus date="2020">
<text id="a&amp;b" year='1841'>
<s>
Cold|JJ|cold
wars|NNS|war
<g/>
.|SENT|.
</s>
<s n="2">
AT&amp;T|NP|<unknown>
<|SYM|<
</s>
</text>
<text id="c">
<p>
Red|JJ|red
</p>
tape|NN|tape
.|SENT|.
More|JJR|more
</text>
</corpus>
""".replace("|", "\t")


@pytest.mark.parametrize("block_size", [120, 10_000])
def test_documents_sentences_and_annotation(saved, monkeypatch, block_size):
    monkeypatch.setattr(token_lines, "_CHUNK_CHARACTERS", block_size)
    first, second = mwe.read(saved("a.vrt", CWB.replace("\n", "\r\n")))
    assert (first._.mwe_id, first._.mwe_date, second._.mwe_date) == ("a&b", "1841", None)
    assert [sentence.text for sentence in first.sents] == ["Cold wars.", "AT&T <"]
    assert [sentence.text for sentence in second.sents] == ["Red", "tape .", "More"]
    assert (first[1].lemma_, first[1].tag_, first[1].pos_) == ("war", "NNS", "NOUN")
    assert first[3].lemma_.lower() == "at&t"


def test_tags_give_typed_pairs(saved):
    table = mwe.discover(saved("a.vrt", CWB), patterns=["adj-noun"], min_count=1).candidates
    assert table["expression"].tolist() == ["cold war"]


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        ("Old|old|ADJ\nmice|mousy|NOUN", None),
        ("Old|old|ADJ|old\nmice|mice|NOUN|mousy", None),
        ("Old|JJ|old-j\nmice|NNS|mousy-n", None),
        ("<!-- #vrt positional-attributes: word ref pos lemma -->\nmice|1|NOUN|mousy", None),
        ("1|mice|NOUN|mousy", "n,word,upos,lemma"),
    ],
)
def test_columns_are_recognised_declared_or_named(saved, lines, columns):
    [doc] = mwe.read(saved("a.vert", lines.replace("|", "\t")), columns=columns)
    assert (doc[-1].text, doc[-1].lemma_, doc[-1].pos_) == ("mice", "mousy", "NOUN")


def test_the_dated_element_is_the_document(saved, documents):
    path = saved("a.vert", '<doc n="1">\n<text date="1990">\na\n</text>\n<text date="1991">\nb\n')
    assert documents(path) == [(None, "1990", "a"), (None, "1991", "b")]


def test_faults_name_their_own_file_and_line(saved, documents):
    good, bad = saved("a.vrt", "a\tDT\n"), saved("b.vrt", "<doc>\nb\tNN\n<doc>\nc\tNN\tc\n")
    with pytest.raises(mwe.MweError, match=r"b\.vrt, line 4: expected 2 tab-separated columns"):
        documents([good, bad])


def test_korps_sets_and_paragraphs(saved):
    lines = [
        "<!-- #vrt positional-attributes: word lemma/ -->",
        '<text datefrom="19900131">',
        "<paragraph>",
        "mice\t|mousy|mouse|",
        "</paragraph>",
        "cats\t|",
        "dogs\t__UNDEF__",
    ]
    [doc] = mwe.read(saved("a.vrt", "\n".join(lines)), date_field="datefrom")
    assert [token.lemma_ for token in doc] == ["mousy", "cat", "dog"]
    assert [sentence.text for sentence in doc.sents] == ["mice", "cats dogs"]
    assert doc._.mwe_date == "1990-01-31"


def test_a_reference_ends_in_a_semicolon(saved, documents):
    path = saved("a.vrt", '<doc id="?a=1&copy=2&amp;caf&#233;">\na\n')
    assert documents(path) == [("?a=1&copy=2&café", None, "a")]


def test_a_short_line_is_the_one_at_fault(saved, documents):
    with pytest.raises(mwe.MweError, match="line 3: expected 2 tab-separated columns, not 1"):
        documents(saved("a.vrt", "a\tDT\nb\tNN\nc NN\n"))


def test_a_last_cell_may_be_empty(tmp_path):
    path = tmp_path / "corpus.vrt"
    path.write_text("dogs\tNNS\tdog\nbarked\tVBD\t\nbirds\tNNS\tbird\t \n")
    [doc] = mwe.read(path, columns="word,tag,lemma")
    assert [token.lemma_ for token in doc] == ["dog", "bark", "bird"]


def test_any_dated_element_is_a_document(saved, documents):
    lines = ['<doc id="d" year="1990">', "one", '<u date="1990-05-06">', "two", "</u>", "<s>"]
    lines += ['<ne date="1066">', "three", "</ne>", "</s>", "</doc>", '<letter id="l" year="1991">']
    assert documents(saved("a.vert", "\n".join([*lines, "four", "</letter>"]))) == [
        ("d", "1990", "one"),
        ("d:2", "1990-05-06", "two"),
        ("d:3", "1990", "three"),
        ("l", "1991", "four"),
    ]


def test_columns_that_look_alike_get_a_message(saved):
    path = saved("a.vrt", "<text>\nthe\tthe\tthe\nsteppe\tstep\tstair\n</text>\n")
    with pytest.raises(mwe.MweError, match=r"columns 2 and 3 both look like lemmas.*--columns"):
        list(mwe.read(path))
    assert next(mwe.read(path, columns="word,norm,lemma"))[1].lemma_ == "stair"


@pytest.mark.parametrize(
    ("tags", "classes"),
    [
        ("IN DT JJ NN", "ADP DET ADJ NOUN"),
        ("PRP AT0 AJ0 NN1-VVB", "ADP DET ADJ NOUN"),
        ("II AT JJ NN", "ADP DET ADJ NOUN"),
        ("APPR ART ADJA NN", ""),
    ],
)
def test_only_a_known_tag_set_gives_word_classes(saved, caplog, tags, classes):
    vertical_columns._warn_of_unknown_tags.cache_clear()
    lines = map("\t".join, zip(["in", "the", "cold", "war"], tags.split(), strict=True))
    [doc] = mwe.read(saved("a.vrt", "\n".join(lines)))
    assert " ".join(token.pos_ for token in doc).strip() == classes
    assert ("tags in column 2 are not" in caplog.text) == (not classes)

"""The formats in which corpora are published: TEI, archives, n-grams and word-lemma-tag files."""

import gzip
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mwe_components as mwe


def tei(body="<p>a</p>", source="", profile="", name="t"):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="{name}"><teiHeader><fileDesc>'
        "<titleStmt><title>Title</title></titleStmt><publicationStmt><date>2021</date>"
        f"</publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc><profileDesc>{profile}"
        f"</profileDesc></teiHeader><text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("source", "profile", "date"),
    [
        ("", "", None),
        ('<bibl type="digitalSource"><date>2004</date></bibl>', "", None),
        ('<bibl><date>1920</date></bibl><bibl><date when="1871-03"/></bibl>', "", "1871-03"),
        ("<bibl><author>A <date>1819</date></author><date>1871</date></bibl>", "", "1871"),
        (
            "<biblFull><publicationStmt><date>anno 1642.</date></publicationStmt></biblFull>",
            "",
            "1642",
        ),
        ("<bibl><date>1950</date></bibl>", '<creation><date notBefore="1701"/></creation>', "1701"),
        ("", '<correspAction type="sent"><date when="1800-01-02"/></correspAction>', "1800-01-02"),
    ],
)
def test_tei_is_dated_by_its_source(saved, documents, source, profile, date):
    assert documents(saved("a.xml", tei(source=source, profile=profile))) == [("t", date, "a")]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<head>Red</head><p>tape\n   now</p>", "Red\n\ntape now"),
        ("<p>red<note>x <hi>y</hi></note> <fw>HEAD</fw><!-- c -->tape</p>", "red tape"),
        ('<p>red ta-\n <lb break="no"/>pe<lb/>now</p>', "red tape\nnow"),
        ("<p><choice><reg>red</reg><orig>redde</orig></choice> <hi>t</hi>ape</p>", "redde tape"),
        ("<p><choice><sic>rde</sic><corr>red</corr></choice> <del>x</del>tape</p>", "red tape"),
        ("<p><app><lem>red</lem><rdg>blue</rdg></app><gap/>tape</p>", "red […] tape"),
        ("<lg><l>red</l><l>tape</l></lg>", "red\ntape"),
        ("<s><w>red</w><w>tape</w><pc>.</pc></s><s><w>So</w></s>", "red tape. So"),
    ],
)
def test_tei_gives_only_the_text(saved, documents, body, text):
    assert documents(saved("a.xml", tei(body)))[0][2] == text


def test_a_tei_corpus_has_a_document_for_each_text(saved, documents):
    texts = (
        tei(source=f"<bibl><date>{year}</date></bibl>", name=f"t{year}") for year in (1800, 1900)
    )
    path = saved(
        "a.xml", f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{"".join(texts)}</teiCorpus>'
    )
    assert documents(path) == [("t1800", "1800", "a"), ("t1900", "1900", "a")]


def test_tei_reads_no_other_file(saved, documents):
    secret = saved("secret.txt", "hidden")
    declared = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(mwe.MweError, match=r"a\.xml: not well-formed XML"):
        documents(saved("a.xml", declared + tei("<p>&x;</p>")))


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.xml", "<bncDoc/>", "Only TEI is read"),
        ("a.xml", "<TEI><text>", "not well-formed XML"),
        ("a.docx", "PK", "Save it as plain text"),
        ("a.tar.gz", "x", "Unpack it"),
        ("a.zip", "PK", "cannot read the archive"),
    ],
)
def test_the_rest_is_refused_with_advice(saved, documents, name, content, advice):
    with pytest.raises(mwe.MweError, match=advice):
        documents(saved(name, content))


def zipped(path, members):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_an_archive_is_read_as_a_folder(tmp_path, documents):
    members = {
        "1990/b.txt": "café".encode("utf-16"),
        "__MACOSX/1990/._b.txt": "junk",
        "README.txt": "about",
        "../1980-a.txt.gz": gzip.compress(b"one"),
        "rows.csv": "id,date,text\nr,2000,row\n",
    }
    found = documents(zipped(tmp_path / "a.zip", members))
    assert found == [("1980-a", "1980", "one"), ("1990/b", "1990", "café"), ("r", "2000", "row")]


def test_an_archive_beside_its_own_files_is_not_read_twice(tmp_path, saved, documents):
    zipped(tmp_path / "texts/all.zip", {"1990.txt": "one"})
    assert documents(tmp_path / "texts") == [("all.zip/1990", "1990", "one")]
    saved("texts/1990.txt", "one")
    assert documents(tmp_path / "texts") == [("1990", "1990", "one")]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("googlebooks-eng-all-2gram-20120701-re.gz", "1900\t50\t40"),
        ("googlebooks-eng-all-2gram-20090715-0.csv.gz", "1900\t50\t45\t40"),
        ("2-00012-of-00589.gz", "1900,20,9\t1901,30,9"),
    ],
)
def test_google_ngrams_under_their_own_names(tmp_path, name, counts):
    ngrams = ["red tape", "red_ADJ tape", "_START_ red", "red _NOUN_", '" red']
    (tmp_path / name).write_bytes(
        gzip.compress("".join(f"{n}\t{counts}\n" for n in ngrams).encode())
    )
    candidates = mwe.discover(tmp_path).candidates
    assert candidates[["expression", "count"]].to_numpy().tolist() == [["red tape", 50]]


@pytest.mark.parametrize(
    ("header", "before"), [("", ""), ("textID\tID\tword\tlemma\tPoS\n", "7\t1\t")]
)
def test_word_lemma_tag_files_keep_their_annotation(saved, header, before):
    rows = ["@@7\t\t", "Cold\tcold\tjj", "wars\twar\tnn2_vvz@", ".\t.\ty", "@@8\t\t", "Go\tgo\tvv0"]
    content = header + "".join(f"{before}{row}\r\n" for row in rows)
    first, second = mwe.read(saved("wlp_fic_1850.txt", content))
    assert [(doc._.mwe_id, doc._.mwe_date) for doc in (first, second)] == [
        ("7", "1850"),
        ("8", "1850"),
    ]
    tags = [(token.lemma_, token.pos_) for token in first]
    assert tags == [("cold", "ADJ"), ("war", "NOUN"), (".", "PUNCT")]


def test_a_usage_graphs_folder_gives_its_uses(saved, documents, tmp_path):
    header = "lemma\tdate\tidentifier\tcontext\tindexes_target_token\n"
    saved("wug/data/plane/uses.csv", header + 'plane\t1836\ta\t" A plane\t4:9\n')
    saved("wug/data/plane/judgments.csv", "identifier1\tidentifier2\tjudgment\n")
    assert documents(tmp_path / "wug") == [("a", "1836", '" A plane')]


def test_nested_fields_have_dotted_names(jsonl, tmp_path, documents):
    rows = [{"body": {"text": "a"}, "meta": {"when": {"year": 1990}, "tags": ["x"]}}]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    for source in jsonl(rows), tmp_path / "a.parquet", pd.DataFrame(rows):
        found = documents(source, text_field="body.text", date_field="meta.when.year")
        assert found == [(None, "1990", "a")]


def test_only_a_spreadsheets_id_loses_its_apostrophe(jsonl, saved, documents):
    assert documents(jsonl([{"id": "'=a", "text": "b"}]))[0][0] == "'=a"
    assert documents(saved("a.csv", "id,text\n'=a,b\n"))[0][0] == "=a"


def test_a_text_file_with_a_header_is_a_table(saved, documents):
    assert documents(saved("a.txt", "date;text\n1990;a, b\n")) == [(None, "1990", "a, b")]


def test_quotation_marks_in_an_export_are_text(saved, documents):
    export = saved("a.tsv", 'left\tmatch\tright\n" so\tred\ttape "\n"a\tb\tc\n\nd\te\tf"\n')
    assert [text for *_, text in documents(export)] == ['" so red tape "', '"a b c', 'd e f"']
    assert documents(saved("b.tsv", 'date\ttext\n1990\t"a\nb"\n')) == [(None, "1990", "a\nb")]

"""Each form of one corpus gives the same documents and the same table."""

import csv
import gzip
import json
from datetime import date

import pandas as pd
import pyarrow as pa
import pytest
import spacy
import xlsxwriter
from pandas.testing import assert_frame_equal
from spacy.tokens import DocBin

import mwe_components as mwe

ROWS = [
    ("a", "1990-01-31", 'The café’s "red tape", again; red tape | & more.'),
    ("b", "1991-02-01", "Red tape grew.\nIt cost a naïve £5."),
    ("c", None, "NA"),
]
HEADER = ("ID", "Date", "Text")
FRAME = pd.DataFrame(ROWS, columns=HEADER)


def delimited(name, separator, encoding):
    def write(folder):
        with (folder / name).open("w", encoding=encoding, newline="") as file:
            rows = [["Speeches, collected"], ["Format", "text"], [], HEADER, ROWS[0], ["", "", ""]]
            csv.writer(file, delimiter=separator).writerows([*rows, *ROWS[1:]])
        return folder / name

    return write


def workbook(folder):
    with xlsxwriter.Workbook(folder / "a.xlsx", {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet = book.add_worksheet()
        sheet.write_row("B2", HEADER)
        for number, (name, day, text) in enumerate(ROWS, 2):
            sheet.write_row(number, 1, [name, day and date.fromisoformat(day), text])
    return folder / "a.xlsx"


def parquet(folder):
    FRAME.assign(Date=pd.to_datetime(FRAME["Date"])).to_parquet(folder / "a.parquet")
    return folder / "a.parquet"


def json_array(folder):
    rows = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    (folder / "a.json.gz").write_bytes(gzip.compress(json.dumps(rows, indent=1).encode()))
    return folder / "a.json.gz"


def docbin(folder):
    nlp, docs = spacy.blank("en"), DocBin(store_user_data=True)
    for name, day, text in ROWS:
        doc = nlp(text)
        doc.user_data.update({"id": name, ("._.", "date", None, None): day})
        docs.add(doc)
    docs.to_disk(folder / "a.spacy")
    return folder / "a.spacy"


FORMS = {
    "commas": delimited("a.csv", ",", "utf-8"),
    "semicolons from Windows": delimited("a.CSV", ";", "cp1252"),
    "bars": delimited("a.csv", "|", "utf-8-sig"),
    "tabs in UTF-16": delimited("a.tsv", "\t", "utf-16"),
    "Excel's Unicode text": delimited("a.txt", "\t", "utf-16"),
    "workbook": workbook,
    "Parquet": parquet,
    "JSON array": json_array,
    "DocBin": docbin,
    "pandas": lambda _: FRAME.assign(Date=pd.to_datetime(FRAME["Date"])).set_index("ID"),
    "Arrow": lambda _: pa.table(FRAME),
}


@pytest.fixture(scope="module")
def candidates():
    return mwe.discover(FRAME, min_count=1, jobs=1).candidates


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same(tmp_path, documents, candidates, form):
    source = FORMS[form](tmp_path)
    assert documents(source) == ROWS
    assert_frame_equal(mwe.discover(source, min_count=1, jobs=1).candidates, candidates)


def test_years_and_ids_that_pandas_made_floats(documents):
    frame = pd.DataFrame({"id": [7, None], "year": [1650, None], "text": ["a", None]})
    assert documents(frame) == [("7", "1650", "a"), (None, None, "")]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.tsv", 'id\ttext\n1\t"Go," he said\n2\t"Stay\n', ['"Go," he said', '"Stay']),
        ("a.csv", 'text\nwell, well\n"a ""b"""\n', ["well, well", 'a "b"']),
        ("a.csv", 'id, text\n1, "a, b"\n', ["a, b"]),
        ("a.csv", "id,text\n1, a\nid,text\n2,'-b\n", [" a", "'-b"]),
        ("a.csv", "sep=;\nid;text\n1;a, b\n", ["a, b"]),
        ("a.csv", "id,text\n1," + "long " * 40_000, ["long " * 40_000]),
    ],
    ids=["bare quotes", "one column", "spaced", "joined files", "declared", "long cell"],
)
def test_cells_are_read_untouched(saved, documents, name, content, texts):
    assert [text for _, _, text in documents(saved(name, content))] == texts


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Árvíztűrő tükörfúrógép a kormány előtt"),
        ("cp1251", "Это красная лента и бюрократия"),
        ("cp932", "日本語の文章です。これは赤いテープ。"),
        ("mac-roman", "The café owner said “don’t”, and the others didn’t."),
        ("utf-16-le", "red tape and more"),
    ],
)
def test_encodings_are_recognised(saved, documents, encoding, text):
    assert documents(saved("a.txt", text, encoding), lang="xx") == [("a", None, text)]


def test_damaged_utf8_is_not_taken_for_a_code_page(tmp_path, documents):
    (tmp_path / "a.txt").write_bytes("The café’s naïve owner ".encode() * 5 + b"\xe9")
    with pytest.raises(mwe.MweError, match=r"a\.txt: the text is not all utf-8.*--encoding"):
        documents(tmp_path / "a.txt")


def test_sheets_and_merged_cells(tmp_path, documents):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for year in ("1990", "1991"):
            sheet = book.add_worksheet(year)
            sheet.write_row("A1", ["year", "text"])
            sheet.merge_range("A2:A3", year)
            sheet.write_column("B2", ["a", "b"])
    path = tmp_path / "a.xlsx"
    with pytest.raises(mwe.MweError, match="the sheets '1990', '1991' with --sheet"):
        documents(path)
    assert documents(path, sheet="1991") == [(None, "1991", "a"), (None, "1991", "b")]
    assert len(documents(path, sheet="all")) == 4


def test_header_row(saved, documents):
    path = saved("a.csv", "text,id\nid,text\n1,a\n")
    assert documents(path, header_row=2) == [("1", None, "a")]


@pytest.mark.parametrize(
    ("header", "row", "text", "target"),
    [
        ("Left,KWIC,Right", "<s>Cut the,Red-Tape,now", " Cut the Red-Tape now", "red tape"),
        ("pre,keyword,post", "Cut (,Red-Tape,) now", "Cut (Red-Tape) now", "red tape"),
        ("expression,left,match,right", "x,'- Cut ,Red-Tape, now", "- Cut Red-Tape now", "x"),
    ],
)
def test_concordance_lines_are_marked(saved, header, row, text, target):
    first, _ = mwe.read(saved("a.csv", f"id,{header}\n1,{row}\n1,{row}\n"))
    [span] = first.spans["mwe_ngrams"]
    assert (first.text, span.text, span.kb_id_) == (text, "Red-Tape", target)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "id;body\n1;a\n", {}, "row 1: there is no column 'text', only id, body.*--text"),
        ("a.csv", "id,text\n1,a\n\n1,b\n", {}, "row 4: an earlier document also has the id '1'"),
        ("a.csv", "text,target,start,end\nab,x,1,9\n", {}, "row 2: the offsets 1 to 9 mark"),
        ("a.csv", "text,target,start,end\nab,x,-1,1\n", {}, "row 2: the field 'start' holds"),
        ("a.csv", "id,text\n1,a\n", {"date_field": "when"}, "no field 'when', only id, text"),
        ("a.jsonl", '{"text": "a"}', {"id_field": "key"}, "no field 'key', only text.*--id-field"),
        ("a.csv", "id,text\n1,a\n", {"count_field": "n"}, "row 2: there is no field 'n'"),
        ("a.xlsx", "id,text", {}, "cannot read the workbook"),
        ("a.parquet", "id,text", {}, "cannot read it as Parquet"),
        ("a.spacy", "id,text", {}, "damaged, or is not a spaCy DocBin"),
        ("a.csv.gz", "id,text", {}, "Not a gzipped file"),
        ("a.docx", "", {}, "the format is not known"),
    ],
)
def test_faults_name_the_file_and_row(saved, documents, name, content, options, message):
    with pytest.raises(mwe.MweError, match=f"{name}.*{message}"):
        documents(saved(name, content), **options)


def test_fields_can_be_turned_off(saved, documents):
    path = saved("a.csv", "id,date,text\n1,soon,a\n1,later,b\n")
    assert documents(path, id_field="none", date_field="none") == [
        (None, None, "a"),
        (None, None, "b"),
    ]


def test_only_some_rows_need_a_named_field(jsonl, documents):
    path = jsonl([{"text": "a"}, {"text": "b", "When": 1990}])
    assert [date for _, date, _ in documents(path, date_field="when")] == [None, "1990"]


@pytest.mark.parametrize("count", ["1234", "1234.0", "1.234E+03", "1,234", "1.234", "1\xa0234"])
def test_counts_as_spreadsheets_show_them(saved, tmp_path, count):
    path = saved("a.csv", f"```csv\ntext;n\na;{count}\n```\n")
    assert mwe.annotate(path, tmp_path / "store", count_field="n").size["words"] == 1234


def test_a_json_file_for_each_document(saved, documents, tmp_path, caplog):
    saved("a.json", '{\n  "id": "a",\n  "text": "red tape"\n}\n')
    saved("b.json", "")
    assert documents(tmp_path) == [("a", None, "red tape")]
    assert "b.json holds no documents" in caplog.text


def test_an_id_that_is_not_unicode_can_be_stored(jsonl, tmp_path, documents):
    store = mwe.annotate(jsonl([{"id": "caf\udce9", "text": "a"}]), tmp_path / "store")
    assert documents(store) == [("caf\\udce9", None, "a")]

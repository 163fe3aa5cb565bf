from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from mwe_components import MweError
from mwe_components.corpus.files.headers import read_records, read_rows
from mwe_components.corpus.files.target_lists import read_targets


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_rows_in_any_separator_and_encoding(saved, separator, encoding):
    content = "café au lait~don’t care~\r\n~~\r\n\"well, well\"~ '-ish~'tis\r\n"
    path = saved("list.csv", content.replace("~", separator), encoding)
    assert list(read_rows(path)) == [
        (1, ["café au lait", "don’t care"]),
        (3, ["well, well", "-ish", "'tis"]),
    ]


def test_plain_text_splits_at_tabs_only(saved):
    path = saved("list.txt", 'well, well\n"so" called\tx\n')
    assert list(read_rows(path)) == [(1, ["well, well"]), (2, ['"so" called', "x"])]


def test_records_from_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet = book.add_worksheet()
        sheet.write("A1", "My labels")
        sheet.write_row("B3", ["Expression", "Start"])
        sheet.write_row("B5", ["red tape", 4])
    [(number, record)] = read_records(tmp_path / "book.xlsx", ["expression", "start"])
    assert (number, record["expression"], record["start"]) == (5, "red tape", "4")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\nID;Word\n1;a\n", "row 2: there is no column 'usage', only ID, Word"),
        ("id,usage\n1,a,b\n", "row 2: the header has 2 cells, and this row 3"),
        ('id,usage\n1,"a\n2,b\n', "row 2: a quoted cell does not end properly"),
        ("id,usage,Usage\n", "row 1: two columns are named 'usage'"),
        ("\n", "the table is empty"),
    ],
)
def test_faults_name_the_row(saved, content, message):
    with pytest.raises(MweError, match=message):
        list(read_records(saved("labels.csv", content), ["id", "usage"]))


@pytest.mark.parametrize(
    ("name", "content", "targets"),
    [
        ("a.txt", "# mine\r\nred tape \r\ntarget\r\n\r\nred tape", None),
        ("a.csv", "Targets\nred tape\ntarget\n", None),
        (
            "a.csv",
            "Best\n\nExpression;Pattern;rank\nred tape;ngram;1\ntake step;verb-obj;2\n",
            ["red tape", "verb-obj: take step"],
        ),
    ],
)
def test_target_lists(saved, name, content, targets):
    assert read_targets(saved(name, content)) == (targets or ["red tape", "target"])


def test_a_text_may_start_with_a_code_fence(saved, documents):
    path = saved("a.csv", '```csv\ntext\n"```py\nx\n```"\nb\n```\n')
    assert [text for _, _, text in documents(path)] == ["```py\nx\n```", "b"]


def test_sparks_timestamps_reach_before_1677(tmp_path, documents):
    table = pa.table({"text": ["a"], "date": [datetime(1500, 3, 1)]})
    pq.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert documents(tmp_path / "a.parquet") == [(None, "1500-03-01", "a")]

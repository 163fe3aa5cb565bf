import pytest

import mwe_components as mwe


@pytest.fixture
def folder(saved, tmp_path):
    def make(*names):
        for name in names:
            saved(f"export-2024/{name}", "red tape")
        return tmp_path / "export-2024"

    return make


@pytest.mark.parametrize(
    "dates",
    [
        {"1790-Washington-1": "1790", "notes": None, "x_1990-01-31": "1990-01-31"},
        {"FOMC19760329meeting": "1976-03-29", "a 31.01.1990": "1990-01-31", "b_1990-07": "1990-07"},
        {"1990/a": "1990", "1991/02/03/a": "1991-02-03", "1980s/b_1984": "1984", "1970s/c": "1970"},
        {"1850-1859/a": "1850", "1990-07/a_1990": "1990-07", "ARG_45_1990_02": "1990"},
        {"fic_1817_1999": "1817", "fic_1820_8554": "1820"},
        {"doc1850": None, "doc850": None},
        {"1990/1850": "1990", "1991/0001": "1991"},
    ],
)
def test_files_are_dated_by_name_or_folder(folder, documents, dates):
    found = documents(folder(*(f"{name}.txt" for name in dates)))
    assert {name: date for name, date, _ in found} == dates


def test_folders_and_files_given_one_by_one(folder, documents):
    root = folder("1990/a.txt", "1991/a.txt")
    assert documents(sorted(root.iterdir())) == documents(root)
    assert documents([root, root / "1990/a.txt"]) == documents(root)
    assert documents(root / "1990/a.txt") == [("a", "1990", "red tape")]


def test_two_dates_in_a_path_need_a_choice(folder, documents):
    root = folder("1949/Orwell_1984.txt")
    with pytest.raises(mwe.MweError, match=r"may be 1984 or 1949\. Choose with --date-field"):
        documents(root)
    assert documents(root, date_field="folder")[0][1] == "1949"


def test_metadata_dates_files(folder, saved, documents, caplog):
    root = folder("a_1850.txt", "sub/b.txt", "sub/cafe\u0301.txt", "d.txt")
    rows = "File Name;Published\na_1850.txt;c. 1650\nsub\\b;1991\ncaf\u00e9.txt;1992\ngone;1999\n"
    table = saved("export-2024/about.csv", rows)
    found = documents(root, metadata=table, date_field="published")
    assert [date for _, date, _ in found] == ["1650", None, "1991", "1992"]
    assert "has no row for 1 documents, such as d" in caplog.text


def test_metadata_dates_ids_of_any_format(jsonl, saved, documents):
    corpus = jsonl([{"id": "A/1", "text": "a"}, {"id": "B/1", "text": "b", "date": 1800}])
    table = saved("about.csv", "id,year\nA/1,1990\n")
    assert [date for _, date, _ in documents(corpus, metadata=table)] == ["1990", "1800"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,year\nz.txt,1990\n", "no row names a document, such as 'a'"),
        ("file,year\na.txt,1990\na,1991\n", "row 3: 'a' has another date"),
        ("what,date\na.txt,1990\n", "there is no column 'file', only what, date"),
        ("file,year\na.txt,soon\n", "row 2: 'soon' is not a date"),
    ],
)
def test_faults_in_metadata(folder, saved, documents, table, message):
    with pytest.raises(mwe.MweError, match=rf"about\.csv.*{message}"):
        documents(folder("a.txt"), metadata=saved("about.csv", table))


def test_what_is_not_corpus_is_left_out(folder, documents, caplog):
    root = folder("a.txt", "README.txt", ".git/b.txt", "~$c.xlsx", "__MACOSX/a.txt", "d.pdf")
    mwe.annotate(root, root / "out/store")
    mwe.discover(root).save(root)
    assert [name for name, _, _ in documents(root)] == ["a"]
    assert "1 files of unknown format, such as" in caplog.text and "d.pdf" in caplog.text


def test_a_file_that_an_option_names_is_not_corpus(folder, saved, tmp_path):
    root, config = folder("a.txt"), saved("export-2024/settings.txt", '[mwe]\nlang = "en"\n')
    assert mwe.annotate(root, tmp_path / "store", config=config).size["documents"] == 1


def test_each_line_as_a_document(saved, documents):
    path = saved("1990.txt", "red\r\n\r\ntape\r\n")
    assert documents(path, by_line=True) == [("1990:1", "1990", "red"), ("1990:3", "1990", "tape")]

import numpy as np
import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook

from mwe_components.report import workbook


def test_cells_keep_their_types_and_text_is_never_a_formula(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_BATCH", 2)
    texts = ["=SUM(A1)", " <b>&amp;\r\n", "1976", "_x0041_x0042_ ő κ", "bell\x07", None]
    numbers = [1.5, 1e-300, np.nan, np.inf, -2.0, 0.1]
    table = pd.DataFrame({"text": texts, "number": numbers, "count": range(6), "flag": True})
    path = tmp_path / "book.xlsx"
    workbook.write_workbook({"full": table.assign(void=None), "empty": table[:0]}, path)
    book = openpyxl.load_workbook(path)
    assert [cell.data_type for cell in book["full"][2][:4]] == ["s", "n", "n", "b"]
    assert [cell.value for cell in book["full"]["B"][1:]] == [1.5, 1e-300, None, None, -2, 0.1]
    assert (book["full"].freeze_panes, book["full"].auto_filter.ref) == ("B2", "A1:E7")
    assert list(book["empty"].values) == [tuple(table)]
    rows = (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_name("full", load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in rows[1:]] == [*texts[:4], "bell\ufffd", ""]


def test_the_row_limit_is_kept_and_told(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 3)
    tables = {"long": pd.DataFrame({"n": range(4)}), "fits": pd.DataFrame({"n": range(3)})}
    workbook.write_workbook(tables, tmp_path / "book.xlsx")
    notes, long, fits = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert (notes.max_row, long.max_row, fits.max_row) == (2, 4, 4)
    assert "long has the first 3 of 4 rows" in notes["A2"].value

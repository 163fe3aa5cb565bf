import csv

import pandas as pd
import pytest

import mwe_components as mwe
from mwe_components.output.csv_files import read_csv, write_csv


def test_text_never_becomes_a_formula(tmp_path):
    cells = ["=SUM(A1)", "-ish", "@home", "+1", "'=x", "'tis", None]
    write_csv(pd.DataFrame({"text": cells, "number": -1.5}), tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        texts, numbers = zip(*csv.reader(file), strict=True)
    assert texts == ("text", "'=SUM(A1)", "'-ish", "'@home", "'+1", "''=x", "'tis", "")
    assert numbers[1] == "-1.5"
    assert read_csv(tmp_path / "table.csv")["text"].tolist() == [*cells[:-1], ""]


def test_a_users_own_file_is_not_replaced(jsonl, tmp_path):
    (tmp_path / "examples.csv").write_text("mine")
    with pytest.raises(mwe.MweError, match=r"examples\.csv exists, and this job did not write it"):
        mwe.discover(jsonl(["red tape"])).save(tmp_path)
    assert (tmp_path / "examples.csv").read_text() == "mine"
    assert not (tmp_path / "candidates.csv").exists()

import pandas as pd
import pytest


@pytest.fixture
def discovered(mwe_command, jsonl, red_tape, tmp_path):
    assert (
        mwe_command("discover", jsonl([*red_tape, "crimson tape", "red record"]), "-o", "out") == 0
    )
    (tmp_path / "gold.txt").write_text("red tape\nlast year\nkick the bucket\n")
    (tmp_path / "other.txt").write_text("kick the bucket\n")


def test_it_writes_tables_and_a_figure(discovered, mwe_command, tmp_path, capsys):
    assert mwe_command("evaluate", "ranking", "out", "--gold", "gold.txt", "--resamples", 20) == 0
    assert "ngram: 2 of " in capsys.readouterr().out
    scores = pd.read_csv(tmp_path / "out/ranking-scores.csv")
    curves = pd.read_csv(tmp_path / "out/ranking-curves.csv")
    assert (
        {"score", "pmi", "m_b", "m_s", "m_z", "m_ze"}
        <= {*scores["measure"]}
        == {*curves["measure"]}
    )
    assert (tmp_path / "out/ranking-curves.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "out/candidates.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gone --gold gold.txt", "candidates.csv: there is no such file"),
        ("out --gold gone.txt", "gone.txt: No such file"),
        ("out --gold other.txt", "other.txt: none of its 1 expressions is a candidate"),
        ("out --gold gold.txt --pattern verb-obj", "No candidate has the pattern 'verb-obj'"),
        ("out --gold gold.txt --length 9", "no such candidates"),
    ],
)
def test_faults_get_one_line(discovered, mwe_command, arguments, message):
    said = mwe_command("evaluate", "ranking", *arguments.split())
    assert message in said and "\n" not in said

import json
import subprocess
import sys

import pandas as pd
import pytest

import mwe_components as mwe

ROW = '{"date": 1990, "text": "red tape"}\n'


def test_run_writes_every_table(mwe_command, jsonl, red_tape, tmp_path, capsys):
    assert mwe_command("run", jsonl(red_tape), "-o", "out", "--target", "red tape") == 0
    assert "The tables are in out" in capsys.readouterr().out
    candidates = pd.read_csv(tmp_path / "out/candidates.csv").set_index("expression")
    assert candidates.loc["red tape", "count"] == len(red_tape)
    assert len(pd.read_csv(tmp_path / "out/occurrences.csv")) == len(red_tape)
    assert mwe_command("discover", "out/store", "-o", "again", "--diagnostics") == 0
    assert pd.read_csv(tmp_path / "again/candidates.csv").set_index("expression").equals(candidates)


def test_version(mwe_command, capsys):
    assert mwe_command("--version") == 0
    assert capsys.readouterr().out == f"mwe-components {mwe.__version__}\n"


def test_options_win_over_the_config(mwe_command, jsonl, tmp_path):
    (tmp_path / "my.cfg").write_text("[mwe]\nmin_count = 2\nmax_length = 2\nseed = 1\n")
    mwe_command("discover", jsonl(["a b"]), "-o", "out", "--config", "my.cfg", "--min-count", 1)
    settings = json.loads((tmp_path / "out/discover.json").read_text())["settings"]
    assert (settings["min_count"], settings["max_length"]) == (1, 2)


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (ROW, "discover gone.jsonl", "gone.jsonl: there is no such file"),
        (ROW + "{oops\n", "discover in.jsonl", "in.jsonl, line 2: not valid JSON"),
        (ROW + "[1]\n", "annotate in.jsonl", "in.jsonl, line 2: expected an object"),
        ('{"body": "x"}', "discover in.jsonl", "line 1: there is no field 'text', only body"),
        ('{"text": "x", "date": "1990-13"}', "discover in.jsonl", "line 1: '1990-13' is not a"),
        ("", "discover in.jsonl", "(in.jsonl) holds no words"),
        ('{"text": ""}', "annotate in.jsonl", "(in.jsonl) holds no words"),
        (ROW, "trace in.jsonl --target blue", "has an occurrence of 'blue'"),
        (ROW, "trace in.jsonl --targets gone.txt", "gone.txt: No such file"),
        ('{"text": "x"}', "trace in.jsonl --target x", "No document has a date"),
        (ROW, "trace in.jsonl --target red --period soon", "period must be a length"),
        (ROW, "discover in.jsonl --pattern verb-obj", "needs part-of-speech tags and a dependency"),
        (ROW, "discover in.jsonl --model nowhere", "no spaCy pipeline 'nowhere'"),
        (ROW, "discover in.jsonl --min-count 0", "min_count must be at least 1"),
    ],
)
def test_faults_get_one_line(mwe_command, tmp_path, content, arguments, message):
    (tmp_path / "in.jsonl").write_text(content)
    said = mwe_command(*arguments.split(), "-o", "out")
    assert message in said and "\n" not in said


def test_help_does_not_import_spacy():
    command = [sys.executable, "-X", "importtime", "-m", "mwe_components", "run", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--min-count" in finished.stdout and "spacy" not in finished.stderr


@pytest.mark.parametrize("row", [{"text": "red tape"}, {"text": "red tape", "date": 1990}])
def test_run_still_ranks_a_corpus_that_cannot_be_scanned(mwe_command, jsonl, tmp_path, caplog, row):
    assert mwe_command("run", jsonl([row] * 5), "-o", "out") == 0
    assert "Nothing was traced" in caplog.text
    assert "red tape" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize(("job", "listed"), [("tag", False), ("annotate", True)])
def test_help_lists_model_where_it_is_taken(mwe_command, capsys, job, listed):
    assert mwe_command(job, "--help") == 0
    assert ("--model" in capsys.readouterr().out) == listed

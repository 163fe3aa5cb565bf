import subprocess
import sys

ROWS = [
    {"id": "c", "text": "It takes place."},
    {"id": "b", "date": 1990, "text": "It\ntook place \x1b[31mthere."},
    {"id": "a", "date": "1950-03", "text": "Take place now"},
]


def test_concordance_prints_aligned_lines_by_date(mwe_command, jsonl, capsys):
    assert mwe_command("concordance", jsonl(ROWS), "--target", "{take} place") == 0
    out, err = capsys.readouterr()
    assert out.splitlines() == [
        "1950-03  a     Take place now",
        "1990     b  It took place \ufffd[31mthere.",
        "undated  c  It takes place.",
    ]
    assert err == "3 occurrences in 3 documents.\n"


def test_concordance_counts_what_it_does_not_print(mwe_command, jsonl, capsys):
    mwe_command("concordance", jsonl(ROWS), "--target", "take place", "--lemmas", "--limit", 1)
    mwe_command("concordance", jsonl(ROWS), "--target", "red tape")
    out, err = capsys.readouterr()
    assert out == "1950-03  a  Take place now\n"
    assert err == "The first 1 of 3 occurrences in 3 documents.\n0 occurrences in 0 documents.\n"


def test_report_ends_with_the_findings_and_the_files(mwe_command, jsonl, red_tape, capsys):
    mwe_command("trace", jsonl(red_tape), "-o", "out", "--target", "red tape")
    assert "mwe report out" in capsys.readouterr().out
    assert mwe_command("report", "out", "--figures", 0) == 0
    out = capsys.readouterr().out
    assert "red tape: A new usage appears in 197" in out and "--figures 1" in out
    assert out.endswith("report.html\n")


def test_help_imports_no_large_library():
    command = [sys.executable, "-X", "importtime", "-m", "mwe_components", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "concordance" in finished.stdout
    assert not any(name in finished.stderr for name in ("spacy", "pandas", "matplotlib"))

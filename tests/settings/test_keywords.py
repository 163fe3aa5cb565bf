"""Editors, type checkers, `help()` and the manual all know each job's settings."""

import inspect
from pathlib import Path

import pytest
from mypy import api as mypy

import mwe_components as mwe
from mwe_components.settings.generate import generated_files
from mwe_components.settings.jobs import JOBS, settings_of

ROOT = Path(__file__).parents[2]
PROGRAM = """from pathlib import Path
import mwe_components as mwe
mwe.trace("a.csv", targets=["red tape"], examples=Path("b.csv"), config="c.cfg", jobs=2)
mwe.trace("a.csv", targts=["red tape"])
mwe.discover("a.csv", min_count="5")
mwe.annotate("a.csv", "out", min_count=5)
"""


def test_the_generated_files_are_current():
    for path, text in generated_files(ROOT).items():
        assert path.read_text("utf-8") == text, "Run: make settings"


def test_mypy_checks_the_keywords(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    (program := tmp_path / "program.py").write_text(PROGRAM)
    errors = [line for line in mypy.run([str(program)])[0].splitlines() if ": error:" in line]
    assert [line.split(":")[1] for line in errors] == ["4", "5", "6"]
    assert 'did you mean "targets"' in errors[0]


@pytest.mark.parametrize("job", JOBS)
def test_help_lists_every_setting(job):
    function = getattr(mwe, job)
    parameters = inspect.signature(function).parameters
    for declared in settings_of(job):
        assert parameters[declared.name].default == declared.default
    assert [name for name in parameters if f"    {name}: " not in function.__doc__] == []

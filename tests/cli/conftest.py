import sys

import pytest

from mwe_components.cli import main


@pytest.fixture
def mwe_command(monkeypatch, tmp_path):
    """Run `mwe` in a scratch folder, and return its exit code, which is the message on failure."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mwe", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code

    return run

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_both_workflows_agree_on_a_users_corpus(jsonl, red_tape, tmp_path):
    project = tmp_path / "my project"
    shutil.copytree(ROOT / "configs", project / "configs")
    shutil.copy(ROOT / "project.yml", project)
    (project / "corpus").mkdir()
    for name in ("export_sotu.py", "sample.csv"):
        shutil.copy(ROOT / "corpus" / name, project / "corpus")
    (tmp_path / "my targets.txt").write_text("red tape\nlast year\n")
    variables = ["--vars.corpus", jsonl(red_tape), "--vars.targets", tmp_path / "my targets.txt"]
    for workflow in ("all", "components"):
        command = [sys.executable, "-m", "spacy", "project", "run", workflow, project, *variables]
        subprocess.run(command, check=True)
    for table in ("candidates.csv", "timeline.csv"):
        text = (project / "results" / table).read_text("utf-8")
        assert "red tape" in text
        assert text == (project / "results-components" / table).read_text("utf-8")

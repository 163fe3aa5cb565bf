import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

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


@pytest.mark.model
@pytest.mark.parametrize("name", ["parsed", "tagger-parsed"])
def test_an_assembled_pipeline_parses_as_its_source(english, blank, tmp_path, name):
    blank.add_pipe("mwe_ngrams", config={"targets": ["red tape"]})
    blank.add_pipe("mwe_usage").from_disk(ROOT / "tests/pipeline/models/format-1")
    blank.to_disk(tmp_path / "fitted")
    fitted = ["--paths.fitted", tmp_path / "fitted"] * (name == "tagger-parsed")
    command = [sys.executable, "-m", "spacy", "assemble", f"configs/{name}.cfg", tmp_path / "nlp"]
    subprocess.run([*command, *fitted], check=True, cwd=ROOT)
    text = "The colour of the neighbour's armour was realised cos we organised it."
    ours, theirs = (
        [(token.norm_, token.tag_, token.dep_) for token in nlp(text)]
        for nlp in (spacy.load(tmp_path / "nlp"), english)
    )
    assert ours == theirs

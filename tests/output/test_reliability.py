"""Runs that fail, are killed, or are pointed at the wrong folder."""

import errno
import json
import os
import shutil
import sys
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path

import pytest
import spacy

import mwe_components as mwe
from mwe_components.api import run as run_module
from mwe_components.cli import main
from mwe_components.corpus.store import writing
from mwe_components.output import staging
from mwe_components.output.records import staged
from mwe_components.parallel.workers import Workers


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def save(folder, files, job="job.json", **record):
    with staged(folder, job, record) as scratch:
        for name, text in files.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text)


@pytest.fixture
def annotated(monkeypatch):
    """List the first id of each batch that is annotated. Set `fail_at` to break the run there."""

    class Batches(list):
        fail_at = None

    batches, annotate_texts = Batches(), writing.annotate_texts

    def spy(nlp, batch):
        if len(batches) == batches.fail_at:
            raise KeyboardInterrupt
        batches.append(batch.documents[0].id)
        return annotate_texts(nlp, batch)

    monkeypatch.setattr(writing, "annotate_texts", spy)
    return batches


def test_annotate_resumes(jsonl, red_tape, small_shards, annotated, tmp_path):
    path, store = jsonl(red_tape), tmp_path / "store"
    annotated.fail_at = 3
    with pytest.raises(KeyboardInterrupt):
        mwe.annotate(path, store, jobs=1)
    with pytest.raises(mwe.MweError, match="the store is unfinished"):
        mwe.discover(store)
    torn = next(store.rglob("00002.spacy"))
    torn.write_bytes(torn.read_bytes()[:-9])
    annotated.fail_at = None
    mwe.annotate(path, store, jobs=1)
    assert annotated[3:] == [row["id"] for row in red_tape[80::40]]
    mwe.annotate(path, tmp_path / "fresh", jobs=1)
    assert contents(store) == contents(tmp_path / "fresh")


def test_a_rerun_redoes_just_what_changed(jsonl, red_tape, small_shards, annotated, tmp_path):
    def redone(rows, **options):
        annotated.clear()
        mwe.annotate(jsonl(rows), tmp_path / "store", jobs=1, **options)
        return len(annotated)

    assert (redone(red_tape), redone(red_tape)) == (5, 0)
    changed = [*red_tape[:-1], red_tape[-1] | {"date": 2020}]
    assert redone(changed) == 1
    assert max(mwe.Corpus.open(tmp_path / "store").words_by_date) == "2020"
    (tmp_path / "store/00001.spacy").write_bytes(b"damaged")
    assert redone(changed) == 1
    assert redone(changed, date_field="none") == 5
    assert redone(changed, date_field="none", lang="xx") == 5


def test_a_retrained_pipeline_is_noticed(jsonl, annotated, tmp_path):
    for _ in range(2):
        spacy.blank("xx").to_disk(tmp_path / "model")
        mwe.annotate(jsonl(["red tape"]), tmp_path / "store", model=tmp_path / "model")
    assert len(annotated) == 2


def test_a_full_disk_spares_the_earlier_store(jsonl, tmp_path, monkeypatch):
    mwe.annotate(jsonl(["red tape"]), tmp_path / "store")
    before, path = contents(tmp_path / "store"), jsonl(["cold war"])

    def fill(path, data):
        with path.open("wb") as file:
            file.write(data[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(mwe.MweError, match="No space left on device"):
        mwe.annotate(path, tmp_path / "store")
    with pytest.raises(mwe.MweError, match=r"No space left on device\. Set TMPDIR"):
        mwe.discover(path)
    assert before.items() <= contents(tmp_path / "store").items()
    assert [doc.text for doc in mwe.read(tmp_path / "store")] == ["red tape"]


def test_a_kill_at_any_step_leaves_old_or_new_results(tmp_path, monkeypatch):
    old = {"a.csv": "old", "stale.csv": "old", "figures/x": "old"}
    new = {"a.csv": "new", "b.csv": "new", "figures/y": "new"}
    folder, snapshots, steps = tmp_path / "out", [], count()
    save(folder, old)

    def photographed(step):
        def call(*arguments):
            snapshots.append(shutil.copytree(folder, tmp_path / str(next(steps))))
            return step(*arguments)

        return call

    with monkeypatch.context() as patch:
        for owner, name in [(Path, "rename"), (Path, "replace"), (staging, "_remove")]:
            patch.setattr(owner, name, photographed(getattr(owner, name)))
        save(folder, new)

    def visible(folder):
        return {n: text.decode() for n, text in contents(folder).items() if n[0] not in ".j"}

    assert len(snapshots) > 10
    for snapshot in snapshots:
        assert len(set(visible(snapshot).values())) <= 1
        if (snapshot / "job.json").exists():
            assert visible(snapshot) in (old, new)
        staging.recover(snapshot)
        assert visible(snapshot) in (old, new) and (snapshot / "job.json").exists()
        save(snapshot, new)
        assert contents(snapshot) == contents(folder)


def test_results_made_from_replaced_tables_go_too(tmp_path):
    save(tmp_path, {"a.csv": "1"})
    save(tmp_path, {"other.csv": "1"}, "other.json")
    save(tmp_path, {"page.html": "1"}, "page.json", made_from=["a.csv"])
    save(tmp_path, {"a.csv": "2"})
    assert contents(tmp_path).keys() == {"a.csv", "job.json", "other.csv", "other.json"}


@pytest.mark.parametrize("name", ["a.csv", "figures/mine.png"])
def test_a_users_changes_are_not_replaced(tmp_path, name):
    save(tmp_path, {"a.csv": "1", "figures/x": "1"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(mwe.MweError, match="was edited or added since the last run"):
        save(tmp_path, {"a.csv": "2"})
    assert contents(tmp_path) == before


def test_a_record_owns_nothing_outside_its_folder(tmp_path):
    save(tmp_path / "out", {"a.csv": "1"})
    (tmp_path / "mine.txt").write_text("mine")
    record = {"versions": {"mwe_components": "0"}, "files": ["a.csv", "../mine.txt", ".."]}
    (tmp_path / "out/job.json").write_text(json.dumps(record))
    save(tmp_path / "out", {"a.csv": "2"})
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_two_runs_do_not_share_a_folder(tmp_path):
    with staged(tmp_path, "job.json", {}) as scratch:
        (scratch / "a.csv").write_text("first")
        with pytest.raises(mwe.MweError, match="another run is writing there"):
            save(tmp_path, {"a.csv": "second"})
    assert (tmp_path / "a.csv").read_text() == "first"


def test_input_is_never_replaced(jsonl, tmp_path):
    path, out = jsonl(["red tape"] * 5), tmp_path / "out"
    store = mwe.annotate(path, out / "store")
    mwe.discover(path).save(out)
    before = contents(out)
    for job in (
        lambda: mwe.discover(out / "examples.csv").save(out),
        lambda: mwe.run(path, out, targets_file=out / "candidates.csv"),
        lambda: mwe.annotate([out / "store", path], out / "store"),
        lambda: mwe.annotate(store, out / "store"),
        lambda: mwe.annotate(tmp_path, tmp_path),
    ):
        with pytest.raises(mwe.MweError, match="is an input"):
            job()
    assert contents(out) == before


@pytest.mark.parametrize(
    ("command", "name", "message"),
    [
        ("discover", "out/examples.csv", "did not write it"),
        ("trace", "out/trace.json", "did not write it"),
        ("run", "out/timeline.csv", "did not write it"),
        ("annotate", "out/manifest.json", "did not write it"),
        ("annotate", "out/00007.spacy", "did not write it"),
        ("discover", "out", "is not a folder"),
    ],
)
def test_a_clash_is_noticed_first(jsonl, annotated, tmp_path, monkeypatch, command, name, message):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    arguments = ["mwe", command, str(jsonl(["red tape"])), "-o", str(tmp_path / "out")]
    monkeypatch.setattr(sys, "argv", arguments)
    with pytest.raises(SystemExit, match=message):
        main()
    assert not annotated and (tmp_path / name).read_text() == "mine"


def test_a_run_that_fails_late_changes_no_table(jsonl, red_tape, tmp_path, monkeypatch):
    def tables():
        return {n: data for n, data in contents(tmp_path / "out").items() if "store" not in n}

    def fail(self, folder):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = jsonl(red_tape)
    mwe.run(path, tmp_path / "out", targets=["red tape"], jobs=1)
    before = tables()
    monkeypatch.setattr(run_module.Trace, "save", fail)
    with pytest.raises(mwe.MweError, match="No space left"):
        mwe.run(path, tmp_path / "out", targets=["red tape"], min_count=50, jobs=1)
    assert tables() == before


def test_a_dead_worker_is_an_error():
    with pytest.raises(mwe.MweError, match="A worker process died"):
        list(Workers(2).map(os._exit, [1, 1, 1]))
    assert list(Workers(2).map(abs, [-1, -2])) == [1, 2]


def test_replies_are_too_short_for_a_dying_worker_to_cut():
    def reply(size):
        send = Connection._send
        Connection._send = lambda pipe, data: send(pipe, data) if len(data) <= 512 else os._exit(1)
        return bytes(size)

    try:
        assert list(map(len, Workers(2).map(reply, [10**6] * 2))) == [10**6] * 2
    finally:
        Workers(2).release()


def test_a_failed_run_keeps_the_store_of_its_tables(jsonl, red_tape, tmp_path):
    options = {"method": "lexical", "diagnostics": False}
    mwe.run(jsonl(red_tape), tmp_path / "out", targets="red tape", **options)
    before = contents(tmp_path / "out")
    with pytest.raises(mwe.MweError, match="No dated document has"):
        mwe.run(jsonl(red_tape[:9]), tmp_path / "out", targets="no such", **options)
    assert before.items() <= contents(tmp_path / "out").items()
    mwe.run(jsonl(red_tape[:9]), tmp_path / "out", targets="red tape", **options)
    assert mwe.Corpus.open(tmp_path / "out/store").size["documents"] == 9


@pytest.mark.parametrize("kept", [0, 9, 200])
def test_annotate_repairs_a_manifest_that_was_cut_short(jsonl, tmp_path, kept):
    path, manifest = jsonl(["red tape"]), tmp_path / "store/manifest.json"
    mwe.annotate(path, manifest.parent)
    before = contents(manifest.parent)
    manifest.write_bytes(before["manifest.json"][:kept])
    with pytest.raises(mwe.MweError, match=r"damaged\. Run mwe annotate again"):
        mwe.discover(manifest.parent)
    mwe.annotate(path, manifest.parent)
    assert contents(manifest.parent) == before
    manifest.write_text('{"mine": 1}')
    with pytest.raises(mwe.MweError, match="did not write it"):
        mwe.annotate(path, manifest.parent)

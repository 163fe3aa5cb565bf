"""A real scheduler and two workers, as separate processes on the loopback interface."""

import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import mwe_components as mwe
from mwe_components import cluster
from mwe_components.workers import Workers

distributed = pytest.importorskip("distributed")


@pytest.fixture
def scheduler(tmp_path):
    file = tmp_path / "scheduler.json"
    shared = ["--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard"]
    worker = ["worker", *shared, "--nthreads", "2", "--no-nanny", "--local-directory", tmp_path]
    server = ["scheduler", *shared, "--port", "0", "--dashboard-address", "127.0.0.1:0"]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command], stderr=subprocess.DEVNULL)
        for command in (server, worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=file, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, 60)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_tables_though_a_worker_dies(
    scheduler, jsonl, red_tape, small_shards, tmp_path, monkeypatch
):
    address, workers = scheduler
    path, options = jsonl(red_tape), {"targets": ["red tape", "last year"]}
    local = mwe.run(path, tmp_path / "local", jobs=1, **options)

    def then_die(function, flag, item):
        """Kill the first worker that gets here, after its task has written its files."""
        result = function(item)
        try:
            Path(flag).touch(exist_ok=False)
        except FileExistsError:
            return result
        return os.kill(os.getpid(), signal.SIGKILL)

    original = Workers.map

    def fatal_map(self, function, items, label=None):
        if label == "Counting 3-grams":
            function = partial(then_die, function, tmp_path / "died")
        return original(self, function, items, label)

    monkeypatch.setattr(Workers, "map", fatal_map)
    remote = mwe.run(path, tmp_path / "remote", scheduler=address, **options)
    assert sorted(worker.poll() is None for worker in workers) == [False, True]
    assert_frame_equal(remote[0].candidates, local[0].candidates)
    for name in ("verdicts", "timeline", "usages", "occurrences"):
        assert_frame_equal(getattr(remote[1], name), getattr(local[1], name))


def test_a_malformed_address_is_named(jsonl, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 1)
    with pytest.raises(mwe.MweError, match="Cannot reach a Dask scheduler at nonsense://"):
        mwe.discover(jsonl(["red tape"]), scheduler="nonsense://127.0.0.1")

"""A real scheduler and two workers, as separate processes on the loopback interface."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import mwe_components as mwe
from mwe_components.parallel import cluster
from mwe_components.parallel.workers import Workers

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
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_tables_though_a_worker_dies(
    scheduler, jsonl, red_tape, small_shards, tmp_path, monkeypatch
):
    address, (_, *workers) = scheduler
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


def test_a_failure_waits_for_the_tasks_that_have_started(scheduler, tmp_path):
    started, finished = tmp_path / "started", tmp_path / "finished"

    def work(fails):
        if fails:
            while not started.exists():
                time.sleep(0.05)
            raise mwe.MweError("bad shard")
        started.touch()
        time.sleep(2)
        finished.touch()

    with pytest.raises(mwe.MweError, match="bad shard"):
        list(Workers(scheduler=scheduler[0]).map(work, [True, False]))
    assert finished.exists()


def test_a_worker_with_another_release_is_refused(scheduler, monkeypatch):
    monkeypatch.setattr(mwe, "__version__", "99.0")
    with pytest.raises(mwe.MweError, match=r"Install mwe-components 99\.0 on the worker tcp://"):
        list(Workers(scheduler=scheduler[0]).map(abs, [1]))


def test_a_lost_scheduler_is_named(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 3)
    address, (server, *_) = scheduler

    def stop_scheduler(pid):
        os.kill(pid, signal.SIGKILL)

    with pytest.raises(mwe.MweError, match="Lost the Dask scheduler at tcp://"):
        list(Workers(scheduler=address).map(stop_scheduler, [server.pid]))

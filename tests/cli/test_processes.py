"""The command in a process of its own, where it forks its workers."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

import mwe_components as mwe


def test_forked_workers_give_the_same_tables(jsonl, red_tape, small_shards, tmp_path):
    store = tmp_path / "store"
    mwe.annotate(jsonl(red_tape), store, jobs=1)
    mwe.discover(store, jobs=1).save(tmp_path / "alone")
    command = [sys.executable, "-m", "mwe_components", "discover", store, "-j", "2"]
    done = subprocess.run([*command, "-o", tmp_path / "forked"], capture_output=True, check=True)
    assert done.stderr == b""
    for name in ("candidates.csv", "examples.csv"):
        assert (tmp_path / "forked" / name).read_bytes() == (tmp_path / "alone" / name).read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")
def test_workers_end_with_a_killed_command():
    script = """
import multiprocessing, os, time
from mwe_components.cli.startup import start
start("annotate", {"jobs": 2})
time.sleep(0.5)
print([child.pid for child in multiprocessing.active_children()], flush=True)
os.kill(os.getpid(), 9)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as command:
        workers = json.loads(command.stdout.readline())
    assert len(workers) == 2

    def is_running(worker):
        try:
            return "State:\tZ" not in Path(f"/proc/{worker}/status").read_text()
        except OSError:
            return False

    deadline = time.monotonic() + 20
    while any(map(is_running, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, workers))

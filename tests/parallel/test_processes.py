"""The command in a process of its own, where it forks its workers."""

import json
import os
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
@pytest.mark.parametrize(
    "starting", ['start("annotate", {"jobs": 2})', "pool(2).submit(int).result()"]
)
def test_workers_end_with_a_killed_command(starting):
    script = f"""
import multiprocessing, os, time
from mwe_components.cli.startup import start
from mwe_components.parallel.processes import pool
{starting}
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


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")
def test_a_config_sets_the_workers_and_an_ignored_signal_stays_ignored(tmp_path):
    (tmp_path / "my.cfg").write_text("[mwe]\njobs = 3\n")
    script = """
import multiprocessing, os, signal, time
from mwe_components.cli.startup import start
signal.signal(signal.SIGINT, signal.SIG_IGN)
start("annotate", {"config": "my.cfg"})
time.sleep(0.5)
for child in multiprocessing.active_children():
    os.kill(child.pid, signal.SIGINT)
time.sleep(0.5)
print(len(multiprocessing.active_children()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"3\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_a_terminated_command_leaves_no_temporary_folder(tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    os.mkfifo(pipe := tmp_path / "never.jsonl")
    command = [sys.executable, "-m", "mwe_components", "discover", pipe, "--lang", "en"]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with (
        subprocess.Popen([*command, "-o", tmp_path / "out"], env=environment) as running,
        pipe.open("w"),  # returns once the command is reading
    ):
        assert any(scratch.iterdir())
        running.terminate()
        assert running.wait(30) == 143
    assert not any(scratch.iterdir())


def test_redirected_output_is_utf8_whatever_the_environment(jsonl):
    path = jsonl(["Cut red tape, или волокиту."])
    command = [sys.executable, "-m", "mwe_components", "concordance", path, "--target", "red tape"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "волокиту" in subprocess.check_output(command, env=environment).decode()

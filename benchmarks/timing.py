"""Timing whole processes."""

import re
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

MWE = (sys.executable, "-m", "mwe_components")
PEERS = Path(__file__).with_name("peers.py")

# Runs a job twice in one process, and prints the second time: that of a warm Python session.
_IN_SESSION = """
import sys, time, mwe_components as mwe
for _ in range(2):
    start = time.perf_counter()
    {}
print(time.perf_counter() - start)
"""


@cache
def seconds(command, most=3):
    """Time a process, unless it prints a time of its own. Take the best of `most`, or of 30 s."""
    times = []
    while len(times) < most and sum(times) < 30:
        if "-o" in command:  # or annotating would resume
            shutil.rmtree(command[command.index("-o") + 1], ignore_errors=True)
        start = time.perf_counter()
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
        times.append(float(said) if re.fullmatch(r"[\d.]+", said) else time.perf_counter() - start)
    return min(times)


def in_session(call, path):
    """Make a command that times a Python call, in which the path is `sys.argv[1]`."""
    return sys.executable, "-c", _IN_SESSION.format(call), path

"""Timing whole processes side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

GITPROJ = str(Path(sys.executable).parent / "gitproj")
FLOOR = [sys.executable, "-c", "import json, subprocess, sqlite3"]
WARM_UP_ROUNDS = 2
# A child's peak memory begins at its parent's, so a small parent starts it.
_WITH_MEMORY = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print((time.perf_counter() - began) * 1000, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Options(NamedTuple):
    work: Path
    rounds: int
    backlog: str | None
    entries: int


class Run(NamedTuple):
    """A process to time. Its output must hold `expected`, so that no failure passes for speed."""

    folder: Path
    command: list[str]
    stdin: str = ""
    expected: str = ""


class Timed(NamedTuple):
    ms: float
    output: str


class Cost(NamedTuple):
    ms: float
    megabytes: float


# Given the round's number. What it does to prepare the run is not timed.
type Case = Callable[[int], Run]


def fixed(folder, *command, expected=""):
    return lambda number: Run(folder, [word.replace("{n}", str(number)) for word in command], expected=expected)


def once(run):
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(run.stdin.encode())
        given.seek(0)
        began = time.perf_counter()
        code = subprocess.call(run.command, cwd=run.folder, stdin=given, stdout=printed, stderr=printed)
        took = (time.perf_counter() - began) * 1000
        printed.seek(0)
        output = printed.read().decode()
    assert code == 0, f"{run} failed: {output}"
    assert run.expected in output, f"{run} printed: {output}"
    return Timed(took, output)


def with_memory(folder, command):
    done = subprocess.run([sys.executable, "-c", _WITH_MEMORY, *command], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Cost(*map(float, done.stdout.split()))


def medians(cases: dict[object, Case], rounds):
    """Each round runs every case once, so that a slow moment of the machine falls on all alike."""
    os.sync()
    times = {name: [] for name in cases}
    for number in range(WARM_UP_ROUNDS + rounds):
        for name, case in cases.items():
            times[name].append(once(case(number)).ms)
    return {name: statistics.median(taken[WARM_UP_ROUNDS:]) for name, taken in times.items()}


def table(title, heading, rows):
    print(f"\n### {title}\n")
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(row) + " |", flush=True)


def against(value, limit, *, at_least=False):
    met = value >= limit if at_least else value <= limit
    return f"{value:.2f}x" + ("" if met else " (missed)")

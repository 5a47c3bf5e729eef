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


class Case(NamedTuple):
    """`prepare` is given the round's number, is not timed, and returns the command and its stdin."""

    folder: Path
    prepare: Callable[[int], tuple[list[str], str]]


def fixed(folder, *command):
    return Case(folder, lambda number: ([word.replace("{n}", str(number)) for word in command], ""))


def once(folder, command, stdin=""):
    """Milliseconds."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        began = time.perf_counter()
        code = subprocess.call(command, cwd=folder, stdin=given, stdout=subprocess.DEVNULL, stderr=errors)
        took = (time.perf_counter() - began) * 1000
        errors.seek(0)
        assert code == 0, f"{command} failed: {errors.read().decode()}"
    return took


def with_memory(folder, command):
    """Milliseconds and peak megabytes. A small parent starts it, because a child's peak begins at its parent's."""
    script = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print((time.perf_counter() - began) * 1000, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
    done = subprocess.run([sys.executable, "-c", script, *command], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return tuple(map(float, done.stdout.split()))


def medians(cases, rounds):
    """Each round runs every case once, so that a slow moment of the machine falls on all alike."""
    os.sync()
    times = {name: [] for name in cases}
    for number in range(rounds + 2):
        for name, case in cases.items():
            times[name].append(once(case.folder, *case.prepare(number)))
    return {name: statistics.median(taken[2:]) for name, taken in times.items()}


def table(title, heading, rows):
    print(f"\n### {title}\n")
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(row) + " |", flush=True)


def against(value, limit, *, at_least=False):
    met = value >= limit if at_least else value <= limit
    return f"{value:.2f}x" + ("" if met else " (missed)")

"""The benchmark. It prints the tables of docs/speed.md. Run it with the Python of an installed build."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from tests.bench import commands, hooks
from tests.support import scratch_environment

PARTS = {
    "backlog": commands.against_backlog,
    "hooks": hooks.run,
    "api": hooks.in_process,
    "extremes": hooks.extremes,
    "growth": commands.growth,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
parser.add_argument("--backlog", type=os.path.abspath, help="Backlog.md's native binary")
parser.add_argument("--rounds", type=int, default=21)
options = parser.parse_args()
print(f"Python {platform.python_version()} on {sys.platform} {platform.machine()}, {os.cpu_count()} cores")
for part in options.parts or PARTS:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        environment = scratch_environment(work / "home") | {"BACKLOG": options.backlog or ""}
        os.environ.clear()
        os.environ.update(environment)
        PARTS[part](work, options.rounds)

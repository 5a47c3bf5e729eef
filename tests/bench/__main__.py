"""The benchmark. It prints the tables of docs/speed.md. Run it on Linux, with the Python of an installed build."""

import argparse
import os
import platform
import sys
import tempfile
import time
from pathlib import Path

from tests.bench import backlog, breakdown, first_session, growth, history, hooks
from tests.bench.measure import Options
from tests.support import scratch_environment

PARTS = {
    "hooks": hooks.run,
    "breakdown": breakdown.run,
    "backlog": backlog.run,
    "history": history.run,
    "first": first_session.run,
    "growth": growth.run,
    "extremes": hooks.extremes,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=PARTS, metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
parser.add_argument("--backlog", type=os.path.abspath, help="Backlog.md's native binary")
parser.add_argument("--rounds", type=int, default=21, help="the number of runs behind each median")
parser.add_argument("--entries", type=int, default=10_000, help="the larger of the two sizes in `growth`")
given = parser.parse_args()
print(f"Python {platform.python_version()} on {sys.platform} {platform.machine()}, {os.cpu_count()} cores")
for part in given.parts or PARTS:
    began = time.monotonic()
    load, *_ = os.getloadavg()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        environment = scratch_environment(work / "home")
        os.environ.clear()
        os.environ.update(environment)
        PARTS[part](Options(work, given.rounds, given.backlog, given.entries))
    print(f"\n`{part}` took {time.monotonic() - began:.0f} s, and began at a load of {load:.1f}.", flush=True)

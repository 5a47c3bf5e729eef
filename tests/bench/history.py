"""Commands after 5,000 memory commits, beside a short history with the same entries. Times are CPU, with git's."""

import resource
import statistics

from gitproj import clock
from gitproj.store.entry import Entry, Kind, new_id
from gitproj.store.render import entry_file, log_file
from tests.bench import stores
from tests.bench.measure import GITPROJ, against, table
from tests.support import Folder

COMMITS = 5_000
COMMANDS = ("status", "doctor", "restore", "outgoing")
LIMIT = 1.5


def _commits():
    """A log line each time, of which the newest 100 stay; and a note in one commit of fifty."""
    logs = []
    for number in range(COMMITS):
        at = clock.days_ago((COMMITS - number) / 100)
        added = [log_file([stores.log_line(at, "s", str(number), "a.py")])]
        logs += added
        if number % 50 == 0:
            added.append(entry_file(Entry(new_id(), Kind.NOTE, at, f"Note {number}")))
        deleted = stores.in_store([logs.pop(0)] if len(logs) > 100 else [])
        yield stores.in_store(added) | dict.fromkeys(deleted)


def _as_one(commits):
    files = {path: data for commit in commits for path, data in commit.items()}
    return [{path: data for path, data in files.items() if data}]


def _project(path, commits):
    """It has no remote, and a note that only an old branch has."""
    folder = Folder(path).init().track()
    folder.project.add_note("The first")
    folder.project.commit()
    folder.git("switch", "-qc", "side")
    folder.project.add_note("On another branch")
    folder.project.commit()
    folder.git("switch", "-q", "main")
    stores.commit_files(folder, commits)
    folder.project.notes()
    return folder


def _cpu_ms(folder, command):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    folder.run(GITPROJ, command, code=None)
    return (used() - before) * 1000


def _row(label, command, short, long, rounds):
    times = [(_cpu_ms(short, command), _cpu_ms(long, command)) for _ in range(rounds)]
    short_times, long_times = zip(*times, strict=True)
    short_ms = statistics.median(short_times)
    long_ms = statistics.median(long_times)
    first = f"{long_times[0]:.0f} ms"
    return [label, f"{short_ms:.0f} ms", f"{long_ms:.0f} ms", against(long_ms / short_ms, LIMIT), first]


def run(options):
    commits, rounds = list(_commits()), options.rounds // 3 + 1
    short = _project(options.work / "short", _as_one(commits))
    long = _project(options.work / "long", commits)
    rows = [_row(f"`{command}`", command, short, long, rounds) for command in COMMANDS]
    for folder in (short, long):
        folder.git("branch", "-qD", "side")
    rows.append(_row("`status`, once that branch is deleted", "status", short, long, rounds))
    heading = ["Command", "Short history", "Long history", "Ratio", "First run on the long one"]
    table(f"CPU time after {COMMITS:,} memory commits", heading, rows)

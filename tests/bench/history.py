"""Commands after 5,000 memory commits, beside a short history with the same entries.

`python -m tests.bench.history` prints CPU time, with that of git.
"""

import resource
import statistics

from gitproj import clock
from gitproj.store.entry import AUTO_WORKLOG, Entry, Kind, new_id
from gitproj.store.render import entry_file, log_file
from tests.bench.measure import against, table
from tests.sharing.simulation import scratch_machine
from tests.support import Folder

COMMITS = 5000
ROUNDS = 7
COMMANDS = ("status", "doctor", "restore", "outgoing")


def changes():
    """For each commit, the files that it adds and deletes: a log line each time, and a note in one of fifty."""
    logs = []
    for number in range(COMMITS):
        at = clock.days_ago((COMMITS - number) / 100)
        line = Entry(new_id(), Kind.WORKLOG, at, "done · 1 file(s) · a.py", "main", "", AUTO_WORKLOG, "s", str(number))
        added = [log_file([line._replace(outcome="done", file_count=1, paths=("a.py",))])]
        logs += added
        if number % 50 == 0:
            added.append(entry_file(Entry(new_id(), Kind.NOTE, at, f"Note {number}")))
        yield added, [logs.pop(0)] if len(logs) > 100 else []


def add_history(folder, *, long):
    stream = []
    for number, (added, deleted) in enumerate(changes()):
        if long or number == 0:
            stream.append("commit refs/heads/main\ncommitter Test <test@example.com> now\ndata 7\nMemory")
        if number == 0:
            stream.append("from refs/heads/main^0")
        stream += [f"M 644 inline .ankita/{file.name}\ndata {len(file.data)}\n{file.data.decode()}" for file in added]
        stream += [f"D .ankita/{file.name}" for file in deleted]
    folder.git("fast-import", "--quiet", "--date-format=now", stdin="\n".join(stream) + "\n")
    folder.git("reset", "-q", "--hard")


def project(path, *, long):
    """It has no remote, and a note that only an old branch has."""
    folder = Folder(path).init().track()
    folder.project.add_note("The first")
    folder.project.commit()
    folder.git("switch", "-qc", "side")
    folder.project.add_note("On another branch")
    folder.project.commit()
    folder.git("switch", "-q", "main")
    add_history(folder, long=long)
    folder.project.notes()
    return folder


def cpu_ms(folder, command):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    folder.cli(command, code=None)
    return (used() - before) * 1000


def row(label, command, short, long):
    times = [(cpu_ms(short, command), cpu_ms(long, command)) for _ in range(ROUNDS)]
    short_times, long_times = zip(*times, strict=True)
    short_ms = statistics.median(short_times)
    long_ms = statistics.median(long_times)
    return [label, f"{short_ms:.0f}", f"{long_ms:.0f}", against(long_ms / short_ms, 1.5), f"{long_times[0]:.0f}"]


def main(work):
    short = project(work / "short", long=False)
    long = project(work / "long", long=True)
    rows = [row(f"`{command}`", command, short, long) for command in COMMANDS]
    for folder in (short, long):
        folder.git("branch", "-qD", "side")
    rows.append(row("`status`, once that branch is deleted", "status", short, long))
    heading = ["Command", "Short history, ms", "Long history, ms", "Ratio", "First run on the long one, ms"]
    table(f"After {COMMITS:,} memory commits", heading, rows)


if __name__ == "__main__":
    with scratch_machine() as scratch:
        main(scratch)

"""The first session on a large memory that has no index yet. Each hook is timed once."""

import time

from gitproj.memory.detect import detect
from gitproj.state import failures
from gitproj.state.database import closing_databases
from tests.bench import hooks, stores
from tests.bench.measure import once, table
from tests.support import Folder, eventually

ENTRIES = 30_000
_HOOKS = ("prompt that recalls", "after a read", "after a shell call", "end that writes")


@closing_databases()
def _is_indexed(folder):
    return detect(str(folder.path)).checkout().memory_index.fact("built")


def _session(label, folder, number):
    cases = hooks.one_turn(folder)
    began = time.monotonic()
    start = once(cases["session start"](number))
    assert "Decisions:" in start.output, start.output
    # Nothing has to be recalled yet from what is still being read.
    others = [once(cases[name](number)._replace(expected="")).ms for name in _HOOKS]
    eventually(lambda: _is_indexed(folder), 300)
    indexed = time.monotonic() - began
    folder.hook("SessionEnd", f"{folder.path.name}-{number}")
    assert folder.project.log()[-1].session == f"{folder.path.name}-{number}"
    assert failures.recent(folder.project.id) == []
    return [label, *(f"{ms:,.0f} ms" for ms in (start.ms, *others)), f"{indexed:.0f} s"]


def run(options):
    clone = stores.published(options.work / "origin", ENTRIES).clone(options.work / "clone")
    time.sleep(1)  # git reads again each file that was written in the same second as its index
    clone.git("status")
    began = time.monotonic()
    clone.cli("track")
    tracking = time.monotonic() - began
    rows = [_session("a fresh clone, after `track`", clone, 0)]
    stores.delete_index(clone)
    rows.append(_session("the index was deleted", clone, 1))
    clone.git("worktree", "add", "-q", options.work / "worktree")
    rows.append(_session("a new worktree", Folder(options.work / "worktree"), 2))
    heading = ["Checkout", "session start", "prompt", *_HOOKS[1:], "All is indexed after"]
    table(f"The first session on {ENTRIES:,} entries, with `git status`", heading, rows)
    print(f"\n`track` on the fresh clone took {tracking:.1f} s.")

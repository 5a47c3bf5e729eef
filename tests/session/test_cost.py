"""What keeps hooks quick, checked by counting and not by the clock."""

import json
import os
import sqlite3
import subprocess
import time
from collections import Counter

from gitproj.memory.index import scanning
from gitproj.serve.programs import answer_hook
from gitproj.store import stamps
from tests.bench import hooks, stores

NEVER = {"typer", "rich", "textual", "pygit2", "pydantic", "httpx2", "ruamel", "traceback", "shutil", "tempfile"}
# filelock brings these.
ONLY_TO_WRITE = {"filelock", "typing", "annotationlib", "dataclasses", "pathlib", "logging", "hashlib"}
# Beyond those, for each hook.
UNUSED = {
    "session start": {"subprocess", "gitproj.recall.ranking", "gitproj.memory.turns.turn"},
    "prompt that recalls": {"gitproj.recall.brief", "gitproj.memory.turns.turn"},
    "after a read": {"subprocess", "gitproj.memory", "gitproj.git", "gitproj.state.terms"},
    "after a shell call": {"subprocess", "gitproj.memory", "gitproj.git", "gitproj.state.terms"},
    "after a read that recalls": {"subprocess", "gitproj.recall.ranking", "gitproj.session.turns"},
    "end that writes": {"gitproj.recall", "gitproj.sharing", "gitproj.undoing"},
}


def project(path, size):
    folder = stores.add_turns(stores.with_entries(path, size), size)
    hooks.add_things_to_recall(folder, 2)
    time.sleep(0.06)
    folder.project.notes()
    return folder


def test_each_hook_loads_only_what_it_needs(work):
    for name, case in hooks.one_turn(project(work / "app", 20)).items():
        run = case(0)
        python, *arguments = run.command
        command = [python, "-X", "importtime", *arguments]
        done = subprocess.run(command, cwd=run.folder, input=run.stdin, capture_output=True, text=True)
        assert run.expected in done.stdout
        loaded = {line.rpartition("|")[-1].strip() for line in done.stderr.splitlines()}
        assert "gitproj.session.lifecycle" in loaded
        assert not loaded & (NEVER | UNUSED[name]), name
        if name == "end that writes":
            assert "filelock" in loaded
        else:
            assert not loaded & ONLY_TO_WRITE, name


def test_no_hook_works_harder_on_a_larger_memory(work, monkeypatch):
    counted = Counter()
    connect, stamp_of = sqlite3.connect, stamps.stamp_of

    def counting_connection(*arguments, **options):
        db, running = connect(*arguments, **options), []

        def step():
            # The brief's totals pass over an index, which takes a millisecond for 20,000 entries.
            if running and not running[-1].startswith("SELECT count(*)"):
                counted["SQLite's steps"] += 1

        db.set_trace_callback(running.append)
        db.set_progress_handler(step, 1)
        return db

    def counting_stamp(status: os.stat_result):
        counted["files checked"] += 1
        return stamp_of(status)

    def costs(folder):
        found = {}
        for name, case in hooks.one_turn(folder).items():
            payload = json.loads(case(0).stdin)
            counted.clear()
            answer_hook("claude", payload)
            found[name] = counted.copy()
        return found

    small, large = project(work / "small", 500), project(work / "large", 2_000)
    monkeypatch.setattr(sqlite3, "connect", counting_connection)
    monkeypatch.setattr(stamps, "stamp_of", counting_stamp)
    before, after = costs(small), costs(large)
    assert after["session start"]["files checked"]
    for name, cost in after.items():
        assert cost["files checked"] <= before[name]["files checked"] + 10, name
        # Ranking reads the documents that share a word, up to a bound that this size does not reach.
        if name != "prompt that recalls":
            assert cost["SQLite's steps"] <= before[name]["SQLite's steps"] + 500, name


def test_adding_checks_few_files_but_always_that_of_the_same_text(work, monkeypatch):
    folder = project(work / "app", 100)
    old = folder.project.notes()[1]
    path = folder.store / old.file
    path.write_text(path.read_text().replace(old.text, "Reworded in place"))
    monkeypatch.setattr(scanning, "_RECENT_FILES", 0)
    checked = []
    stamp_of = stamps.stamp_of
    monkeypatch.setattr(stamps, "stamp_of", lambda status: checked.append(status) or stamp_of(status))
    folder.project.add_note("Something new")
    assert 0 < len(checked) < 40
    assert folder.project.add_note(old.text).id != old.id

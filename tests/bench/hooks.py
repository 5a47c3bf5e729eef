"""Hooks against Python's own start-up."""

import json
import os
import time
from typing import NamedTuple

from gitproj.state import failures
from gitproj.store.entry import Entry, Kind, new_id
from gitproj.store.render import entry_file
from tests.bench import stores
from tests.bench.measure import FLOOR, WARM_UP_ROUNDS, Run, against, fixed, medians, once, table
from tests.support import GITPROJ

HOOK = [*GITPROJ, "hook", "claude"]
GIT_STATUS = [
    "git",
    "--no-optional-locks",
    "status",
    "--porcelain",
    "-z",
    "-uall",
    "--no-renames",
    "--",
    ".",
    ":(exclude).ankita",
]
# How much more a large project may take.
_LARGE = 1.4


class Target(NamedTuple):
    # As a multiple of the floor. None where no target is set.
    limit: float | None
    runs_git_status: bool = False


TARGETS = {
    "session start": Target(1.5),
    "prompt that recalls": Target(1.5, runs_git_status=True),
    "after a read": Target(1.0),
    "after a shell call": Target(1.0),
    "after a read that recalls": Target(None),
    "end that writes": Target(2.5, runs_git_status=True),
}


def sent(folder, event, session, expected="", **more):
    return Run(folder.path, HOOK, json.dumps(folder.payload(event, session, prompt_id="1", **more)), expected)


def one_turn(folder):
    """The hooks of a session with one turn. Each round has a session of its own, so that nothing is known to it."""

    def hook(event, number, expected="", **more):
        return sent(folder, event, f"{folder.path.name}-{number}", expected, **more)

    def tool(number, name, expected="", **given):
        return hook("PostToolUse", number, expected, tool_name=name, tool_input=given)

    def prompt(number):
        asked = f"Please make the server cache the invoice when the {stores.topic(number)} is slow, then run the tests"
        return hook("UserPromptSubmit", number, "It was measured", prompt=asked)

    def end(number):
        folder.write(stores.source_file(1), f"{number}\n")
        steps = [{"content": f"Step {number}", "status": "pending"}]
        steps.append({"content": f"Step {number - 1}", "status": "completed"})
        once(tool(number, "TodoWrite", todos=steps))
        return hook("Stop", number, last_assistant_message="The invoice is cached now, and the tests pass.")

    return {
        "session start": lambda number: hook("SessionStart", number, stores.PINNED, source="startup"),
        "prompt that recalls": prompt,
        "after a read": lambda number: tool(number, "Read", file_path=str(folder.path / stores.source_file(1))),
        "after a shell call": lambda number: tool(number, "Bash", command="python -m pytest -q tests/unit | tail -5"),
        "after a read that recalls": lambda number: tool(
            number, "Read", "Recorded about", file_path=str(folder.path / "README.md")
        ),
        "end that writes": end,
    }


def add_things_to_recall(folder, rounds):
    """Too old and too long for the brief to have given them whole."""
    at, reason = "2020-01-01T00:00:00.000000Z", "It was measured. " * 12
    decision = Entry("", Kind.DECISION, at, why=reason)
    entries = [decision._replace(text=f"Cache the {stores.topic(number)}") for number in range(rounds)]
    entries.append(decision._replace(text="Keep this page short", paths=("README.md",)))
    files = [entry_file(entry._replace(id=new_id())) for entry in entries]
    stores.commit_files(folder, [stores.in_store(files)])
    folder.project.notes()


def _measure(folder, rounds):
    add_things_to_recall(folder, WARM_UP_ROUNDS + rounds)
    time.sleep(1)  # git and gitproj both read again the files that were written within their clock's last tick
    folder.git("status")
    folder.project.notes()
    others = {"floor": fixed(folder.path, *FLOOR), "git status": fixed(folder.path, *GIT_STATUS)}
    took = medians(one_turn(folder) | others, rounds)
    assert sum(line.session.startswith(folder.path.name) for line in folder.project.log()) == WARM_UP_ROUNDS + rounds
    assert failures.recent(folder.project.id) == []
    return took


def _cell(took, name, slack):
    target = TARGETS[name]
    own = took[name] - took["git status"] if target.runs_git_status else took[name]
    return f"{own:.0f} ms, {against(own / took['floor'], (target.limit or float('inf')) * slack)}"


def run(options):
    work = options.work

    def row(label, folder, slack):
        took = _measure(folder, options.rounds)
        cells = [_cell(took, name, slack) for name in TARGETS]
        return [label, f"{took['floor']:.0f} ms", f"{took['git status']:.0f} ms", *cells]

    rows = [row("100 entries, 100 turns", stores.add_turns(stores.with_entries(work / "small", 100), 100), 1)]
    rows.append(row("20,000 entries", stores.with_entries(work / "entries", 20_000), _LARGE))
    rows.append(row("20,000 turns", stores.add_turns(stores.with_entries(work / "turns", 100), 20_000), _LARGE))
    stores.more_projects(work, 500)
    rows.append(row("500 projects", stores.with_entries(work / "one-of-many", 100), _LARGE))
    table(
        "Hooks, without `git status`, as multiples of the floor", ["Project", "Floor", "`git status`", *TARGETS], rows
    )


def extremes(options):
    work = options.work

    def many(folder):
        for number in range(10_000):
            folder.write(f"made/{number // 100}/{number}.py")

    def huge(folder):
        with (folder.path / "huge.bin").open("wb") as file:
            file.truncate(1_000_000_000)

    def transcript(folder):
        row = json.dumps({"type": "user", "message": {"content": "words " * 160}}) + "\n"
        (work / "transcript.jsonl").write_text(row * 50_000)
        os.environ.update(PROJECT_INLINE_CONSOLIDATION="on", GITPROJ_MODEL_COMMAND="""echo '{"notes": []}'""")

    rows = []
    cases = [("10,000 files changed", many, 10_001), ("a 1 GB untracked file", huge, 2)]
    for label, change, file_count in [*cases, ("a 50 MB transcript", transcript, 1)]:
        folder = stores.with_entries(work / change.__name__, 100)
        folder.prompt("1", session=label)
        change(folder)
        folder.write("README.md")
        end = once(sent(folder, "Stop", label, transcript_path=f"{work}/transcript.jsonl"))
        prompt = folder.payload("UserPromptSubmit", label, prompt_id="2", prompt="Go on")
        next_prompt = once(Run(folder.path, HOOK, json.dumps(prompt)))
        rows.append([label, f"{end.ms:.0f} ms", f"{next_prompt.ms:.0f} ms"])
        assert folder.project.log()[-1].file_count == file_count
    time.sleep(2)  # for extraction's detached process
    table("Extremes, timed once", ["Turn", "Its end", "The next prompt"], rows)

"""Hooks against Python's own start-up."""

import json
import os
import statistics
import sys
import time

from gitproj.state import failures
from tests.bench import stores
from tests.bench.measure import Case, against, fixed, medians, once, table
from tests.support import GITPROJ

HOOK = [*GITPROJ, "hook", "claude"]
LIGHT, HEAVY = "import json, subprocess, sqlite3", "import json, subprocess, sqlite3, filelock, ruamel.yaml"
LIMITS = {"start": 1.6, "prompt": 1.6, "tool": 1.6, "idle end": 1.6, "writing end": 1.35}


def _cases(folder):
    def sent(event, number, **more):
        return HOOK, json.dumps(folder.payload(event, "bench", prompt_id=f"turn-{number}", **more))

    def tool(number):
        return sent("PostToolUse", number, tool_name="Edit", tool_input={"file_path": str(folder.path / "README.md")})

    def writing_end(number):
        folder.prompt(f"turn-w{number}", session="bench")
        folder.write("README.md", str(number))
        todos = [
            {"content": f"step {number + back}", "status": status}
            for back, status in ((0, "pending"), (-1, "completed"))
        ]
        folder.hook("PostToolUse", "bench", tool_name="TodoWrite", tool_input={"todos": todos})
        return sent("Stop", f"w{number}", last_assistant_message="Done.")

    steps = {
        "start": lambda number: sent("SessionStart", number),
        "prompt": lambda number: sent("UserPromptSubmit", number, prompt="Please work on the parser"),
        "tool": tool,
        "idle end": lambda number: sent("Stop", number, last_assistant_message="Nothing to change."),
        "writing end": writing_end,
    }
    return {name: Case(folder.path, step) for name, step in steps.items()}


def _measure(folder, rounds):
    floors = {code: fixed(folder.path, sys.executable, "-c", code) for code in (LIGHT, HEAVY)}
    status = fixed(folder.path, "git", "--no-optional-locks", "status", "--porcelain", "-uall")
    time.sleep(2.5)  # files that were just written are still checked by their bytes
    took = medians(_cases(folder) | floors | {"git status": status}, rounds)
    assert sum(line.session == "bench" for line in folder.project.log()) == rounds + 2
    assert failures.recent(folder.project.id) == []
    return took


def run(work, rounds):
    def row(label, took, slack):
        cells = [
            f"{took[name]:.0f} ms, "
            + against(took[name] / took[HEAVY if name == "writing end" else LIGHT], limit * slack)
            for name, limit in LIMITS.items()
        ]
        return [label, f"{took[LIGHT]:.0f} and {took[HEAVY]:.0f} ms", *cells]

    small = _measure(stores.with_todos(work / "small", 20, 2), rounds)
    large = _measure(stores.with_files(work / "large", 50_000), rounds)
    rows = [row("20 todos", small, 1)]
    rows.append(row("3,000 todos", _measure(stores.with_todos(work / "todos", 3000, 10), rounds), 1.5))
    rows.append(row("1,000 sessions", _measure(stores.with_sessions(work / "sessions", 1000), rounds), 1.5))
    stores.more_projects(work, 500)
    rows.append(row("500 projects", _measure(stores.with_todos(work / "one-of-many", 20, 2), rounds), 1.5))
    table("Hooks, as multiples of their floor", ["Project", "Floors", *LIMITS], rows)
    extra = [f"{(large[name] - small[name]) / large['git status']:.2f}" for name in LIMITS]
    title = "In a repository of 50,000 files: time added, counted in runs of `git status`"
    table(title, ["`git status`", *LIMITS], [[f"{large['git status']:.0f} ms", *extra]])


def in_process(work, rounds):
    folder, times, bare = stores.with_todos(work / "api", 20, 2), [], []
    for number in range(100 + rounds):
        began = time.perf_counter()
        folder.turn(
            "s", str(number), ["a.py", "b.py"], todo=[f"step {number}"], done=[f"step {number - 1}"], reply="Done."
        )
        times.append((time.perf_counter() - began) * 1000)
        bare.append(once(work, [sys.executable, "-c", "pass"]))
    floor = statistics.median(bare)
    spans = {"a new project": times[2 : 2 + rounds], "after 100 turns in a row": times[100:]}
    rows = [
        [name, f"{statistics.median(span):.1f} ms", f"{floor:.1f} ms", against(statistics.median(span) / floor, 1)]
        for name, span in spans.items()
    ]
    table("`maintain_turn` in a running process", ["Project", "Turn", "Bare interpreter", "Ratio"], rows)


def extremes(work, _):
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
    for label, change in {
        "10,000 files changed": many,
        "a 1 GB untracked file": huge,
        "a 50 MB transcript": transcript,
    }.items():
        folder = stores.with_todos(work / change.__name__, 20, 2)
        folder.prompt("1")
        change(folder)
        folder.write("README.md")
        events = {"Stop": "1", "UserPromptSubmit": "2"}
        payloads = [
            folder.payload(e, prompt_id=turn, transcript_path=f"{work}/transcript.jsonl") for e, turn in events.items()
        ]
        rows.append([label, *(f"{once(folder.path, HOOK, json.dumps(payload)):.0f} ms" for payload in payloads)])
        assert folder.project.log()[0].file_count == {many: 10_001, huge: 2, transcript: 1}[change]
    time.sleep(2)  # for the detached process
    del os.environ["PROJECT_INLINE_CONSOLIDATION"]
    table("Extremes, timed once", ["Turn", "Its end", "The next prompt"], rows)

"""Commands against Backlog.md, and how they grow with the store."""

import asyncio
import os
import shutil
import sys
import time

from gitproj.state.homes import state_path
from tests.bench import stores
from tests.bench.measure import GITPROJ, against, fixed, medians, table, with_memory

PAIRS = {
    "todo list": (["todo", "list"], ["task", "list", "--status", "To Do", "--plain"]),
    "todo add": (["todo", "add", "One more {n}"], ["task", "create", "One more {n}", "--plain"]),
    "search": (["search", "invoice"], ["search", "invoice", "--plain"]),
}
REVIEW = """
import asyncio, gc
gc.set_threshold(100_000)
from gitproj.cli.review import Review
from gitproj.memory.detect import detect
async def main():
    async with Review(detect().checkout()).run_test():
        pass
asyncio.run(main())
"""
# In an order that leaves the store much as it was.
GROWING = [
    "status", "list", "context", "note list", "decision list", "todo list --all", "show e000002", "log --all",
    "search invoice", "sessions", "outgoing", "export --json", "doctor", "restore", "note add new{n}",
    "edit new{n} other{n}",
    "rm other{n}", "todo done e000002", "todo reopen e000002", "undo --session s0", "redo",
    "import ../export-{size}.json", "stage", "commit",
]  # fmt: skip


def against_backlog(work, rounds):
    if not (backlog := os.environ.get("BACKLOG")):
        return print("\nPass --backlog PATH to compare with Backlog.md's binary.")
    rows = []
    for count, limit in ((50, 2), (1000, 4)):
        ours, theirs = (
            stores.with_todos(work / f"ours{count}", count, 5),
            stores.for_backlog(work / f"theirs{count}", count, 5),
        )
        assert theirs.run(backlog, *PAIRS["todo list"][1]).stdout.lower().count("task-") == count // 5
        time.sleep(2.5)
        for name, (own, other) in PAIRS.items():
            took = medians({0: fixed(ours.path, GITPROJ, *own), 1: fixed(theirs.path, backlog, *other)}, rounds)
            ratio = against(took[1] / took[0], limit, at_least=True)
            rows.append([f"`{name}`", f"{count:,}", f"{took[0]:.0f} ms", f"{took[1]:.0f} ms", ratio])
    table("Against Backlog.md", ["Command", "Todos", "gitproj", "Backlog.md", "Faster by"], rows)


def _mcp(folder, forget_cache):
    from mcp import StdioServerParameters
    from mcp.client.client import Client

    calls = {
        "context": {},
        "search": {"query": "invoice"},
        "remember": {"kind": "todo", "text": "from a tool", "stated_by_user": False},
        "close_todo": {"ref": "from a tool"},
        "undo": {},
    }

    async def main():
        server, found = StdioServerParameters(command=GITPROJ, args=["mcp"], cwd=folder.path, env=dict(os.environ)), {}
        async with Client(server) as client:
            for tool, arguments in calls.items():
                forget_cache()
                began = time.perf_counter()
                assert not (await client.call_tool(tool, arguments)).is_error
                took = (time.perf_counter() - began) * 1000
                with (
                    open(f"/proc/self/task/{os.getpid()}/children") as children,
                    open(f"/proc/{children.read().split()[-1]}/status") as status,
                ):
                    found[f"MCP {tool}"] = took, next(int(line.split()[1]) for line in status if "VmHWM" in line) / 1024
        return found

    return asyncio.run(main())


def growth(work, _):
    results = {}
    for size in (1000, 10_000):
        for cache in ("warm", "cold"):
            folder = stores.mixed(work / f"{cache}{size}", size)
            cache_folder = state_path("projects", folder.project.id, "cache")

            def forget_cache(cache=cache, cache_folder=cache_folder):
                if cache == "cold":
                    shutil.rmtree(cache_folder, ignore_errors=True)

            time.sleep(2.5)
            folder.project.todos()
            found = _mcp(folder, forget_cache)
            commands = {"review": [sys.executable, "-c", REVIEW]}
            commands |= {line: [GITPROJ, *line.format(n="-one", size=size).split()] for line in GROWING}
            for line, command in commands.items():
                forget_cache()
                if line == "commit":
                    folder.git("reset", "-q")
                words = [word for word in line.split() if word.isalpha() or word in ("--all", "--json")]
                found[f"`{' '.join(word for word in words if word != 'invoice')}`"] = with_memory(folder.path, command)
            for name, figures in found.items():
                results.setdefault(name, []).append(figures)
            folder.cli("untrack")
    rows = [
        [name, *(f"{ms:,.0f}" for ms, _ in runs), f"{max(mb for _, mb in runs):.0f}"] for name, runs in results.items()
    ]
    heading = ["", "1,000 warm", "1,000 cold", "10,000 warm", "10,000 cold", "Peak MB"]
    table("Milliseconds by number of entries and state of the cache, timed once", heading, rows)

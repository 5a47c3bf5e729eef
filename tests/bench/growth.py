"""How every other command, MCP tool and API call, and the review screen, grow with the memory. Each is timed once."""

import asyncio
import json
import os
import shlex
import sys
import time
from pathlib import Path

from tests.bench import stores
from tests.bench.measure import GITPROJ, Cost, against, table, with_memory

# The larger memory is this many times the smaller.
STEP = 10
MAX_MEGABYTES = 150
FILE = stores.source_file(0)
_REVIEW = """
import asyncio, gc
gc.set_threshold(100_000)
from gitproj.cli.review import Review
from gitproj.memory.detect import detect
async def main():
    async with Review(detect().checkout()).run_test():
        pass
asyncio.run(main())
"""
# In an order that leaves the memory much as it was.
_COMMANDS = f"""
status
list
context
context 'cache the invoice when the socket is slow'
note list
decision list
todo list --all
show '{stores.PINNED}'
log
log --all
search invoice
why {FILE}
why src
sessions
outgoing
export --json
doctor
restore
note add 'A new remark'
edit 'A new remark' 'Another remark'
rm 'Another remark'
todo add --auto 'A new task'
keep 'A new task'
todo done 'A new task'
todo reopen 'A new task'
undo --session latest
redo
import ../TODO.md
stage
commit
"""
_TOOLS = {
    "context": {},
    "search": {"query": "invoice"},
    "why": {"path": FILE},
    "remember": {"kind": "todo", "text": "From a tool", "stated_by_user": False},
    "close_todo": {"ref": "From a tool"},
    "undo": {},
}
_CALLS = f"""
notes()
decisions()
todos(all=True)
log(all=True)
search("invoice")
why("{FILE}")
context()
add_todo("From a program")
show("From a program")
edit("From a program", "By a program")
close_todo("By a program")
remove("By a program")
undo("latest")
redo()
"""
_API = """
import gitproj, json, resource, sys, time
project = gitproj.Project()
calls = {line: "project." + line for line in sys.argv[1:]}
calls["maintain_turn()"] = "assert gitproj.maintain_turn('program', '1', files=['a.py']).written"
costs = {}
for name, code in calls.items():
    began = time.perf_counter()
    exec(code)
    took = (time.perf_counter() - began) * 1000
    peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
    costs[name] = took, int(peak.split()[1]) / 1024
print(json.dumps(costs))
"""


def _peak_of_child():
    *_, child = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    peak = next(line for line in Path(f"/proc/{child}/status").read_text().splitlines() if line.startswith("VmHWM"))
    _, kilobytes, _ = peak.split()
    return int(kilobytes) / 1024


async def _mcp(folder):
    from mcp import StdioServerParameters
    from mcp.client.client import Client

    costs = {}
    server = StdioServerParameters(command=GITPROJ, args=["mcp"], cwd=folder.path, env=dict(os.environ))
    async with Client(server) as client:
        for tool, arguments in _TOOLS.items():
            began = time.perf_counter()
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            costs[f"MCP `{tool}`"] = Cost((time.perf_counter() - began) * 1000, _peak_of_child())
    return costs


def _api(folder):
    costs = json.loads(folder.run(sys.executable, "-c", _API, *_CALLS.strip().splitlines()).stdout)
    return {f"API `{call.partition('(')[0]}`": Cost(*cost) for call, cost in costs.items()}


def _costs(path, size):
    """With as many past turns as entries. A tenth as many todos are imported, and then published."""
    folder = stores.add_turns(stores.with_entries(path, size), size)
    folder.write("../TODO.md", "".join(f"- [ ] Imported task {number}\n" for number in range(size // 10)))
    for number in range(10):
        folder.turn("latest", str(number), [stores.source_file(number)])
    folder.git("status")
    costs = {"`review`, to its first screen": with_memory(folder.path, [sys.executable, "-c", _REVIEW])}
    for line in _COMMANDS.strip().splitlines():
        costs[f"`{line}`"] = with_memory(folder.path, [GITPROJ, *shlex.split(line)])
    costs |= asyncio.run(_mcp(folder)) | _api(folder)
    stores.delete_index(folder)
    costs["`status`, with no index"] = with_memory(folder.path, [GITPROJ, "status"])
    return costs


def run(options):
    small = _costs(options.work / "small", options.entries // STEP)
    large = _costs(options.work / "large", options.entries)
    rows = []
    for name, cost in large.items():
        peak = f"{cost.megabytes:.0f}" + ("" if cost.megabytes < MAX_MEGABYTES else " (missed)")
        growth = against(cost.ms / small[name].ms, STEP)
        rows.append([name, f"{small[name].ms:,.0f}", f"{cost.ms:,.0f}", growth, peak])
    heading = ["", f"{options.entries // STEP:,}, ms", f"{options.entries:,}, ms", "Growth", "Peak MB"]
    table("By the number of entries, with as many past turns", heading, rows)

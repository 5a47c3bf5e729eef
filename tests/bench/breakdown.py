"""Where a hook's or a command's time goes, by `-X importtime`."""

import statistics
import sys
from collections import Counter, defaultdict

from tests.bench import backlog, hooks, stores
from tests.bench.measure import FLOOR, GITPROJ, Run, fixed, once, table

_GROUPS = ("the floor's modules", "typer's", "filelock's", "gitproj's", "others")
_TODOS = 1_000
_EMPTY_TYPER_PROGRAM = """
from gitproj import startup
startup.prepare()
startup.load_typer()
import typer
def nothing(flag: bool = False): pass
typer.run(nothing)
"""


def _imports(run):
    """The whole run's milliseconds, and each module's own, by the chain of imports that led to it."""
    python, *arguments = run.command
    timed = once(run._replace(command=[python, "-X", "importtime", *arguments]))
    _heading, *lines = (line for line in timed.output.splitlines() if line.startswith("import time:"))
    chain = []
    found = {}
    for line in reversed(lines):
        own, _, name = line.removeprefix("import time:").split("|")
        depth = (len(name) - len(name.lstrip())) // 2
        chain = [*chain[:depth], name.strip()]
        found[tuple(chain)] = int(own) / 1000
    return timed.ms, found


def _loaded_by(run):
    _, imports = _imports(run)
    return {chain[-1] for chain in imports}


def _group(chain, in_floor, in_typer):
    """A library's column has what only it imports, too."""
    floor, typer, lock, own, other = _GROUPS
    module = chain[-1]
    if module in in_floor:
        return floor
    if module.startswith("gitproj"):
        return own
    if module in in_typer:
        return typer
    return lock if any(name.startswith("filelock") for name in chain) else other


def run(options):
    folder = stores.add_turns(stores.with_entries(options.work / "small", 100), 100)
    hooks.add_things_to_recall(folder, options.rounds)
    todos = backlog.for_gitproj(options.work / "todos", _TODOS)
    commands = {
        f"`{name}`": fixed(todos.path, sys.executable, GITPROJ, *arguments, expected=word)
        for name, (arguments, _, word) in backlog.PAIRS.items()
    }
    floor = Run(folder.path, FLOOR)
    in_floor = _loaded_by(floor)
    in_typer = _loaded_by(Run(folder.path, [sys.executable, "-c", _EMPTY_TYPER_PROGRAM]))
    cases = {"the floor": lambda _: floor} | hooks.one_turn(folder) | commands
    samples = defaultdict(list)
    for number in range(options.rounds):
        for name, case in cases.items():
            whole, imports = _imports(case(number))
            parts = Counter(rest=whole - sum(imports.values()))
            for chain, ms in imports.items():
                parts[_group(chain, in_floor, in_typer if name in commands else ())] += ms
            samples[name].append(parts)
    rows = [
        [name, *(f"{statistics.median(parts[group] for parts in taken):.1f}" for group in (*_GROUPS, "rest"))]
        for name, taken in samples.items()
    ]
    table("Milliseconds spent loading, and on the rest", ["", *_GROUPS, "the rest"], rows)

"""Where a hook's time goes, by `-X importtime`."""

import statistics
from collections import Counter, defaultdict

from tests.bench import hooks, stores
from tests.bench.measure import FLOOR, Run, once, table

_GROUPS = ("the floor's modules", "gitproj's modules", "filelock and its imports", "other modules")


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


def _group(chain, in_floor):
    floor, own, lock, other = _GROUPS
    if chain[-1] in in_floor:
        return floor
    if any(name.startswith("filelock") for name in chain):
        return lock
    return own if chain[-1].startswith("gitproj") else other


def run(options):
    folder = stores.add_turns(stores.with_entries(options.work / "small", 100), 100)
    hooks.add_things_to_recall(folder, options.rounds)
    floor = Run(folder.path, FLOOR)
    _, floors_imports = _imports(floor)
    in_floor = {chain[-1] for chain in floors_imports}
    cases = {"the floor": lambda _: floor} | hooks.one_turn(folder)
    samples = defaultdict(list)
    for number in range(options.rounds):
        for name, case in cases.items():
            whole, imports = _imports(case(number))
            parts = Counter(rest=whole - sum(imports.values()))
            for chain, ms in imports.items():
                parts[_group(chain, in_floor)] += ms
            samples[name].append(parts)
    rows = [
        [name, *(f"{statistics.median(parts[group] for parts in taken):.1f}" for group in (*_GROUPS, "rest"))]
        for name, taken in samples.items()
    ]
    table("Milliseconds spent loading, and on the rest", ["", *_GROUPS, "the rest, with `git status`"], rows)

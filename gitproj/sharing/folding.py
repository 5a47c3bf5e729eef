"""What publishing does to `log/`: a branch's lines become one file, and the oldest files leave.

A published log file is never modified. It is deleted, and its lines are added under a new name. git merges any mix of
such additions and deletions without a conflict, and a line that ends up in two files is read as one.
"""

import json
from collections.abc import Collection, Iterable

from gitproj.git import objects, trees
from gitproj.memory import worklog
from gitproj.memory.checkout import Change, Checkout, Drop
from gitproj.memory.rules import Memory
from gitproj.memory.trust import trunk_tips
from gitproj.store.entry import Entry, Kind
from gitproj.store.render import File, is_generated, log_file

# Of lines, without filler. A folded file must stay well under the size that a reader refuses.
_FOLD_BYTES = 200_000
# What a line's keys and indentation add to its values, at most.
_LINE_OVERHEAD = 300


def folded(lines: Iterable[Entry]) -> list[File]:
    """These lines in one file, or in as few as their size allows."""
    groups: list[list[Entry]] = []
    room = 0
    for line in sorted(lines, key=lambda line: (line.at, line.id)):
        size = len(json.dumps(line._replace(file=""), ensure_ascii=False).encode()) + _LINE_OVERHEAD
        if size > room:
            groups.append([])
            room = _FOLD_BYTES
        groups[-1].append(line)
        room -= size
    return [log_file(group) for group in groups]


def can_be_rewritten(checkout: Checkout, memory: Memory, name: str) -> bool:
    """Whether this is a log file whose lines can move to other files, with nothing lost."""
    return name.startswith("log/") and name in memory.by_file and is_generated(checkout.file(memory, name))


def _added_since(checkout: Checkout, tips: list[str]) -> set[str]:
    """The log files that the index has gained since HEAD left these branches. On one of them, those staged."""
    head = checkout.head().commit
    bases = objects.fork_points(checkout.git, head, tips)
    added = set.intersection(*(checkout.git_index.differing_from(base, "A") for base in bases or [head]))
    return {name for name in added if name.startswith("log/")}


class Folding:
    """`settled` are the tracked files that may be replaced or leave: none that is edited, refused or held back."""

    def __init__(self, checkout: Checkout, memory: Memory, tracked: set[str], settled: set[str]) -> None:
        self._checkout = checkout
        self._memory = memory
        self._tracked = tracked
        self._settled = {name for name in settled if name.startswith("log/") and name in memory.by_file}
        self._trunks = trunk_tips(checkout)
        self._unmerged = _added_since(checkout, self._trunks) & self._settled
        # Private files that take the lines which are not published now.
        self.left_private: list[File] = []

    def _own_files(self) -> set[str]:
        """Without the file of a branch that this one is stacked on, which belongs in that one's pull request."""
        named = {line.branch for name in self._unmerged for line in self._memory.by_file[name]}
        named -= set(self._checkout.branch().names)
        tips = trees.branch_tips(self._checkout.git) if named else {}
        below = [tip for name in named for tip in tips.get(name, ())]
        if not below or not self._trunks:
            return self._unmerged
        return self._unmerged & _added_since(self._checkout, self._trunks + below)

    def fold(self, due: Collection[Entry], hidden: set[str]) -> Change:
        """Put the lines that are due into one file with the branch's earlier ones, less those that are `hidden`."""
        memory = self._memory
        change = Change()
        due_ids = {line.id for line in due}
        public_ids = {line.id for name in self._tracked for line in memory.by_file.get(name, ())}
        lines: dict[str, Entry] = {}
        for name, in_file in memory.by_file.items():
            if name in self._tracked or not any(line.id in due_ids or line.id in public_ids for line in in_file):
                continue
            if can_be_rewritten(self._checkout, memory, name):
                change.removes.append(name)
                lines |= {line.id: line for line in due if line.file == name}
                if rest := [line for line in in_file if line.id not in due_ids and line.id not in public_ids]:
                    self.left_private.append(log_file(rest))
        for name in sorted(self._own_files()) if lines else ():
            if can_be_rewritten(self._checkout, memory, name):
                change.removes.append(name)
                # Of a line that is in several files, the version that is shown.
                shown = memory.by_kind[Kind.WORKLOG]
                lines |= {line.id: shown[line.id] for line in memory.by_file[name] if line.id not in hidden}
        change.writes = folded(lines.values())
        return change

    def past_the_bound(self, due: Collection[Entry]) -> list[Drop]:
        """The files that leave. Only published lines push published ones out.

        A file leaves only once it is merged. Sooner, a squash would take its lines out of history.
        """
        published = [line for line in self._memory.by_kind[Kind.WORKLOG].values() if line.file in self._tracked]
        committed = (
            self._settled - self._unmerged - self._checkout.git_index.differing_from(self._checkout.head().commit)
        )
        leaving = worklog.overflow(self._memory, [*published, *due], committed)
        return [Drop(name, lines, private=False) for name, lines in leaving.items()]

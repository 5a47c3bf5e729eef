"""Three clones record, undo, publish and combine their work, on single and on stacked branches.

`python -m tests.sharing.simulation MERGES [SEED]` runs it. `tests.sharing.habits` has what one person does to a clone.
"""

import argparse
import os
import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from gitproj.state.database import closing_databases
from tests.support import Folder, scratch_environment

WAYS = ("merge", "rebase", "squash", "cherry-pick")
LONG = [f"{number}/{'a' * 155}.py" for number in range(5)]
MANY = [f"{number:02}/{'b' * 124}.py" for number in range(20)]


class Team:
    def __init__(self, work, seed):
        self.rng = random.Random(seed)
        first = Folder(work / "first").init()
        self.remote = first.clone(work / "remote.git", "--bare")
        self.clones = [self.remote.clone(work / f"clone{number}").track() for number in range(3)]
        self.recorded = set()
        self.undone = set()
        self.ways = Counter()
        self.events = Counter()

    def turn(self, clone):
        rng = self.rng
        turn = f"turn-{len(self.recorded):06}"
        files = rng.choice([LONG, MANY, ["deleted.py"], [f"src/{rng.random()}.py"]])
        # The same few texts, so that several clones close the same todo.
        todo = [f"todo {rng.randrange(12)}"]
        done = [f"todo {rng.randrange(12)}"]
        before = clone.status()
        clone.turn(f"one-long-session-in-{clone.path.name}", turn, files, todo, done)
        assert clone.status() == before
        self.recorded.add(turn)
        return turn

    def undo(self, clone, turn, rewrite):
        clone.project.undo(turn=turn, rewrite=rewrite)
        self.undone.add(turn)
        clone.project.commit()

    def commit_some(self, clone, commits, *, amend=True):
        rng = self.rng
        for number in range(commits):
            turns = [self.turn(clone) for _ in range(rng.choice([1, 1, 4]))]
            if amend and number and rng.random() < 0.2:
                clone.project.stage()
                clone.git("commit", "-q", "--amend", "--no-edit")
                self.events["amended"] += 1
            else:
                clone.project.commit()
            if rng.random() < 0.15:
                self.undo(clone, rng.choice(turns), rewrite=rng.random() < 0.5)
                amend = False

    def check_one_log_file(self, clone, base):
        added = clone.git(
            "diff", "--name-only", "--no-renames", "--diff-filter=A", f"{base}...HEAD", "--", ".ankita/log"
        )
        assert len(added.split()) <= 1, added

    def work(self, clone):
        """Returns the branches to combine, lowest first."""
        rng = self.rng
        clone.git("switch", "-qC", "work", "main")
        own = [line.turn for line in clone.project.log() if line.session.endswith(clone.path.name)]
        if own and rng.random() < 0.3:
            self.undo(clone, rng.choice(own), rewrite=False)
        self.commit_some(clone, rng.randint(1, 3))
        self.check_one_log_file(clone, "main")
        if rng.random() < 0.7:
            return ["work"]
        self.events["stacked"] += 1
        clone.git("switch", "-qC", "upper")
        self.commit_some(clone, rng.randint(1, 2))
        self.check_one_log_file(clone, "work")
        if rng.random() < 0.5:
            # The lower branch folds its file anew, while the upper one still has the old file.
            clone.git("switch", "-q", "work")
            self.commit_some(clone, 1)
        return ["work", "upper"]

    def combine(self, clone, branch):
        """A conflict makes git exit 1, which fails the run."""
        way = self.rng.choice(WAYS)
        self.ways[way] += 1
        clone.git("switch", "-q", "main")
        clone.git("pull", "-q", "--ff-only")
        commits = clone.git("rev-list", "--reverse", f"main..{branch}").split()
        if way == "rebase":
            clone.git("rebase", "-q", "main", branch)
            clone.git("switch", "-q", "main")
        if way == "cherry-pick" and commits:
            clone.git("cherry-pick", "--keep-redundant-commits", *commits)
        elif way == "squash":
            clone.git("merge", "-q", "--squash", branch)
            clone.git("commit", "-qm", "Squash", "--allow-empty")
        else:
            clone.git("merge", "-q", branch)
        clone.git("push", "-q")

    def fill_the_log(self):
        for clone in self.clones:
            for _ in range(34):
                self.turn(clone)
                if self.rng.random() < 0.2:
                    clone.project.commit()
            clone.project.commit()
            clone.git("pull", "-q", "--rebase")
            clone.git("push", "-q")

    def round(self):
        branches = {}
        for clone in self.clones:
            clone.git("pull", "-q", "--ff-only")
            branches[clone] = self.work(clone)
        # Other people's merges come between those of a stack.
        queue = [clone for clone in self.clones for _ in branches[clone]]
        for clone in self.rng.sample(queue, len(queue)):
            self.combine(clone, branches[clone].pop(0))

    def check(self):
        for clone in self.clones:
            clone.git("pull", "-q", "--ff-only")
        newcomer = self.remote.clone(self.remote.path.parent / "newcomer").track()
        published = {todo.id: todo.done for todo in newcomer.project.todos(all=True)}
        assert published
        for clone in (*self.clones, newcomer):
            assert sorted(line.turn for line in clone.project.log(all=True)) == sorted(self.recorded - self.undone)
            todos = clone.project.todos(all=True)
            assert not {todo.turn for todo in todos} & self.undone
            assert {todo.id: todo.done for todo in todos if todo.id in published} == published
            assert clone.status() == ""


def simulate(work, merges, seed):
    team = Team(work, seed)
    team.fill_the_log()
    while team.ways.total() < merges:
        with closing_databases():
            team.round()
    team.check()
    return team


@contextmanager
def scratch_machine():
    """For a run outside pytest: a folder to work in, and an environment with a home of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        environment = scratch_environment(work / "home")
        os.environ.clear()
        os.environ.update(environment)
        yield work


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("merges", type=int)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    arguments = parser.parse_args()
    with scratch_machine() as folder:
        done = simulate(folder, arguments.merges, arguments.seed)
    print(f"no conflict in {done.ways.total()} merges: {dict(done.ways)}")
    print(f"{len(done.recorded)} turns, {len(done.undone)} undone; {dict(done.events)}")

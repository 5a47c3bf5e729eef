"""Three clones record, undo, publish and combine their work.

`python -m tests.sharing.simulation MERGES [SEED]` runs it.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import Folder, scratch_environment

WAYS = ("merge", "rebase", "squash", "cherry-pick")
LONG = [f"{number}/{'a' * 155}.py" for number in range(5)]
MANY = [f"{number:02}/{'b' * 124}.py" for number in range(20)]


class Team:
    def __init__(self, work, seed):
        self.rng = random.Random(seed)
        first = Folder(work / "first").init()
        remote = first.clone(work / "remote.git", "--bare")
        self.clones = [remote.clone(work / f"clone{number}").track() for number in range(3)]
        self.recorded, self.undone, self.ways = set(), set(), Counter()

    def turn(self, clone):
        rng, turn = self.rng, f"turn-{len(self.recorded):06}"
        files = rng.choice([LONG, MANY, ["deleted.py"], [f"src/{rng.random()}.py"]])
        # The same few texts, so that several clones close the same todo.
        todo, done = ([f"todo {rng.randrange(12)}"] for _ in range(2))
        before = clone.status()
        clone.turn(f"one-long-session-in-{clone.path.name}", turn, files, todo, done)
        assert clone.status() == before
        self.recorded.add(turn)
        return turn

    def undo(self, clone, turn, rewrite):
        clone.project.undo(turn=turn, rewrite=rewrite)
        self.undone.add(turn)
        clone.project.commit()

    def work(self, clone):
        rng = self.rng
        clone.git("switch", "-qC", "work", "main")
        own = [line.turn for line in clone.project.log() if line.session.endswith(clone.path.name)]
        if own and rng.random() < 0.3:
            self.undo(clone, rng.choice(own), rewrite=False)
        for _ in range(rng.randint(1, 3)):
            turns = [self.turn(clone) for _ in range(rng.choice([1, 1, 4]))]
            clone.project.commit()
            if rng.random() < 0.15:
                self.undo(clone, rng.choice(turns), rewrite=rng.random() < 0.5)

    def combine(self, clone):
        """A conflict makes git exit 1, which fails the run."""
        self.ways[way := self.rng.choice(WAYS)] += 1
        commits = clone.git("rev-list", "--reverse", "main..work").split()
        clone.git("switch", "-q", "main")
        clone.git("pull", "-q", "--ff-only")
        if way == "rebase":
            clone.git("rebase", "-q", "main", "work")
            clone.git("switch", "-q", "main")
        if way == "cherry-pick" and commits:
            clone.git("cherry-pick", "--keep-redundant-commits", *commits)
        elif way == "squash":
            clone.git("merge", "-q", "--squash", "work")
            clone.git("commit", "-qm", "Squash", "--allow-empty")
        else:
            clone.git("merge", "-q", "work")
        clone.git("push", "-q")

    def run(self, merges):
        for clone in self.clones:
            for _ in range(34):
                self.turn(clone)
                if self.rng.random() < 0.5:
                    clone.project.commit()
            clone.project.commit()
            clone.git("pull", "-q", "--rebase")
            clone.git("push", "-q")
        while self.ways.total() < merges:
            for clone in self.clones:
                clone.git("pull", "-q", "--ff-only")
                self.work(clone)
            for clone in self.rng.sample(self.clones, 3):
                self.combine(clone)

    def check(self):
        for clone in self.clones:
            clone.git("pull", "-q", "--ff-only")
        newcomer = self.clones[0].clone(self.clones[0].path.parent / "newcomer").track()
        for clone in (*self.clones, newcomer):
            assert sorted(line.turn for line in clone.project.log(all=True)) == sorted(self.recorded - self.undone)
            assert not {todo.turn for todo in clone.project.todos(all=True)} & self.undone
            assert clone.project.todos() and clone.status() == ""


def simulate(work, merges, seed):
    team = Team(work, seed)
    team.run(merges)
    team.check()
    return team


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        environment = scratch_environment(Path(scratch).resolve() / "home")
        os.environ.clear()
        os.environ.update(environment)
        done = simulate(Path(scratch).resolve(), int(sys.argv[1]), int("".join(sys.argv[2:]) or 1))
        print(f"no conflict in {dict(done.ways)}; {len(done.recorded)} turns, {len(done.undone)} undone")

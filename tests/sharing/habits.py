"""One person does to a clone what people do, at random, and three promises are checked on the way.

1. A remote holds no text that `outgoing` did not list before the push.
2. No manual entry is beyond `restore`: its latest wording is in a checkout, at a local tip, or listed as lost.
3. No undone entry shows, and nothing that was undone or removed is listed as lost.

The clone has two remotes, at times a worktree, and two homes, as a host and its dev container do.
`python -m tests.sharing.habits STEPS [FIRST_SEED [SEEDS]]` runs it.
"""

import argparse
import json
import os
import random
import re
from collections import Counter
from contextlib import contextmanager

from gitproj.errors import GitprojError
from gitproj.memory.detect import detect
from gitproj.sharing import outgoing, publish
from gitproj.state.database import closing_databases
from gitproj.undoing import restore
from tests.sharing.simulation import scratch_machine
from tests.support import Folder, scratch_environment

REMOTES = ("origin", "backup")
# How often each habit comes up.
HABITS = {
    "add": 8,
    "turn": 7,
    "edit": 4,
    "retype": 2,
    "rm": 2,
    "undo": 3,
    "rewrite": 1,
    "stage": 3,
    "publish": 6,
    "commit": 6,
    "amend": 3,
    "reset": 3,
    "revert": 3,
    "stash": 2,
    "pop": 2,
    "branch": 4,
    "switch": 4,
    "rename": 2,
    "delete": 3,
    "merge": 3,
    "push": 5,
    "worktree": 2,
    "move": 3,
    "other_home": 3,
    "restore": 3,
}


def words_in(text):
    """Every text that the person or their assistant writes has one such word, and no two have the same."""
    return set(re.findall(r"word\d{5}", text))


def checkout_of(folder):
    return detect(str(folder.path), None).checkout()


class Person:
    def __init__(self, work, seed):
        self.rng = random.Random(seed)
        self.work = work
        self.main = self.here = Folder(work / "app").init()
        self.tree = None
        self.remotes = {name: self.main.clone(work / f"{name}.git", "--bare") for name in REMOTES}
        for name, remote in self.remotes.items():
            self.main.git("remote", "add", "-f", name, remote.path)
        self.main.git("branch", "-qu", "origin/main")
        self.homes = [os.environ["HOME"], scratch_environment(work / "container")["HOME"]]
        for home in self.homes:
            with self.as_user(home):
                self.main.track()
        self.count = 0
        # The latest word of each manual entry, by id.
        self.manual = {}
        # The home and the words of each session, which has one turn.
        self.sessions = {}
        self.undone = set()
        self.removed = set()
        self.listed = {name: set() for name in REMOTES}
        self.story = []
        self.done = Counter()

    @contextmanager
    def as_user(self, home):
        before = os.environ["HOME"]
        os.environ["HOME"] = home
        try:
            yield
        finally:
            os.environ["HOME"] = before

    def word(self):
        self.count += 1
        return f"word{self.count:05}"

    def git(self, *arguments):
        """Whether git agreed. People are refused too, and go on."""
        agreed = self.here.run("git", *arguments, code=None).returncode == 0
        self.story.append(f"  git {' '.join(arguments)}{'' if agreed else ' (refused)'}")
        return agreed

    def places(self):
        return [self.main, self.tree] if self.tree else [self.main]

    def other_branch(self):
        names = set(self.here.git("branch", "--format=%(refname:short)").split())
        return self.rng.choice(sorted(names - {self.here.git("branch", "--show-current")}) or ["none"])

    def shown_entry(self):
        shown = [entry for entry in checkout_of(self.here).load().entries() if entry.id in self.manual]
        return self.rng.choice(sorted(shown, key=lambda entry: entry.text)) if shown else None

    def is_clean(self):
        return not self.here.git("status", "--porcelain")

    def has_parent(self):
        return len(self.here.git("rev-list", "--parents", "-1", "HEAD").split()) == 2

    # What they ask of gitproj. A habit returns something true if it did anything.

    def add(self):
        project = self.here.project
        word = self.word()
        entry = self.rng.choice([project.add_note, project.add_decision, project.add_todo])(word)
        self.manual[entry.id] = word
        return word

    def turn(self):
        session = f"session-{self.count}"
        path, step = self.word(), self.word()
        before = self.here.status()
        self.here.turn(session, "1", [f"{path}.py"], todo=[step])
        assert self.here.status() == before
        self.sessions[session] = (os.environ["HOME"], {path, step})
        return path, step

    def edit(self):
        if entry := self.shown_entry():
            word = self.word()
            self.here.project.edit(entry.id, word)
            self.manual[entry.id] = word
            return entry.text, word

    def retype(self):
        """An edit in an editor, which the next command sees."""
        if entry := self.shown_entry():
            word = self.word()
            path = self.here.store / entry.file
            path.write_text(path.read_text().replace(entry.text, word))
            self.here.project.notes()
            self.manual[entry.id] = word
            return entry.text, word

    def rm(self):
        if entry := self.shown_entry():
            self.here.project.remove(entry.id)
            self.removed.add(self.manual.pop(entry.id))
            return entry.text

    def undo(self):
        if own := [session for session, (home, _) in self.sessions.items() if home == os.environ["HOME"]]:
            session = self.rng.choice(own)
            self.here.project.undo(session)
            _, words = self.sessions.pop(session)
            self.undone |= words
            return sorted(words)

    def rewrite(self):
        return self.here.cli("undo", "--rewrite-only", code=None).returncode == 0

    def stage(self):
        return len(self.here.project.stage(all=self.rng.random() < 0.2))

    def publish(self):
        return self.here.project.commit()

    def restore(self):
        """Checks that it brings back what it lists, unless a stash is in the way."""
        checkout = checkout_of(self.here)
        lost = restore.lost(checkout, checkout.load())
        restored = restore.restore(checkout)
        assert restored == lost or self.here.git("stash", "list")
        shown = {(entry.id, entry.text) for entry in checkout.load().scan.entries}
        assert shown >= {(entry.id, entry.text) for entry in restored}
        return [entry.text for entry in restored]

    # What they ask of git.

    def commit(self, *options):
        self.here.write(f"code{self.rng.randrange(10**6)}.py")
        self.here.git("add", "*.py")
        # As the pre-commit hook does under `share on`.
        publish.stage(checkout_of(self.here), by_hook=True)
        return self.git("commit", "-q", *options or ["-m", "Work"])

    def amend(self):
        return self.has_parent() and self.commit("--amend", "--no-edit")

    def reset(self):
        back = self.rng.choice(["HEAD", "HEAD~1"]) if self.has_parent() else "HEAD"
        return self.git("reset", "-q", self.rng.choice(["--hard", "--hard", "--mixed", "--soft"]), back)

    def revert(self):
        commit = self.rng.choice(self.here.git("rev-list", "-3", "--no-merges", "HEAD").split())
        if not (self.is_clean() and self.here.git("rev-list", "--min-parents=1", "-1", commit).startswith(commit)):
            return False
        if self.git("revert", "--no-edit", commit):
            return True
        self.git("reset", "-q", "--hard")

    def stash(self):
        return not self.is_clean() and self.git("stash", "-q")

    def pop(self):
        if not (self.is_clean() and self.here.git("stash", "list")):
            return False
        if self.git("stash", "pop", "-q"):
            return True
        self.git("reset", "-q", "--hard")
        self.git("stash", "drop", "-q")

    def branch(self):
        """Few names, so that they are reused. From a branch other than main, the new one is stacked."""
        return self.git("switch", "-qc", f"topic{self.rng.randrange(5)}")

    def switch(self):
        return self.git("switch", "-q", self.other_branch())

    def rename(self):
        is_main = self.here.git("branch", "--show-current") == "main"
        return not is_main and self.git("branch", "-m", f"topic{self.rng.randrange(5)}")

    def delete(self):
        name = self.other_branch()
        return name != "main" and self.git("branch", "-qD", name)

    def merge(self):
        """Two edits of one entry can conflict. The person gives up then."""
        if not self.is_clean():
            return False
        way = self.rng.choice([["merge"], ["rebase"], ["merge", "--squash"]])
        if self.git(*way, "-q", self.other_branch()):
            return "--squash" not in way or self.git("commit", "-q", "--no-edit")
        self.here.run("git", "rebase", "--abort", code=None)
        self.git("reset", "-q", "--hard")

    def push(self):
        name = self.rng.choice(REMOTES)
        checkout = checkout_of(self.here)
        found = outgoing.outgoing(checkout, checkout.load(), name).as_json()
        self.listed[name] |= words_in(json.dumps(found["unpushed"]))
        pushed = self.git("push", "-q", "--force", name, "HEAD")
        there = words_in(self.remotes[name].git("log", "--all", "-m", "-p", "--format="))
        assert there <= self.listed[name], f"{name} has {there - self.listed[name]}, which outgoing did not list"
        return pushed

    def worktree(self):
        if self.tree:
            self.here = self.main
            self.main.git("worktree", "remove", "--force", self.tree.path)
            self.tree = None
            return "removed"
        name = self.word().replace("word", "tree")
        self.main.git("worktree", "add", "-q", "-b", name, self.work / name)
        self.here = self.tree = Folder(self.work / name)
        return "added"

    def move(self):
        self.here = self.rng.choice(self.places())
        return self.here.path.name

    def other_home(self):
        os.environ["HOME"] = next(home for home in self.homes if home != os.environ["HOME"])
        return os.path.basename(os.environ["HOME"])

    def check(self):
        tips = self.main.git("for-each-ref", "--format=%(objectname)", "refs/heads").split()
        within_reach = words_in(self.main.git("grep", "-h", "word", *tips, "--", ".ankita", code=None))
        for home in self.homes:
            for place in self.places():
                with self.as_user(home):
                    project = place.project
                    shown = [*project.log(all=True), *project.todos(all=True)]
                    checkout = checkout_of(place)
                    memory = checkout.load()
                    lost = {word for entry in restore.lost(checkout, memory) for word in words_in(entry.text)}
                assert not self.undone & words_in(" ".join(entry.text for entry in shown)), "an undone entry shows"
                assert not lost & (self.undone | self.removed), f"{lost} are listed as lost, but were taken back"
                within_reach |= lost | {entry.text for entry in memory.scan.entries}
        beyond = set(self.manual.values()) - within_reach
        assert not beyond, f"{beyond} cannot be restored"

    def step(self):
        (habit,) = self.rng.choices(list(HABITS), list(HABITS.values()))
        self.story.append(habit)
        if result := getattr(self, habit)():
            self.story.append(f"  = {result}")
            self.done[habit] += 1
            # Each look makes the other home take copies, which would hide faults if it came after every step.
            if self.rng.random() < 0.3:
                self.story.append("  (check)")
                self.check()


def live(work, steps, seed):
    person = Person(work, seed)
    try:
        for _ in range(steps):
            with closing_databases():
                person.step()
        person.check()
    except (AssertionError, GitprojError) as error:
        error.add_note("\n".join([f"seed {seed}:", *person.story]))
        raise
    return person


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=1)
    parser.add_argument("seeds", type=int, nargs="?", default=1)
    arguments = parser.parse_args()
    total = Counter()
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
        with scratch_machine() as folder:
            total += live(folder, arguments.steps, seed).done
    print(f"every promise held in {total.total()} actions: {dict(total)}")

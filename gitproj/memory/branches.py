"""Which branch something was recorded on. git lets people rename a branch, and reuse the name of a deleted one."""

from contextlib import suppress

from gitproj import clock
from gitproj.errors import GitError
from gitproj.git.reflog import Past, past_of
from gitproj.git.repo import Repo
from gitproj.git.run import Git
from gitproj.store.entry import Entry

# A team merges into these, so one of these names always means the same branch.
SHARED_NAMES = ("main", "master", "trunk", "develop")


class Branch:
    """A branch that exists now. Its name is empty for a detached HEAD, and outside git."""

    def __init__(self, git: Git, repo: Repo | None, name: str) -> None:
        self.name = name
        self._past = Past()
        if repo and name:
            with suppress(GitError):
                self._past = past_of(git, repo, name)
        self.names = tuple(dict.fromkeys([name, *self._past.earlier_names]))
        self.began_at = self._past.began_at

    def has(self, entry: Entry) -> bool:
        """Whether the entry was recorded on this branch. One that was typed by hand or imported names none."""
        if not (entry.branch or entry.commit):
            return True
        return self.owns(entry.branch, entry.commit, entry.at)

    def is_newer_than(self, at: str) -> bool:
        created = self._past.created
        return created is not None and clock.from_seconds(created + 1) > at

    def owns(self, name: str, commit: str, at: str) -> bool:
        """Whether what was recorded in this clone on the branch `name`, with HEAD at `commit`, is this branch's."""
        if name not in self.names:
            return False
        if name in SHARED_NAMES or commit == "":
            return True
        # The reflog counts in seconds, so within the second of its creation the commit has to tell.
        created = self._past.created
        if created is None or at >= clock.from_seconds(created + 1):
            return True
        return at >= clock.from_seconds(created) and commit in self._past.text

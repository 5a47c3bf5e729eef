"""Which branch something was recorded on. git lets people rename a branch, and reuse the name of a deleted one."""

from contextlib import suppress

from gitproj import clock
from gitproj.errors import GitError
from gitproj.git.reflog import Past, past_of
from gitproj.git.repo import Repo
from gitproj.git.run import Git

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

"""Which branch something was recorded on. git lets people rename a branch, and reuse the name of a deleted one."""

from contextlib import suppress
from functools import cached_property

from gitproj import clock
from gitproj.errors import GitError
from gitproj.git import objects
from gitproj.git.reflog import Past, Span, past_of
from gitproj.git.repo import TRUNK_NAMES, Repo
from gitproj.git.run import Git
from gitproj.store import folder
from gitproj.store.entry import Entry

# A team merges into these, so a local branch of such a name continues any that had the name before.
SHARED_NAMES = TRUNK_NAMES


class Branch:
    """A branch that exists now. Its name is empty for a detached HEAD, and outside git."""

    def __init__(self, git: Git, repo: Repo | None, name: str) -> None:
        self.name = name
        self._git = git
        self._past = Past([Span(name)])
        if repo and name:
            with suppress(GitError):
                self._past = past_of(git, repo, name)
        self.names = tuple(dict.fromkeys(span.name for span in self._past.spans))
        self.is_unused = self._past.is_unused

    def has(self, entry: Entry) -> bool:
        """Whether the entry was recorded on this branch. One that was typed by hand or imported names none."""
        if not (entry.branch or entry.commit) or self.owns(entry.branch, entry.commit, entry.at):
            return True
        return entry.branch in self.names and f"{folder.NAME}/{entry.file}" in self._came_with_it

    @cached_property
    def _came_with_it(self) -> set[str]:
        """The files that the remote's branch had when this one was checked out from it."""
        with suppress(GitError):
            if commit := self._past.fetched_at:
                return objects.names_at(self._git, commit, folder.NAME)
        return set()

    def is_newer_than(self, at: str) -> bool:
        created = self._past.spans[-1].start
        return created is not None and clock.from_seconds(created.latest) > at

    def owns(self, name: str, commit: str, at: str) -> bool:
        """Whether what was recorded in this clone on the branch `name`, with HEAD at `commit`, is this branch's."""
        return any(span.name == name and (not commit or _is_within(span, commit, at)) for span in self._past.spans)


def _is_within(span: Span, commit: str, at: str) -> bool:
    start = None if span.name in SHARED_NAMES else span.start
    if (start and at < clock.from_seconds(start.earliest)) or (span.end and at >= clock.from_seconds(span.end.latest)):
        return False
    near_start = start and at < clock.from_seconds(start.latest)
    near_end = span.end and at >= clock.from_seconds(span.end.earliest)
    # The reflog has only whole seconds. Within the second of the span's start or end, the commit has to tell.
    if near_start or near_end:
        return commit in span.log
    return True

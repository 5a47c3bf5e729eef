"""The part of git's index that lies under one folder. Paths are relative to that folder."""

import os
import time
from collections.abc import Iterable, Mapping

from gitproj.errors import GitError
from gitproj.git.repo import Repo
from gitproj.git.run import Git
from gitproj.store.stamps import stamp_at

LOCK_SECONDS = 10.0
# Entry files read the same with either line ending, so git need not guard theirs.
_ANY_LINE_ENDING = ("-c", "core.safecrlf=false")


def _listing(rows: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{row}\0" for row in rows))


class Index:
    def __init__(self, git: Git, repo: Repo, folder: str) -> None:
        """`folder` is relative to where `git` runs."""
        self._git = git
        self._repo = repo
        self._folder = folder + "/"
        self.prefix = repo.prefix(git.folder) + self._folder

    def _names(self, *arguments: str, under: str = "") -> set[str]:
        paths = self._git.fields(*arguments, "-z", "--", self._folder + under)
        return {path.removeprefix(self._folder) for path in paths}

    def _paths(self, names: Iterable[str]) -> list[str]:
        return [self._folder + name for name in names]

    def tracked(self, under: str = "") -> set[str]:
        return self._names("ls-files", under=under)

    def modified(self) -> set[str]:
        """Tracked files that were edited or deleted in the work tree."""
        return self._names("ls-files", "--modified")

    def untracked(self) -> set[str]:
        return self._names("ls-files", "--others")

    def stamp(self) -> int:
        """Changes whenever the index does."""
        return stamp_at(self._git.index_file or os.path.join(self._repo.git_dir, "index"))

    def differing_from(self, commit: str, how: str = "ADMTU") -> set[str]:
        """What is staged otherwise than in `commit`, by git's letters for `how`. Before any commit, everything is."""
        if not commit:
            return self.tracked()
        options = ("--cached", "--name-only", "--no-renames", "--relative", f"--diff-filter={how}")
        return self._names("diff-index", *options, commit)

    def blobs(self) -> dict[str, str]:
        """Without the files that are in conflict."""
        found = {}
        for row in self._git.fields("ls-files", "--stage", "-z", "--", self._folder):
            about, path = row.split("\t", 1)
            _mode, blob, merge_stage = about.split()
            if merge_stage == "0":
                found[path.removeprefix(self._folder)] = blob
        return found

    def check_out_deleted(self) -> None:
        self.check_out(self._names("ls-files", "--deleted"))

    def check_out(self, names: Iterable[str]) -> None:
        """Write these files as they are staged."""
        self._change(["checkout-index", "--force", "--index", "-z", "--stdin"], self._paths(names))

    def stage(self, names: Iterable[str]) -> None:
        """Take these files as they are in the work tree: added, changed or gone."""
        names = list(names)
        self._change([*_ANY_LINE_ENDING, "update-index", "--add", "--remove", "-z", "--stdin"], self._paths(names))
        if names and self._git.text("config", "--type=bool-or-str", "core.safecrlf", allow=(1,)) == "true":
            # The user's next `git add` reads new files again, and would stop at line endings that are not git's own.
            # git passes over a file that it takes to be up to date, so each is made to look older.
            staged = self.tracked().intersection(names)
            for path in self._paths(staged):
                os.utime(os.path.join(self._git.folder, path), (0, 0))
            self.check_out(staged)

    def put(self, blobs: Mapping[str, str | None]) -> None:
        """Set these files' blobs without looking at the work tree. None takes a file out."""
        rows = [f"100644 {blob}\t{self.prefix}{name}" for name, blob in blobs.items() if blob]
        gone = [name for name, blob in blobs.items() if not blob]
        self._change(["update-index", "--add", "-z", "--index-info"], rows)
        self._change(["update-index", "--force-remove", "-z", "--stdin"], self._paths(gone))

    def _change(self, arguments: list[str], rows: list[str]) -> None:
        """Waits while another git, such as an editor's, holds the index."""
        give_up = time.monotonic() + LOCK_SECONDS
        while rows:
            try:
                self._git(*arguments, stdin=_listing(rows))
                return
            except GitError as error:
                if ".lock': File exists" not in str(error) or time.monotonic() > give_up:
                    raise
                time.sleep(0.05)

    def commit(self, message: str, leave_out: Iterable[str]) -> None:
        """Commit this folder alone, with the user's hooks and signing. What else is staged stays staged."""
        paths = [self._folder, *(f":(exclude,literal){path}" for path in self._paths(leave_out))]
        options = ("--quiet", "--only", f"--message={message}", "--pathspec-from-file=-", "--pathspec-file-nul")
        self._git(*_ANY_LINE_ENDING, "commit", *options, stdin=_listing(paths), interactive=True)

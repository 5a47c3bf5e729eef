"""The part of git's index that lies under one folder. Paths are relative to that folder."""

import os
import time
from collections.abc import Iterable, Mapping

from gitproj.errors import GitError
from gitproj.git.repo import Repo
from gitproj.git.run import Git
from gitproj.store.files import stat_stamp

LOCK_SECONDS = 10.0


class Index:
    def __init__(self, git: Git, repo: Repo, folder: str) -> None:
        """`folder` is relative to where `git` runs."""
        self._git, self._repo, self._folder = git, repo, folder + "/"
        self.prefix = repo.prefix(git.folder) + self._folder

    def _names(self, *arguments: str, under: str = "") -> set[str]:
        return {path[len(self._folder) :] for path in self._git.fields(*arguments, "-z", "--", self._folder + under)}

    def tracked(self, under: str = "") -> set[str]:
        return self._names("ls-files", under=under)

    def modified(self) -> set[str]:
        """Tracked files that were edited or deleted in the work tree."""
        return self._names("ls-files", "--modified")

    def untracked(self) -> set[str]:
        return self._names("ls-files", "--others")

    def stamp(self) -> str:
        """Changes whenever the index does."""
        return stat_stamp(self._git.index_file or os.path.join(self._repo.git_dir, "index"))

    def differing_from(self, commit: str, how: str = "ADMTU") -> set[str]:
        """What is staged otherwise than in `commit`, by git's letters for `how`. Before any commit, everything is."""
        if not commit:
            return self.tracked()
        options = ("--cached", "--name-only", "--no-renames", "--relative", f"--diff-filter={how}")
        return self._names("diff-index", *options, commit)

    def blobs(self) -> dict[str, str]:
        rows = (field.split("\t", 1) for field in self._git.fields("ls-files", "--stage", "-z", "--", self._folder))
        return {path[len(self._folder) :]: about.split()[1] for about, path in rows if about.endswith(" 0")}

    def check_out_deleted(self) -> None:
        paths = "".join(f"{self._folder}{name}\0" for name in self._names("ls-files", "--deleted"))
        self._git("checkout-index", "-z", "--stdin", stdin=os.fsencode(paths))

    def stage(self, names: Iterable[str]) -> None:
        """Take these files as they are in the work tree: added, changed or gone."""
        self._update(["--add", "--remove", "-z", "--stdin"], [self._folder + name for name in names])

    def put(self, blobs: Mapping[str, str | None]) -> None:
        """Set these files' blobs without looking at the work tree. None takes a file out."""
        gone = [self._folder + name for name, blob in blobs.items() if not blob]
        rows = [f"100644 {blob}\t{self.prefix}{name}" for name, blob in blobs.items() if blob]
        self._update(["--add", "-z", "--index-info"], rows)
        self._update(["--force-remove", "-z", "--stdin"], gone)

    def _update(self, options: list[str], rows: list[str]) -> None:
        give_up = time.monotonic() + LOCK_SECONDS
        while rows:
            try:
                self._git("update-index", *options, stdin=os.fsencode("\0".join(rows) + "\0"))
                return
            except GitError as error:
                if ".lock': File exists" not in str(error) or time.monotonic() > give_up:
                    raise
                time.sleep(0.05)

    def commit(self, message: str, leave_out: Iterable[str]) -> None:
        """Commit this folder alone, with the user's hooks and signing. What else is staged stays staged."""
        excluded = [f":(exclude,literal){self._folder}{name}" for name in leave_out]
        self._git("commit", "--quiet", "--only", "-m", message, "--", self._folder, *excluded, interactive=True)

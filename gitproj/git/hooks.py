"""Making git call gitproj at a commit and a push, beside the user's own hooks.

There are three ways in, and all lead to one script, `gitproj/hooks/run` in git's directory, which lets only one go on:
a file in `.git/hooks`, which any git runs; a hook in the repository's config, which git reads from 2.54 on and no
other tool overwrites; and a line that the user adds where another tool owns the hooks.
"""

import os
import shlex
import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from gitproj.errors import GitError
from gitproj.git.hooks_chain import Chain, content, is_lefthooks
from gitproj.git.hooks_tools import Lefthook, ShellHook, Snippet
from gitproj.git.repo import Repo
from gitproj.git.run import Git, version
from gitproj.installation import own_command, read_template
from gitproj.store.files import write_atomic

EVENTS = ("pre-commit", "pre-push")
CONFIG_HOOKS_SINCE = (2, 54)
_MAX_INSTALLATIONS = 4
_ATTEMPT = "attempt "


class Scripts:
    """gitproj's own scripts, in git's directory."""

    def __init__(self, repo: Repo) -> None:
        self.folder = Path(repo.common_dir, "gitproj", "hooks")

    def _installations(self) -> list[str]:
        lines = os.fsdecode(content(self.folder / "run")).splitlines()
        return [line.removeprefix(_ATTEMPT) for line in lines if line.startswith(_ATTEMPT)]

    def write(self) -> None:
        commands = list(dict.fromkeys([shlex.join(own_command()), *self._installations()]))
        attempts = "\n".join(_ATTEMPT + command for command in commands[:_MAX_INSTALLATIONS])
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in ("run", *EVENTS):
            script = read_template(f"git/{name}").replace("@ATTEMPTS@", attempts)
            write_atomic(str(self.folder / name), os.fsencode(script))

    def exist(self) -> bool:
        return all((self.folder / name).is_file() for name in ("run", *EVENTS))

    def find_gitproj(self) -> bool:
        """Whether an installation that they name is still there."""
        with suppress(ValueError):
            return any(os.path.exists(shlex.split(command)[0]) for command in self._installations())
        return False

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)


class Hook:
    """The ways in for one event. `git` runs at the top of the work tree."""

    def __init__(self, git: Git, repo: Repo, event: str) -> None:
        self.git = git
        self.event = event
        self.name = f"gitproj-{event}"
        self.chain = Chain(repo.common_dir, event)
        folder = Path(os.path.normpath(Path(repo.top, git.text("rev-parse", "--git-path", "hooks"))))
        self.git_runs_chain = self.chain.is_possible() and folder.resolve() == self.chain.hooks
        self.shell = ShellHook(folder.resolve() / event)
        self.lefthook = Lefthook(repo.top, folder / event)

    def add(self) -> None:
        if self.chain.is_possible():
            self.chain.add()
        if self.has_old_line():
            self.shell.replace_old_command()
        # git appends the hook's arguments.
        run = '"$(git rev-parse --git-common-dir)/gitproj/hooks/run"'
        command = f'run={run}; [ ! -f "$run" ] || sh "$run" {self.event} config'
        self.git("config", "--local", "--replace-all", f"hook.{self.name}.command", command)
        self.git("config", "--local", "--replace-all", f"hook.{self.name}.event", self.event)

    def remove(self) -> None:
        self.git("config", "--local", "--remove-section", f"hook.{self.name}", allow=(128,))
        if not self.chain.is_possible():
            return
        was_in_place = self.chain.is_in_place()
        self.chain.remove()
        uses_lfs = self.chain.hooks.with_name("lfs").is_dir()
        if self.event == "pre-push" and was_in_place and uses_lfs and not self.shell.hook.exists():
            # gitproj's file ran `git lfs pre-push` in place of the hook that it kept git-lfs from installing.
            with suppress(GitError):
                self.git("lfs", "update")

    @cached_property
    def _git_reads_config(self) -> bool:
        return version(self.git) >= CONFIG_HOOKS_SINCE

    def runs_by_config(self) -> bool:
        """With the git on PATH."""
        return self._git_reads_config and self.name in self.git.text("hook", "list", self.event, allow=(1,)).split("\n")

    def runs_by_file(self) -> bool:
        """With any git."""
        if self.git_runs_chain and self.chain.is_in_place():
            return True
        return self.lefthook.runs_gitproj() or self.shell.runs_gitproj()

    def has_old_line(self) -> bool:
        """Whether a file of the user's own, outside `.git/hooks`, has the line that version 0.1.0 asked for."""
        is_elsewhere = not self.git_runs_chain or self.shell.hook.is_symlink()
        return is_elsewhere and self.shell.has_old_command()

    def is_outdated(self) -> bool:
        if self.has_old_line() or self.chain.has_old_command():
            return True
        return "gitproj git-hook" in self.git.text("config", f"hook.{self.name}.command", allow=(1,))

    def snippet(self) -> Snippet | None:
        """What the user still has to add for every git to call gitproj, and to go on doing so."""
        if self.lefthook.configs and (self.git_runs_chain or is_lefthooks(self.shell.hook)):
            return None if self.lefthook.mentions_gitproj() else self.lefthook.snippet()
        if self.git_runs_chain or self.shell.reaches_gitproj():
            return None
        return self.shell.snippet()

    def files_that_call(self) -> list[Path]:
        """The user's own files that call gitproj."""
        files = [self.shell.file] if self.shell.mentions_gitproj() else []
        if self.lefthook.mentions_gitproj():
            files.append(self.lefthook.snippet().file)
        return files


def hooks_of(repo: Repo) -> list[Hook]:
    git = Git(repo.top)
    return [Hook(git, repo, event) for event in EVENTS]


def committed_since(git: Git, tip: str, *, but_for_one: bool) -> bool:
    """Whether `git commit` was used here since HEAD was last at `tip`. `but_for_one` excuses a commit made at `tip`.

    The reflog tells such commits from those of a pull, a rebase or a cherry-pick, which run no pre-commit hook.
    """
    listing = git.text("log", "-g", "-n200", "--no-show-signature", "--format=%H %gs", "HEAD", "--", allow=(128,))
    moves = []
    for line in listing.split("\n"):
        commit, _, action = line.partition(" ")
        if commit == tip:
            break
        moves.append(action)
    else:
        if tip:  # the reflog does not reach back that far
            return False
    if but_for_one:
        moves = moves[:-1]
    return any(action.startswith(("commit:", "commit (amend):", "commit (initial):")) for action in moves)

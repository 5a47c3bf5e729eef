"""The projects that this user tracks, and the saved active one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from gitproj import text
from gitproj.errors import BadFile, NoProject
from gitproj.light_typing import Any, NamedTuple
from gitproj.state.homes import config_path
from gitproj.state.ledger import Ledger, ledger_path
from gitproj.store.files import make_private_folder, read_json_object, write_json
from gitproj.store.folder import NAME, tokens_at
from gitproj.store.lock import COMMAND_WAIT, locked

FORMAT = 1


class Registered(NamedTuple):
    id: str
    name: str
    root: str
    token: str
    archived: bool = False
    share: bool = False
    # The repository's common git folder and the root's place in the work tree: how linked worktrees are matched.
    git_dir: str = ""
    prefix: str = ""
    # The commit at which tracking began. Nothing that was written here is in an older one.
    anchor: str = ""
    # False after `share on --no-log`.
    share_log: bool = True
    # It was archived only because another checkout took its path, so it comes back if it turns up elsewhere.
    displaced: bool = False

    def is_at_root(self) -> bool:
        """False once the root has moved, or has lost its `.ankita/`."""
        if self.token in tokens_at(self.root):
            return True
        # `git stash --all` and `pop` bring back every file, but not the empty folder that is the token.
        return os.path.exists(os.path.join(self.root, NAME, ".gitignore")) and self.is_in_ledger()

    def is_in_ledger(self) -> bool:
        """Whether the clone at `git_dir` is the one that was tracked, and not another that took its path."""
        return bool(self.git_dir) and self.token in Ledger(ledger_path(self.git_dir)).tokens()


def path() -> str:
    return config_path("registry.json")


class Registry:
    def __init__(self) -> None:
        self._saved = read_json_object(path())
        if self._saved.get("format") not in (None, FORMAT, str(FORMAT)):
            raise BadFile(
                f"{path()} has format {self._saved['format']}; this gitproj reads {FORMAT}", "upgrade gitproj"
            )
        self.active = str(self._saved.get("active") or "")
        rows = self._saved.get("projects", [])
        if not isinstance(rows, list):
            raise BadFile(f"{path()}: `projects` must be a list", "fix the file, or move it away")
        # The ids of untracked projects, by token.
        retired = self._saved.get("retired")
        self.retired: dict[str, str] = {
            token: old for token, old in (retired if isinstance(retired, dict) else {}).items() if str(old).isalnum()
        }
        self.projects = [_project(row, number) for number, row in enumerate(rows, 1)]

    def by_id(self, project_id: str) -> Registered | None:
        return next((project for project in self.projects if project.id == project_id), None)

    def by_name(self, name: str) -> Registered | None:
        wanted = text.key(name)
        return next((project for project in self.projects if text.key(project.name) == wanted), None)

    def named(self, name: str) -> Registered:
        if found := self.by_name(name) or self.by_id(name):
            return found
        raise NoProject(f"no project is called {name!r}", "`gitproj list --all` shows their names")

    def put(self, project: Registered) -> None:
        if self.by_id(project.id):
            self.projects = [project if other.id == project.id else other for other in self.projects]
        else:
            self.projects.append(project)

    def save(self) -> None:
        before = {row["id"]: row for row in self._saved.get("projects", [])}
        rows = [before.get(project.id, {}) | project._asdict() for project in self.projects]
        own = {"format": FORMAT, "active": self.active or None, "projects": rows, "retired": self.retired}
        write_json(path(), self._saved | own)


def _project(row: Any, number: int) -> Registered:
    try:
        project = Registered(
            id=row["id"],
            name=row["name"],
            root=row["root"],
            token=row["token"],
            archived=bool(row.get("archived")),
            share=bool(row.get("share")),
            git_dir=row.get("git_dir") or "",
            prefix=row.get("prefix") or "",
            anchor=row.get("anchor") or "",
            share_log=row.get("share_log") is not False,
            displaced=bool(row.get("displaced")),
        )
        # The id and the token become names of folders.
        if (project.id + project.token).isalnum() and project.name.strip() and os.path.isabs(project.root):
            return project
    except AttributeError, KeyError, TypeError:
        pass
    raise BadFile(f"{path()}: project {number} needs an id, a name, an absolute root and a token", "fix the file")


@contextmanager
def editing(wait: float = COMMAND_WAIT) -> Iterator[Registry]:
    """The registry, locked, and saved when the block ends without an error."""
    make_private_folder(config_path())
    with locked(path() + ".lock", wait):
        registry = Registry()
        yield registry
        registry.save()

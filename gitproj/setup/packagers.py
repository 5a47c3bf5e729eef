"""Packagers that skip `.ankita/.gitignore`, and so would ship private entries: hatchling and Docker."""

import posixpath
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import tomlkit

from gitproj.errors import BadFile
from gitproj.git.repo import find_repo
from gitproj.store.files import write_atomic
from gitproj.store.folder import ALL_FOLDERS, NAME

_BOM = "\ufeff"
_DOCKERFILES = ("Dockerfile", "Dockerfile.*", "*.Dockerfile", "*.dockerfile", "Containerfile", "Containerfile.*")
_COMPOSE_FILES = ("compose*.y*ml", "docker-compose*.y*ml")
# A Dockerfile this far down, such as apps/web/Dockerfile, is often built with the project's root as its context.
_DOCKERFILE_DEPTH = 2
_OTHERS_CODE = {"node_modules", "vendor", "venv", "third_party"}


class Exposure(NamedTuple):
    """`repair()` adds the line to `file`. It raises BadFile or OSError if it cannot, and then changes nothing."""

    what: str
    file: Path
    repair: Callable[[], None]


def exposures(root: str | Path) -> list[Exposure]:
    """Of the packagers at the project's root, and in the folders above it that are in the same repository."""
    root = Path(root)
    repo = find_repo(str(root))
    top = Path(repo.top) if repo else root
    found: list[Exposure] = []
    for folder in (root, *root.parents):
        if folder.is_relative_to(top):
            store = PurePosixPath(root.relative_to(folder).as_posix(), NAME)
            found += _hatchling(folder, store, top)
            found += _docker(folder, store, top)
    return found


def _read(file: Path) -> str:
    """Empty if it is missing. Line ends, and bytes that are not UTF-8, are kept."""
    return file.read_bytes().decode(errors="surrogateescape") if file.is_file() else ""


def _edit(file: Path, top: Path, change: Callable[[str], str]) -> None:
    """`change` sees the text with no byte order mark, and with LF if every line ends in CRLF."""
    target = file.resolve()
    if not target.is_relative_to(top) or ".git" in target.relative_to(top).parts:
        raise BadFile(f"{file} links to a file outside the project", f"exclude {NAME} there yourself")
    old = _read(target)
    line_end = "\r\n" if old.count("\r\n") == old.count("\n") > 0 else "\n"
    new = change(old.removeprefix(_BOM).replace(line_end, "\n")).replace("\n", line_end)
    if old.startswith(_BOM):
        new = _BOM + new
    write_atomic(str(target), new.encode(errors="surrogateescape"))


def _ended(text: str) -> str:
    return text + "\n" if text and not text.endswith("\n") else text


def _samples(store: PurePosixPath) -> list[PurePosixPath]:
    return [store / folder / "entry.yaml" for folder in ALL_FOLDERS]


def _matches(path: PurePosixPath, patterns: Iterable[str], *, anchored: bool = False) -> bool:
    """By the rules of an ignore file: the last match decides, and `!` turns it round.

    As in git, a pattern with no inner slash matches at any depth. Docker's are all `anchored` at the top.
    """
    matched = False
    for line in map(str.strip, patterns):
        pattern = line.removeprefix("!").rstrip("/")
        if not pattern or line.startswith("#"):
            continue
        if not anchored and "/" not in pattern:
            pattern = "**/" + pattern
        pattern = posixpath.normpath(pattern.lstrip("/"))
        if path.full_match(pattern) or path.full_match(pattern + "/**"):
            matched = not line.startswith("!")
    return matched


# Docker


def _docker(folder: Path, store: PurePosixPath, top: Path) -> Iterator[Exposure]:
    is_root = store == PurePosixPath(NAME)
    line = NAME if is_root else f"**/{NAME}"
    for file in _docker_ignore_files(folder, _DOCKERFILE_DEPTH if is_root else 0):
        patterns = _read(file).removeprefix(_BOM).splitlines()
        if not all(_matches(sample, patterns, anchored=True) for sample in _samples(store)):
            what = f"Docker would copy {NAME}/, with its private entries, into an image"
            yield Exposure(what, file, partial(_edit, file, top, lambda text: f"{_ended(text)}{line}\n"))


def _docker_ignore_files(context: Path, depth: int) -> list[Path]:
    """Those that a build from `context` may read. A Dockerfile's own, or Podman's, stands in for `.dockerignore`."""
    files = []
    general = context / ".dockerignore"
    podmans = context / ".containerignore"
    needs_general = general.is_file() or any("build:" in _read(file) for file in _found(context, _COMPOSE_FILES, 0))
    for dockerfile in _found(context, _DOCKERFILES, depth):
        if dockerfile.suffix == ".dockerignore":
            continue
        own = dockerfile.with_name(dockerfile.name + ".dockerignore")
        if own.is_file():
            files.append(own)
        elif not (dockerfile.name.startswith("Containerfile") and podmans.is_file()):
            needs_general = True
    if podmans.is_file():
        files.append(podmans)
    if needs_general:
        files.append(general)
    return sorted(set(files))


def _found(folder: Path, names: tuple[str, ...], depth: int) -> Iterator[Path]:
    for here, folders, files in folder.walk():
        yield from (here / file for file in files if any(PurePosixPath(file).match(name) for name in names))
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _OTHERS_CODE]
        if len(here.relative_to(folder).parts) == depth:
            folders.clear()


# hatchling


def _toml(file: Path) -> dict[str, Any]:
    """Empty if it does not parse, since hatchling then builds nothing."""
    with suppress(ValueError):
        return tomllib.loads(_read(file).removeprefix(_BOM))
    return {}


def _table(document: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    for key in keys:
        inner = document.get(key)
        document = inner if isinstance(inner, dict) else {}
    return document


def _strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _hatchling(folder: Path, store: PurePosixPath, top: Path) -> Iterator[Exposure]:
    file = folder / "pyproject.toml"
    if not str(_table(_toml(file), ["build-system"]).get("build-backend")).startswith("hatchling"):
        return
    keys = ["tool", "hatch", "build"]
    if "build" in _toml(folder / "hatch.toml"):
        file = folder / "hatch.toml"
        keys = ["build"]
    document = _toml(file)
    general = _table(document, keys)
    to_change = []
    for target in ("sdist", "wheel"):
        own_keys = [*keys, "targets", target]
        own = _table(document, own_keys)
        if any(_is_packed(sample, target, general | own, folder) for sample in _samples(store)):
            # A target's list replaces the general one, so a new one would bring back what that excludes.
            to_change.append(keys if "exclude" in general and "exclude" not in own else own_keys)
    if to_change:
        what = f"hatchling would pack {NAME}/, with its private entries, into a release"
        yield Exposure(what, file, partial(_edit, file, top, partial(_excluding, file, to_change)))


def _is_packed(path: PurePosixPath, target: str, settings: dict[str, Any], folder: Path) -> bool:
    excluded = _strings(settings.get("exclude"))
    if not settings.get("ignore-vcs"):
        excluded = _read(folder / ".gitignore").splitlines() + excluded
    if _matches(path, excluded):
        return False
    if only := _strings(settings.get("only-include")) or _strings(settings.get("packages")):
        return any(path.is_relative_to(name.strip("/")) for name in only)
    if included := _strings(settings.get("include")):
        return _matches(path, included)
    # By default a wheel takes only the package's own folder.
    return target == "sdist" or any((folder / parent / "__init__.py").is_file() for parent in path.parents[:-1])


def _excluding(file: Path, tables: list[list[str]], text: str) -> str:
    """The text with the store in each table's `exclude`. Each edit is read back: tomlkit can misplace a dotted key."""
    for keys in tables:
        refusal = BadFile(f"{file} cannot be edited safely", f'add "{NAME}" to `exclude` in [{".".join(keys)}]')
        try:
            expected = tomllib.loads(text)
            _add_exclusion(expected, keys)
            text = next(edit for edit in _edits(text, keys) if _parses_as(edit, expected))
        except AttributeError, TypeError, ValueError, StopIteration:  # as when a setting has the wrong type
            raise refusal from None
    return text


def _add_exclusion(document: Any, keys: list[str]) -> None:
    for key in keys:
        document = document.setdefault(key, {})
    if "exclude" not in document:
        document["exclude"] = [NAME]
    elif document["exclude"][-1:] != [NAME]:
        document["exclude"].append(NAME)


def _edits(text: str, keys: list[str]) -> Iterator[str]:
    """A new table at the end, which disturbs least; else an edit in place."""
    yield f'{_ended(text)}\n[{".".join(keys)}]\nexclude = ["{NAME}"]\n'
    document = tomlkit.parse(text)
    _add_exclusion(document, keys)
    yield tomlkit.dumps(document)


def _parses_as(text: str, expected: dict[str, Any]) -> bool:
    with suppress(ValueError):
        return tomllib.loads(text) == expected
    return False

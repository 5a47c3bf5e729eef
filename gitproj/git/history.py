"""Reading files out of commits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gitproj.git.run import Git

UNPUSHED = ("HEAD", "--not", "--remotes")
_BATCH_BYTES = 16_000_000


class Version(NamedTuple):
    """One content of one file, and a commit that brought it in or took it out."""

    commit: str
    name: str
    blob: str


def parse_raw_log(fields: Sequence[str], prefix: str, *, deleted: bool) -> list[Version]:
    """Read `git log --raw -z --format=%H`, whose rows are `:MODES BLOBS STATUS` and then the path."""
    found, commit, rest = [], "", iter(fields)
    for field in rest:
        if not (row := field.strip()).startswith(":"):
            commit = row or commit
            continue
        parts, path = row.split(), next(rest, "")
        if len(parts) >= 5 and path.startswith(prefix) and deleted == (not parts[-2].strip("0")):
            found.append(Version(commit, path[len(prefix) :], parts[-3 if deleted else -2]))
    return found


def after(commit: str) -> list[str]:
    """Put before other revisions, this spares git the walk through `commit`'s history."""
    return [f"^{commit}"] if len(commit) >= 12 and not commit.strip("0123456789abcdef") else []


def versions(git: Git, prefix: str, revisions: Sequence[str], *, deleted: bool = False) -> list[Version]:
    """What these commits added or changed under `prefix` (relative to the top), or else what they deleted."""
    fields = git.fields(
        "log", "--raw", "-z", "-c", "--root", "--format=%H", "--no-abbrev", "--no-renames", "--no-relative",
        "--no-follow", "--full-history", "--no-show-signature", "--no-color", "--ignore-missing",
        *revisions, "--", f":(top,literal){prefix}",
    )  # fmt: skip
    return parse_raw_log(fields, prefix, deleted=deleted)


def read_objects(git: Git, ids: Iterable[str], limit: int) -> Iterator[tuple[str, bytes | None]]:
    """Each object's bytes, or None if it is over `limit`. Missing objects are left out."""
    if not (wanted := "".join(f"{object_id}\n" for object_id in dict.fromkeys(ids))):
        return
    batch: list[str] = []
    total = 0
    for line in git.text("cat-file", "--batch-check", stdin=wanted.encode()).splitlines():
        object_id, *_, size = line.split()
        if not size.isdigit():
            continue
        if int(size) > limit:
            yield object_id, None
            continue
        batch.append(object_id)
        if (total := total + int(size)) > _BATCH_BYTES:
            yield from _read_batch(git, batch)
            batch, total = [], 0
    yield from _read_batch(git, batch)


def _read_batch(git: Git, ids: list[str]) -> Iterator[tuple[str, bytes]]:
    output = git("cat-file", "--batch", stdin="\n".join(ids).encode() + b"\n") if ids else b""
    position = 0
    for object_id in ids:
        start = output.index(b"\n", position) + 1
        end = start + int(output[position:start].split()[2])
        yield object_id, output[start:end]
        position = end + 1


def write_blob(git: Git, data: bytes) -> str:
    return git.text("hash-object", "-w", "--stdin", stdin=data)


def refs_containing(git: Git, commits: Iterable[str]) -> list[str]:
    options = [f"--contains={commit}" for commit in commits]
    return git.text("for-each-ref", "--format=%(refname:short)", *options).split() if options else []

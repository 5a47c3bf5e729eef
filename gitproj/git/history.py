"""Reading files out of commits."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from gitproj.git import objects
from gitproj.git.run import Git
from gitproj.light_typing import NamedTuple

UNPUSHED = ("HEAD", "--not", "--remotes")
_BATCH_BYTES = 16_000_000
# The `--no-` options and the encoding overrule settings of the user's that would change the output.
RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-color")
RAW_LOG = ("log", *RAW, "--root", "--encoding=UTF-8", "--no-follow", "--no-show-signature")
_LOG = (*RAW_LOG, "-c", "--format=%H", "--full-history", "--ignore-missing")


class Version(NamedTuple):
    """One content of one file, and a commit that brought it in."""

    commit: str
    name: str
    blob: str


class Step(NamedTuple):
    """What a commit, or the index, did to one file. A blob is empty where there is no file."""

    commit: str
    name: str
    old: str
    new: str


def _blob(object_id: str) -> str:
    return object_id if object_id.strip("0") else ""


def parse_raw(fields: Sequence[str], prefix: str) -> list[Step]:
    """Read `--raw -z --format=%H`, whose rows are `:MODES BLOBS STATUS` and then the path."""
    found = []
    commit = ""
    rest = iter(fields)
    for field in rest:
        row = field.strip()
        if not row.startswith(":"):
            commit = row or commit
            continue
        *_, old, new, _status = row.split()
        path = next(rest, "")
        if path.startswith(prefix):
            found.append(Step(commit, path.removeprefix(prefix), _blob(old), _blob(new)))
    return found


def after(commit: str) -> list[str]:
    """Put before other revisions, this spares git the walk through `commit`'s history."""
    return [f"^{commit}"] if len(commit) >= 12 and not commit.strip("0123456789abcdef") else []


def steps(git: Git, prefix: str, revisions: Sequence[str]) -> list[Step]:
    """What these commits did under `prefix`, which is relative to the top. Newest first."""
    return parse_raw(git.fields(*_LOG, *revisions, "--", f":(top,literal){prefix}"), prefix)


def staged_steps(git: Git, prefix: str, commit: str) -> list[Step]:
    """What the index does under `prefix`. `commit` is HEAD's, and empty before the first."""
    base = commit or git.text("hash-object", "-t", "tree", "--stdin")
    return parse_raw(git.fields("diff-index", "--cached", *RAW, base, "--", f":(top,literal){prefix}"), prefix)


def versions(git: Git, prefix: str, revisions: Sequence[str]) -> list[Version]:
    """What these commits added or changed under `prefix`."""
    return brought_by(steps(git, prefix, revisions))


def brought_by(found: Iterable[Step]) -> list[Version]:
    return [Version(step.commit, step.name, step.new) for step in found if step.new]


def tips_of(git: Git, revisions: Sequence[str]) -> list[str]:
    """The commits that these revisions name. One such as `--remotes` may name many, or none."""
    return git.text("rev-parse", *revisions).split() if revisions else []


def commit_ids(git: Git, revisions: Sequence[str]) -> set[str]:
    """The commits that these revisions reach. Raises GitError if one of them is gone."""
    return set(git.text("rev-list", *revisions).split())


def shared_blobs(git: Git, head: str, others: Sequence[str], paths: Sequence[str]) -> dict[str, set[str]]:
    """The blobs that these paths have at the tips of `others`, and where those part from the commit `head`."""
    tips = set(tips_of(git, others))
    if tips and head:
        own = git.text("rev-list", "--boundary", head, "--not", *others).split()
        boundary = {commit.removeprefix("-") for commit in own if commit.startswith("-")}
        tips |= boundary if own else {head}
    blobs = iter(objects.resolve(git, [f"{tip}:{path}" for path in paths for tip in tips], may_fetch=True))
    return {path: set(filter(None, islice(blobs, len(tips)))) for path in paths}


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
            batch = []
            total = 0
    yield from _read_batch(git, batch)


def _read_batch(git: Git, ids: list[str]) -> Iterator[tuple[str, bytes]]:
    output = git("cat-file", "--batch", stdin="\n".join(ids).encode() + b"\n") if ids else b""
    position = 0
    for object_id in ids:
        start = output.index(b"\n", position) + 1
        *_, size = output[position:start].split()
        end = start + int(size)
        yield object_id, output[start:end]
        position = end + 1


def write_blob(git: Git, data: bytes) -> str:
    return git.text("hash-object", "-w", "--stdin", stdin=data)


def refs_containing(git: Git, commits: Iterable[str], pattern: str = "refs/") -> list[str]:
    """The short names of the refs under `pattern` that reach one of the commits."""
    options = [f"--contains={commit}" for commit in commits]
    return git.text("for-each-ref", "--format=%(refname:short)", *options, pattern).split() if options else []

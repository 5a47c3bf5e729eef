"""Files and payloads made to do harm, under a cap on memory and processor time."""

import json
import os
import resource

import pytest

from tests.support import Folder, bytes_under


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (300_000_000, 300_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


BOMB = "text: x\na0: &a0 [x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
CONTENTS = {
    "aliases": (BOMB, "aliases"),
    "long aliases": (f"- &a {'x' * 400_000}\n" + "- *a\n" * 50_000, "aliases"),
    "entries": ("- a\n" * 150_000, "limit for one file"),
    "a loop": ("&a {text: x, self: *a}", "no anchor"),
    "nesting": ("[" * 900_000, "nested"),
    "nesting by aliases": (
        "text: x\na0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 300)),
        "nested",
    ),
    "an id": ("id: ../../x\ntext: x\n", "../"),
    "a path": ("outcome: done\npaths: [../../etc/passwd]\n", "../"),
    "a tag": ("!!python/object/apply:os.system [[touch ran]]", "must be text"),
}


@pytest.mark.parametrize("kind", [*CONTENTS, "100 MB", "symlink", "FIFO"])
def test_a_hostile_file_is_refused_and_the_rest_loads(work, repo, kind):
    repo.turn("s", "1", ["fine.py"])
    path, outside = repo.store / "log/bad.yaml", Folder(work).write("outside.yaml", "text: outside the store\n")
    if kind in CONTENTS:
        path.write_text(CONTENTS[kind][0])
    elif kind == "symlink":
        path.symlink_to(outside)
    elif kind == "FIFO":
        os.mkfifo(path)
    else:
        with path.open("wb") as file:
            file.truncate(100_000_000)
    cause = CONTENTS[kind][1] if kind in CONTENTS else {"100 MB": "limit", "symlink": "link", "FIFO": "regular"}[kind]
    done = repo.cli("log", preexec_fn=capped)
    assert len(done.stdout.splitlines()) == 1
    assert ("log/bad.yaml" in done.stderr) is True
    assert (cause in done.stderr) is True
    assert "fine.py" in repo.out("hook", "claude", stdin=json.dumps(repo.payload("SessionStart")), preexec_fn=capped)


@pytest.mark.parametrize(
    "name", [".ankita", ".ankita/notes", ".ankita/.gitignore", ".ankita/.lock", ".ankita/format.yaml"]
)
def test_nothing_is_read_or_written_through_a_link(work, name):
    outside, clone = Folder(work / "outside"), Folder(work / "clone").init()
    target = outside.write("a.yaml", "text: private\n")
    (clone.path / name).parent.mkdir(exist_ok=True)
    (clone.path / name).symlink_to(outside.path if name.endswith(("ankita", "notes")) else target)
    said = [clone.cli(*command.split(), code=None).stdout for command in ("track", "note add x", "note list")]
    assert ": private" not in str(said) and " private\n" not in said[2]
    assert os.listdir(outside.path) == ["a.yaml"]
    assert target.read_text() == "text: private\n"


@pytest.mark.parametrize("session", ["../../escape", "a\0b", "x" * 1_000_000, {"a": 1}, None], ids=range(5))
def test_a_hostile_session_id_is_refused(work, repo, session):
    for event in ("SessionStart", "UserPromptSubmit", "Stop"):
        assert repo.out("hook", "claude", stdin=json.dumps(repo.payload(event, session)), preexec_fn=capped) == ""
        repo.write(event)
    assert repo.entry_files() == {}
    assert list(work.rglob("*escape*")) == []
    assert b"session_id must" in bytes_under(work / "home")


def test_input_past_the_limit_is_refused(repo):
    assert "over 32,000,000 bytes" in repo.fails("turn", stdin=" " * 33_000_000, preexec_fn=capped)


def test_a_line_of_unclosed_quotes_takes_linear_time(repo):
    repo.write(".ankita/notes/a.yaml", "text: 'a" + '\\"' * 400_000 + "'\n# remark\n")
    assert len(repo.json("note", "list", preexec_fn=capped)) == 1

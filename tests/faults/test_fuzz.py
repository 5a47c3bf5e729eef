"""Every parser gives a result or a named error, whatever it is fed. FUZZ_EXAMPLES makes the run longer."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitproj import GitprojError
from gitproj.assistants import registry
from gitproj.errors import BadFile
from gitproj.git.history import parse_raw
from gitproj.git.remotes import read_push
from gitproj.git.run import Git
from gitproj.session.lifecycle import handle
from gitproj.session.transcript import read_transcript
from gitproj.state import failures
from gitproj.store import revise
from gitproj.store.parse import parse_file
from gitproj.store.render import entry_file
from gitproj.transfer import importers
from tests.support import FIXTURES

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)))
PIECES = [
    *"\n\r\t :-[]{},#&*!|>'\"%@`?\\\0\x85\ufeff",
    "---\n",
    "<<: ",
    "null",
    "- ",
    "9999-12-31T23:59-23",
    "0001-01-01T00:00+05",
]
PIECES += ["\\ud800", "&a ", "*a ", "!!binary ", "%YAML 1.3\n", "²", "source: ", "done: ", "kept: ", "hash: "]
ODD = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["\ud800", "\0", "/", *PIECES]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


@st.composite
def mangled(draw, paths):
    """A real sample with a few pieces cut out or put in."""
    path = draw(st.sampled_from(paths))
    data = path.read_bytes()
    for _ in range(draw(st.integers(1, 4))):
        at, piece = (
            draw(st.integers(0, len(data))),
            draw(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3)),
        )
        data = data[:at] + piece + data[at + draw(st.integers(0, 12)) :]
    return path, data


@st.composite
def reshaped(draw, value):
    """Real JSON with one value somewhere in it replaced."""
    if not (isinstance(value, dict | list) and value) or not draw(st.integers(0, 6)):
        return draw(ODD)
    key, copy = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))), value.copy()
    copy[key] = draw(reshaped(value[key]))
    return copy


def rows(path):
    return [json.loads(line) for line in (FIXTURES / path).read_text().splitlines()]


def check_entry_file(name, data):
    try:
        file = parse_file(name, data)
    except GitprojError:
        return
    for entry in file.entries:
        again = entry_file(entry)
        assert parse_file(again.name, again.data).entries == again.entries
        with suppress(BadFile):  # the refusal to change more than was asked
            revise.without(file, [entry.id])
        with suppress(BadFile):
            revise.with_entry(file, entry._replace(text="edited", source_kind=""))


@fuzz
@given(mangled(sorted(FIXTURES.glob("store-1/*/*.yaml"))))
def test_entry_files(sample):
    check_entry_file(f"{sample[0].parent.name}/a.yaml", sample[1])


@fuzz
@given(st.lists(st.sampled_from([*PIECES, "text: ", "a", "id: "]), max_size=12))
def test_entry_files_made_of_syntax(pieces):
    check_entry_file("notes/a.yaml", "".join(pieces).encode())


@pytest.mark.parametrize("found", [b"{text: a, source: {turn: t, kind: auto}, hash: other}"])
def test_what_fuzzing_found(found):
    assert parse_file("notes/a.yaml", found).entries
    check_entry_file("notes/a.yaml", found)


def check_import(name, data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "backlog/tasks" if name.startswith("task-") else "", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        try:
            batch = importers.read(folder if name.startswith("task-") else str(path), "/srv/shop")
        except GitprojError:
            return
    for entry in batch.entries:
        file = entry_file(entry._replace(at=entry.at or "2027-01-01T00:00:00.000000Z"))
        assert parse_file(file.name, file.data).entries == file.entries


@fuzz
@given(mangled(sorted(path for path in FIXTURES.glob("import/**/*") if path.is_file())))
def test_imports(sample):
    check_import(sample[0].name, sample[1])


@fuzz
@given(st.sampled_from(["projects.json", "export.json"]), st.data())
def test_imports_of_another_shape(name, data):
    check_import(name, json.dumps(data.draw(reshaped(json.loads((FIXTURES / "import" / name).read_text())))).encode())


@pytest.mark.parametrize("host", registry.names())
def test_payloads(repo, host):
    @fuzz
    @given(st.sampled_from(rows(f"hosts/{host}/payloads.jsonl")).flatmap(reshaped))
    def check(payload):
        if isinstance(payload, dict) and (event := registry.get(host).event(payload)):
            handle(event._replace(host=host, session="s", turn="", cwd=str(repo.path)))

    check()
    assert failures.recent(repo.project.id) == []


@pytest.mark.parametrize("host", sorted(path.parent.name for path in FIXTURES.glob("hosts/*/transcript.jsonl")))
def test_transcripts(work, host):
    @fuzz
    @given(st.sampled_from(rows(f"hosts/{host}/transcript.jsonl")).flatmap(reshaped), st.binary(max_size=20))
    def check(row, noise):
        size = (work / "t").write_bytes(noise + b"\n" + json.dumps(row).encode() + b"\n")
        assert read_transcript(host, str(work / "t"), 0)[1] == size

    check()


@fuzz
@given(st.lists(st.text("0a1 \n.AM/", max_size=20) | st.sampled_from([":100644 100644 0a 1b M", ".a/x"])))
def test_gits_raw_log(fields):
    assert all(f".a/{step.name}" in fields for step in parse_raw(fields, ".a/"))


def test_what_git_gives_the_push_hook(repo):
    @settings(max_examples=30)
    @given(st.lists(st.text("-0a1 \n./", max_size=20) | st.sampled_from(["r 1a r 00\n", "r --all r 1a\n"])))
    def check(lines):
        push = read_push(Git(str(repo.path)), "origin", "url", "".join(lines))
        assert all(commit.isalnum() for commit in push.sent + push.there)

    check()

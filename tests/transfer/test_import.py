import json
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitproj import Source
from gitproj.memory.detect import detect
from gitproj.transfer import export, importers
from tests.support import FIXTURES, TOKEN, Folder, bytes_under, texts

SAMPLES = FIXTURES / "import"
EVERY_SAMPLE = [["projects.json", "--name", "shop"], ["beads"], ["backlog"], ["TODO.md"], ["memory"], ["export.json"]]
EVERY_SAMPLE += [["adr"], ["rules.md"]]


def todos(repo):
    return [(todo.text, todo.done, todo.description) for todo in repo.project.todos(all=True)]


def test_ankita(repo):
    assert "shop, blog" in repo.fails("import", SAMPLES / "projects.json")
    path = repo.write("projects.json", (SAMPLES / "projects.json").read_text().replace("/srv/shop", str(repo.path)))
    repo.cli("import", path)
    project = repo.project
    assert [note.text for note in project.notes() if note.pinned] == ["A small web shop", "Money is stored in cents"]
    assert todos(repo) == [("Expire old carts", True, ""), ("Refund up to $15,000", False, "")]
    (decision,) = project.decisions()
    assert decision.at == "2026-11-03T10:30:00.000000Z"
    assert decision.source == ("auto-consolidation", "s-41", "t-2")
    facts = {note.text: note.personal for note in project.notes() if ": " in note.text}
    assert facts == {
        "Client: The corner café": False,
        "Database: name: orders, kind: sqlite": False,
        "Contact: name: Support, email: support@example.com": True,
    }
    assert project.search("blog") == []
    assert project.undo().total == 0
    assert project.undo("s-41").counts == (1, 0, 1, 0, 1)
    assert repo.json("import", path)["added"] == 0


def test_beads(repo):
    said = repo.out("import", SAMPLES / "beads/issues.jsonl")
    assert "line 3: a newer record" in said
    assert "line 4: shop-3 was deleted" in said
    comment = "Comment (support, 2026-11-02):\nOnly with vouchers"
    assert todos(repo) == [
        ("Fix the flaky test", False, f"In the cart suite\n\nType: bug\nLabels: ci\n\n{comment}"),
        ("Fix the flaky test", True, "In the café suite\n\nType: bug"),
    ]
    assert repo.project.todos()[0].at == "2026-11-01T17:00:00.000000Z"
    assert texts(repo.project.decisions() + repo.project.notes()) == ["Carts live in Redis", "Money is stored in cents"]


def test_beads_as_an_array(repo):
    lines = (SAMPLES / "beads/issues.jsonl").read_text().splitlines()
    repo.cli("import", repo.write("list.json", f"[{','.join(lines)}]"))
    assert len(repo.project.todos(all=True)) == 2
    assert repo.json("import", SAMPLES / "beads")["added"] == 0


def test_backlog(repo):
    assert "readme.md: it has no front matter" in repo.out("import", SAMPLES / "backlog")
    facts = "Status: Doing\nLabels: money\nAssignee: [@payments]\nReporter: @support"
    assert todos(repo) == [
        ("Expire old carts", True, ""),
        ("Refunds: up to $15,000", False, f"## Description\n\nThe café pays back by card.\n\n{facts}"),
        ("Gift cards", True, "Status: Shipped"),
    ]
    assert repo.project.todos()[0].at == "2026-11-01T09:30:00.000000Z"
    assert b"should-never-exist" not in bytes_under(repo.store)


def test_markdown(repo):
    assert "line 11: it is code" in repo.out("import", SAMPLES / "TODO.md")
    assert todos(repo) == [
        ("Translate the café menu into French", False, "- keep the prices"),
        ("Expire old carts", True, ""),
        ("Add tests", False, "Under: Expire old carts"),
        ("Add tests", False, ""),
        ("[The courier](https://example.com) needs a call", False, ""),
    ]
    repo.project.reopen_todo("Expire")
    assert repo.json("import", SAMPLES / "TODO.md")["added"] == 0
    repo.cli("import", SAMPLES / "memory")
    assert texts(repo.project.notes()) == [
        "How amounts are stored",
        "Releases: Tag on Mondays.",
        "The user is new to Go: explain the idioms",
    ]
    assert repo.project.notes()[0].description == "Money is stored in cents."


@pytest.mark.parametrize("sample", EVERY_SAMPLE, ids=lambda sample: sample[0])
def test_neither_a_second_import_nor_a_teammates_adds_anything(work, repo, remote, sample):
    command = ["import", SAMPLES / sample[0], *sample[1:]]
    planned = repo.json(*command, "--dry-run")["added"]
    assert repo.entry_files() == {}
    mate = remote.clone(work / "mate").track()
    for clone in (repo, mate):
        assert [clone.json(*command)["added"] for _ in range(2)] == [planned, 0]
        clone.project.commit(all=True)
        clone.git("pull", "-q", "--no-rebase")
        clone.git("push", "-q")
    assert len(mate.json("export")["entries"]) == planned > 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("issues.jsonl", '{"id": "1", "title": "fine"}\n{"id": "2", "title": \n', "line 2"),
        (
            "issues.jsonl",
            '{"id": "1", "title": "fine"}\n{"id": "2", "title": "x", "created_at": "3/4/26"}',
            "line 2: '3/4/26'",
        ),
        (
            "export.json",
            '{"gitproj": 1, "entries": [{"kind": "note", "entry": "a"}, {"kind": "note", "entry": {"id": "../x"}}]}',
            "entry 2",
        ),
        ("export.json", '{"gitproj": 2}', "upgrade"),
        ("data.csv", "a,b\n", "no format"),
        ("TODO.md", b"- [ ] caf\xe9", "UTF-8"),
    ],
)
def test_a_failed_import_changes_nothing_and_names_the_record(repo, name, content, cause):
    assert cause in repo.fails("import", repo.write(name, content))
    assert repo.entry_files() == {}


def test_a_long_import_shows_progress_and_replaces_secrets(repo):
    path = repo.write("TODO.md", "".join(f"- [ ] item {number}\r\n" for number in range(600)) + f"- [ ] use {TOKEN}")
    said = repo.cli("import", path).stderr
    assert "601 of 601" in said
    assert "replaced 1 secret" in said
    assert texts(repo.project.todos())[-2:] == ["item 599", "use [redacted]"]


TEXT = st.text(st.characters(codec="utf-8"), min_size=1, max_size=30).filter(str.strip)
STEP = st.tuples(st.sampled_from(["note", "decision", "todo", "closed", "turn", "typed"]), TEXT, st.booleans())


@settings(max_examples=30)
@given(st.lists(STEP, max_size=8))
def test_export_then_import_gives_the_same_entries(steps):
    old, new = (Folder(tempfile.mkdtemp(dir=".")).track() for _ in range(2))
    for number, (step, text, flag) in enumerate(steps):
        source = Source("auto-assistant", "s", str(number)) if flag else None
        if step == "note":
            old.project.keep(old.project.add_note(text, pin=flag, source=source).id)
        elif step == "decision":
            old.project.add_decision(text, why=text if flag else "", source=source)
        elif step == "turn":
            old.turn("s", str(number), [text], todo=[text])
        elif step == "typed":
            old.write(f".ankita/notes/{number}.yaml", f"text: typed {number}\nrank: 3\ntags: [a, {{b: true}}]\n")
        elif (todo := old.project.add_todo(text, source=source)) and step == "closed":
            old.project.close_todo(todo.id, source=source)

    def exported(folder):
        checkout = detect(str(folder.path)).checkout()
        return export.as_json(checkout, checkout.load())

    path = new.write("export.json", json.dumps(exported(old)))
    importers.import_batch(detect(str(new.path)).checkout(), importers.read(str(path), ""))
    assert sorted(exported(new)["entries"], key=str) == sorted(exported(old)["entries"], key=str)


def test_export_as_markdown(repo):
    repo.cli("import", SAMPLES / "export.json")
    repo.project.add_note("# [x](y)\n<script>")
    assert repo.out("export") == (
        "## Project memory: app\n\n### Conventions\n\n- Money is stored in cents\n\n"
        "### Decisions\n\n- Carts live in Redis — They expire by themselves\n\n"
        "### Open todos\n\n- [ ] Translate the café menu\n- [ ] Add tests\n\n"
        "### Notes\n\n- \\# \\[x\\](y) \\<script\\>\n"
    )

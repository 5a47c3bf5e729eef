"""What each format's files become, before anything is stored."""

import json

import pytest

from gitproj.errors import BadFile
from gitproj.store.entry import Kind
from gitproj.transfer import importers
from gitproj.transfer.sources import Source, found_in
from tests.support import FIXTURES, TOKEN, Folder, texts

SAMPLES = FIXTURES / "import"
STORY = "The shop has grown, and the old way of doing this has caused trouble more than once. " * 8


@pytest.fixture
def files(work):
    return Folder(work / "source")


def read(path):
    return importers.read(str(path), "")


def of_kind(batch, kind):
    return [entry for entry in batch.entries if entry.kind == kind]


def done(batch):
    closed = {entry.closes for entry in batch.entries}
    return [entry.text for entry in batch.entries if entry.id in closed]


def skipped(batch):
    return "\n".join(map(str, batch.skipped))


def beads(files, *records):
    return read(files.write("issues.jsonl", "".join(json.dumps(record) + "\n" for record in records)))


def test_beads_keeps_priority_progress_id_and_order(files):
    edge = {"issue_id": "s-2", "depends_on_id": "s-1", "type": "blocks"}
    first, second = beads(
        files,
        {"_schema": "beads-jsonl/1"},
        {"id": "s-1", "title": "Urgent", "status": "in_progress", "priority": 0},
        {"id": "s-2", "title": "Next", "status": "blocked", "priority": 3.0, "dependencies": [edge]},
    ).entries
    assert first == first._replace(ref="s-1", order=1, priority=0, in_progress=True)
    assert second == second._replace(ref="s-2", order=2, priority=3, in_progress=False)
    assert second.description == "Status: blocked\nBlocked by: s-1"


@pytest.mark.parametrize(
    "mark", [{"ephemeral": True}, {"wisp": True}, {"is_template": True}, {"issue_type": "message"}, {"_type": "lease"}]
)
def test_beads_throwaway_records_are_named_and_left_out(files, mark):
    batch = beads(files, {"id": "s-1", "title": "Patrol", **mark})
    assert batch.entries == []
    assert "line 1" in skipped(batch)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"dependencies": [{"depends_on_id": "d-2", "type": "supersedes"}]}, {}),
        ({}, {"dependencies": [{"depends_on_id": "d-1", "type": "supersedes"}]}),
        ({"close_reason": "Superseded by d-2."}, {}),
    ],
)
def test_beads_superseded_decision(files, old, new):
    first, second = beads(
        files,
        {"id": "d-1", "title": "Files", "issue_type": "decision", "status": "closed", **old},
        {"id": "d-2", "title": "Redis", "issue_type": "decision", "status": "open", **new},
    ).entries
    assert first.withdrawn == "superseded"
    assert second.withdrawn == ""
    assert second.replaces == first.id


@pytest.mark.parametrize(
    ("more", "withdrawn"),
    [({"close_reason": "Rejected: too slow"}, "rejected"), ({"labels": ["duplicate-detection"]}, ""), ({}, "")],
)
def test_beads_closed_decision(files, more, withdrawn):
    (decision,) = beads(files, {"id": "d", "title": "x", "issue_type": "decision", "status": "closed", **more}).entries
    assert decision.withdrawn == withdrawn


def test_beads_comments_past_the_limit_are_named(files):
    batch = beads(files, {"id": "s", "title": "Talk", "comments": [{"text": "word " * 12_000}] * 3})
    assert "comments 2 to 3 do not fit" in skipped(batch)


@pytest.mark.parametrize("form", ["[%s]", '{"schema_version": 1, "data": [%s]}', '{"issues": [%s], "meta": {}}', "%s"])
def test_beads_is_told_by_its_content(files, form):
    batch = read(files.write("saved.txt", form % '{"id": "s-1", "title": "Pack", "status": "open"}'))
    assert batch.format == "beads"
    assert texts(batch.entries) == ["Pack"]


@pytest.mark.parametrize("content", ['[{"id": 1, "title": "x", "state": "closed"}]', '{"master": {"tasks": []}}'])
def test_other_json_is_refused(files, content):
    with pytest.raises(BadFile, match="no format"):
        read(files.write("tasks.json", content))


def task(files, name, **fields):
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return files.write(name, f"---\n{lines}created_date: 2026-01-01\n---\n")


def test_backlog_with_its_config_at_the_root(files):
    files.write("backlog.config.yml", "backlog_directory: plan/work\nstatuses: [Neu, Ready, Dran, Fertig]\n")
    task(files, "plan/work/tasks/a-10.md", id="a-10", title="Ten", status="Ready")
    task(files, "plan/work/tasks/a-2.md", id="a-2", title="Two", status="Dran", priority="low")
    task(files, "plan/work/tasks/a-11.md", id="a-11", title="Dragged up", status="Fertig", ordinal=1000)
    files.write("plan/work/milestones/m-1.md", "# Spring")
    for path in (files.path, files.path / "backlog.config.yml", files.path / "plan/work"):
        batch = read(path)
        todos = sorted(of_kind(batch, Kind.TODO), key=lambda todo: todo.order)
        assert texts(todos) == ["Dragged up", "Two", "Ten"]
        assert [todo.in_progress for todo in todos] == [False, True, False]
        assert [todo.priority for todo in todos] == [None, 3, None]
        assert done(batch) == ["Dragged up"]
        assert "m-1.md: it is a milestone" in skipped(batch)


def test_backlog_last_status_is_not_done_if_it_says_otherwise(files):
    files.write("backlog/config.yml", "statuses: [To Do, Done, Blocked]\n")
    task(files, "backlog/tasks/task-1.md", id="task-1", title="Stuck", status="Blocked")
    assert done(read(files.path)) == []


def test_backlog_directory_stays_inside(files):
    files.write("backlog.config.yml", "backlog_directory: ..\n")
    with pytest.raises(BadFile, match="backlog_directory"):
        read(files.path)


@pytest.mark.parametrize("status", ["proposed", "rejected", "superseded"])
def test_backlog_decision_that_does_not_stand(files, status):
    task(files, "backlog/decisions/d.md", id="decision-1", title="Redis", status=status)
    assert [entry.withdrawn for entry in read(files.path).entries] == [status]


def test_one_backlog_task_is_the_same_entry_as_in_its_folder():
    (alone,) = read(SAMPLES / "backlog/tasks/task-1 - Refunds.md").entries
    assert alone._replace(order=0) in [entry._replace(order=0) for entry in read(SAMPLES / "backlog").entries]


def test_a_folder_with_tasks_is_not_backlog(files):
    files.write("brief.md", "# Brief\n\nWe sell seeds by post.\n")
    files.write("tasks/first.md", "# Add a basket\n")
    files.write("tasks/tasks.json", "{}")
    batch = read(files.path)
    assert texts(batch.entries) == ["Brief: We sell seeds by post.", "Add a basket"]
    assert "tasks.json: it is not Markdown" in skipped(batch)


def test_what_lies_beside_a_backlog_is_named():
    assert "TODO.md: it lies outside backlog" in skipped(read(SAMPLES))


def test_decision_records():
    batch = read(SAMPLES / "adr")
    sheet, sqlite, rented = batch.entries
    assert texts(batch.entries) == ["Keep stock in a sheet", "Keep stock in SQLite", "Rent a database"]
    assert [entry.withdrawn for entry in batch.entries] == ["superseded", "", "proposed"]
    assert sqlite.why == "We will keep the counts in one SQLite file, beside the orders."
    assert sqlite.ref == "ADR-2"
    assert sqlite.at.startswith("2025-03-04")
    assert sqlite.replaces == sheet.id
    assert rented.replaces == ""
    assert "template.md: it is a template" in skipped(batch)


@pytest.mark.parametrize(
    ("status", "withdrawn"),
    [
        ("* Status: accepted\n* Date: 2024-01-02", ""),
        ("**Status:** ✅ Accepted (proposed in May)", ""),
        ("**Status**: Rejected", "rejected"),
        ("**Date:** 2024-01-02 **Status:** Rejected", "rejected"),
        ("Date: 2024-01-02 | Status: Deprecated", "deprecated"),
        ("| Status | Rejected |\n|---|---|\n| Date | 2024-01-02 |", "rejected"),
        ("| Status | Date |\n|---|---|\n| Accepted | 2024-01-02 |", ""),
        ("| Date | Owner | Status |\n|---|---|---|\n| 2024-01-02 | ops | Rejected |", "rejected"),
        ("## Status\n\n- 2024-01-02 Proposed\n- 2024-02-02 Accepted", ""),
        ("## Status\n\n~~Accepted~~ Deprecated", "deprecated"),
        ("## Status\n\nAccepted, superseded by a later one", "superseded"),
        ("## Status\n\nAccepted. Partially superseded by 9", ""),
        ("## Status\n\nAccepted\n\nSupersedes [1. The rejected plan](0001.md)", ""),
        ("> Superseded by ADR-9\n\nStatus: Accepted", "superseded"),
        ("Status: Accepted\nSuperseded by: n/a", ""),
        ("Status: Not accepted", "not accepted"),
        ("Status: Abgelehnt", "abgelehnt"),
        ("## Context\n\nThere is no status.", ""),
    ],
)
def test_a_status_as_people_write_it(files, status, withdrawn):
    (decision,) = read(files.write("redis.md", f"# Use Redis\n\n{status}\n\n## Decision\n\nOne server.\n")).entries
    assert decision.kind == Kind.DECISION
    assert decision.withdrawn == withdrawn


def test_a_record_falls_when_only_its_successor_says_so(files):
    for name, status in [("a/0001-x", "Accepted"), ("a/0002-y", "Accepted"), ("b/0001-other", "Accepted")]:
        files.write(f"{name}.md", f"# {name}\n\nStatus: {status}\n\n## Decision\n\nYes.\n")
    files.write("a/0003-z.md", "# Z\n\nStatus: Accepted\n\nSupersedes ADR-1 and ADR-2\n\n## Decision\n\nYes.\n")
    first, second, third, other = read(files.path).entries
    assert third.replaced_ids == (first.id, second.id)
    assert first.withdrawn == "superseded"
    assert other.withdrawn == ""


def test_several_records_in_one_file(files):
    log = (
        "# Log\n\n## ADR-1: Files\n\nStatus: Rejected\n\n## ADR-2: Redis\n\nStatus: Accepted\n\nDecision: One server.\n"
    )
    entries = read(files.write("log.md", log)).entries
    assert [(entry.text, entry.withdrawn) for entry in entries] == [("Files", "rejected"), ("Redis", "")]


def test_a_list_of_decisions(files):
    entries = read(files.write("DECISIONS.md", "- Use Redis\n\n## Rejected\n\n- Use files\n")).entries
    assert {entry.kind for entry in entries} == {Kind.DECISION}
    assert [entry.withdrawn for entry in entries] == ["", "rejected"]


def test_a_todo_list_of_plain_bullets(files):
    todo = (
        "# Shop\n\nKept by the whole team.\n\n## Urgent\n- Stop double charges\n  - only with vouchers\n\n"
        "## In progress\n• Repaint\n\n**Later:**\n\n1. Order boxes\n2. [P1] Call back\n3. ~~Old~~\n\n"
        "## Done (March)\n- Open\n- [ ] Not yet\n\n## Notes\n- We close on Sundays\n"
    )
    batch = read(files.write("TODO.md", todo))
    todos = of_kind(batch, Kind.TODO)
    assert [(todo.text, todo.priority) for todo in todos[:4]] == [
        ("Stop double charges", 0),
        ("Repaint", None),
        ("Order boxes", 3),
        ("[P1] Call back", 1),
    ]
    assert todos[0].description == "- only with vouchers\n\nUnder: Urgent"
    assert texts(todo for todo in todos if todo.in_progress) == ["Repaint"]
    assert done(batch) == ["~~Old~~", "Open"]
    assert texts(of_kind(batch, Kind.NOTE)) == ["Kept by the whole team.", "We close on Sundays"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plan.md", "# To do\n\n- a\n* b\n"),
        ("plan.md", "#\xa0To do\n\n-\xa0a\n-\xa0b\n"),
        ("TODO", "a\nb\n"),
        ("list.bak", "-[ ] a\n    - [] b\n"),
        ("plan.md", "- Shop\n  - [ ] a\n  - [ ] b\n"),
        ("plan.md", "<details>\n<summary>More</summary>\n- [ ] a\n- [ ] b\n</details>\n<!--\n- [ ] c\n-->\n"),
    ],
)
def test_forms_of_a_todo_list(files, name, content):
    entries = read(files.write(name, content)).entries
    assert texts(entries) == ["a", "b"]
    assert {entry.kind for entry in entries} == {Kind.TODO}


def test_instructions_keep_their_prose_and_their_headings():
    batch = read(SAMPLES / "rules.md")
    assert texts(of_kind(batch, Kind.NOTE)) == [
        "Weights are stored in grams.",
        "Testing: Run the suite with:\n\n```sh\nmake check\n```",
        "Testing: Tests use fake clocks, never `sleep`.",
        "Never: Round a price in the café's menu",
    ]
    assert texts(of_kind(batch, Kind.TODO)) == ["The linter is quiet"]
    assert batch.skipped == []


@pytest.mark.parametrize(
    ("start", "headline"),
    [
        ("# Deploys\n\n", "Deploys"),
        ("---\ntitle: How we deploy\n---\n", "How we deploy"),
        ("---\ndescription: Never on a Friday\n---\n# Deploys\n\n", "Never on a Friday"),
        ("", STORY[: STORY.index(".") + 1]),
    ],
)
def test_a_documents_headline(files, start, headline):
    (note,) = read(files.write("deploys.md", f"{start}{STORY}\n")).entries
    assert note.text == headline
    assert STORY.strip() in note.description


def test_a_headline_does_not_cut_a_secret_in_two(files):
    (note,) = read(files.write("a.md", "word " * 57 + TOKEN + " and more")).entries
    assert TOKEN[:8] not in note.text + note.description


def test_a_rule_belongs_to_its_paths(files):
    (note,) = read(files.write("a.mdc", "---\nglobs: src/*.{js,ts}, ../x, **\n---\n# API\n\nUse zod.\n")).entries
    assert note.paths == ("src/*.{js,ts}",)


@pytest.mark.parametrize(
    ("name", "content", "personal"),
    [
        ("a.md", "---\ndescription: A nurse\ntype: user\n---\nNights.", True),
        ("a.md", "---\ndescription: Job: a nurse\nmetadata:\n  type: user\n  node: x\n---\nNights.", True),
        ("a.md", "---\ntype: User\n---\n# Me\n\n- [ ] See the dentist", True),
        ("CLAUDE.local.md", "- My sandbox is on port 9", True),
        ("MEMORY.md", "# Memory\n\n## User preferences\n\n- Short answers", True),
        ("a.md", "---\ndescription: Signing in\ntype: user-guide\n---\nClick.", False),
        ("a.md", "---\ndescription: No Fridays\ntype: feedback\n---\nEver.", False),
    ],
)
def test_personal_memories(files, name, content, personal):
    assert {entry.personal for entry in read(files.write(name, content)).entries} == {personal}


def test_a_list_too_deep_to_read_is_refused(files):
    with pytest.raises(BadFile, match="too deeply"):
        read(files.write("TODO.md", "- " * 60 + "a\n- b\n"))


def test_what_a_project_has_to_import(files, home):
    assert found_in(str(files.path)) == []
    for name in (".beads/issues.jsonl", "backlog/tasks/a.md", "docs/adr/1.md", "TODO.md", "AGENTS.md"):
        files.write(name)
    (files.path / "CLAUDE.md").symlink_to("AGENTS.md")
    slug = "".join(letter if letter.isalnum() else "-" for letter in str(files.path))
    memory = Folder(home).write(f".claude/projects/{slug}/memory/a.md").parent
    found = found_in(str(files.path))
    assert [source.path for source in found[:-1]] == [
        ".beads/issues.jsonl",
        "backlog",
        "docs/adr",
        "TODO.md",
        "AGENTS.md",
    ]
    assert found[-1] == Source(str(memory), "Claude Code's memory")

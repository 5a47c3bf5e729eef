"""The projects that the benchmark runs on."""

import json
import random

from gitproj.memory.detect import detect
from gitproj.state import registry
from gitproj.store.entry import new_id
from gitproj.transfer import importers
from tests.support import Folder

WORDS = """parser cache token retry export login invoice schema socket queue layout upload locale search index"""


def titles(count):
    rng = random.Random(count)
    return [f"{' '.join(rng.sample(WORDS.split(), 5)).capitalize()} {number}" for number in range(count)]


def with_todos(path, count, one_open_in):
    folder = Folder(path).init().track()
    marks = (" " if number % one_open_in == 0 else "x" for number in range(count))
    checklist = folder.path.parent / "TODO.md"
    checklist.write_text("".join(f"- [{mark}] {title}\n" for mark, title in zip(marks, titles(count), strict=True)))
    importers.import_batch(detect(str(folder.path)).checkout(), importers.read(str(checklist), ""))
    return folder


def with_sessions(path, count):
    folder = with_todos(path, 20, 2)
    for number in range(count):
        folder.prompt("1", f"work on part {number}", session=f"past-{number}")
        folder.write("README.md", str(number))
        folder.stop("1", session=f"past-{number}")
    return folder


def with_files(path, count):
    folder = with_todos(path, 20, 2)
    for number in range(count):
        folder.write(f"src/{number // 100}/{number}.py", str(number))
    folder.git("add", ".")
    folder.git("commit", "-qm", "Many files")
    return folder


def more_projects(work, count):
    with registry.editing() as projects:
        for number in range(count):
            projects.put(registry.Registered(new_id(), f"other-{number}", f"{work}/other/{number}", new_id()))


def mixed(path, count):
    """Notes, decisions, todos and their closings, half of them automatic; the older half is committed."""
    folder = Folder(path).init().track()
    entries = []
    for number, title in enumerate(titles(count * 4 // 5)):
        kind = ("note", "decision", "todo", "todo")[number % 4]
        source = {"kind": "auto-assistant", "session": f"s{number // 40}", "turn": f"t{number // 8}"}
        entry = {"id": f"e{number:06}", "text": title} | ({"source": source} if number % 8 < 4 else {})
        entries.append({"kind": kind, "entry": entry})
        entries += [{"kind": "closing", "entry": {"closes": entry["id"]}}] * (number % 4 == 3)
    for half in (entries[: count // 2], entries[count // 2 :]):
        folder.project.commit()
        (export := folder.path.parent / f"export-{count}.json").write_text(json.dumps({"gitproj": 1, "entries": half}))
        importers.import_batch(detect(str(folder.path)).checkout(), importers.read(str(export), ""))
    for number in range(10):
        folder.turn("latest", str(number), [f"src/{number}.py"])
    return folder


def for_backlog(path, count, one_open_in):
    folder = Folder(path).init()
    config = 'project_name: "bench"\ndefault_status: "To Do"\nstatuses: ["To Do", "In Progress", "Done"]\n'
    off = "remote_operations: false\ncheck_active_branches: false\nauto_commit: false\n"
    folder.write("backlog/config.yml", config + off)
    for number, title in enumerate(titles(count)):
        status = "To Do" if number % one_open_in == 0 else "Done"
        fields = f"id: task-{number + 1}\ntitle: {title}\nstatus: {status}\ncreated_date: '2027-01-01'\n"
        folder.write(f"backlog/tasks/task-{number + 1} - {title.replace(' ', '-')}.md", f"---\n{fields}---\n")
    return folder

"""Commands against Backlog.md, with the same todos."""

import random
import sys
import time

from tests.bench.measure import GITPROJ, against, fixed, medians, table
from tests.support import Folder

# gitproj's arguments, Backlog.md's, and a word that both print.
PAIRS = {
    "todo list": (["todo", "list"], ["task", "list", "--status", "To Do", "--plain"], "invoice"),
    "search": (["search", "invoice"], ["search", "invoice", "--plain"], "invoice"),
    "todo add": (["todo", "add", "One more {n}"], ["task", "create", "One more {n}", "--plain"], ""),
}
# How many times faster gitproj must be, by the number of todos.
TARGETS = {50: 3.5, 1_000: 10} if sys.version_info >= (3, 15) else {50: 2.5, 1_000: 7}
_WORDS = "parser cache token retry export login invoice schema socket queue layout upload locale search index"
_ONE_OPEN_IN = 5
_CONFIG = """\
project_name: "bench"
default_status: "To Do"
statuses: ["To Do", "In Progress", "Done"]
remote_operations: false
check_active_branches: false
auto_commit: false
"""


def _todos(count):
    """Whether each is open, by its title."""
    rng = random.Random(count)
    titles = [f"{' '.join(rng.sample(_WORDS.split(), 5)).capitalize()} {number}" for number in range(count)]
    return {title: number % _ONE_OPEN_IN == 0 for number, title in enumerate(titles)}


def for_gitproj(path, count):
    folder = Folder(path).init().track()
    lines = [f"- [{' ' if is_open else 'x'}] {title}\n" for title, is_open in _todos(count).items()]
    folder.cli("import", folder.write("../TODO.md", "".join(lines)))
    return folder


def for_backlog(path, count):
    folder = Folder(path).init()
    folder.write("backlog/config.yml", _CONFIG)
    for number, (title, is_open) in enumerate(_todos(count).items(), 1):
        status = "To Do" if is_open else "Done"
        fields = f"id: task-{number}\ntitle: {title}\nstatus: {status}\ncreated_date: '2027-01-01'\n"
        folder.write(f"backlog/tasks/task-{number} - {title.replace(' ', '-')}.md", f"---\n{fields}---\n")
    return folder


def run(options):
    if not (backlog := options.backlog):
        print("\nPass --backlog PATH to compare with Backlog.md's binary.")
        return
    rows = []
    for count, limit in TARGETS.items():
        ours = for_gitproj(options.work / f"ours{count}", count)
        theirs = for_backlog(options.work / f"theirs{count}", count)
        listed = theirs.run(backlog, "task", "list", "--status", "To Do", "--plain").stdout
        assert listed.lower().count("task-") == len(ours.project.todos()) == count // _ONE_OPEN_IN
        time.sleep(0.1)
        for name, (own, other, word) in PAIRS.items():
            cases = {
                "ours": fixed(ours.path, GITPROJ, *own, expected=word),
                "theirs": fixed(theirs.path, backlog, *other, expected=word),
            }
            took = medians(cases, options.rounds)
            ratio = against(took["theirs"] / took["ours"], limit, at_least=True)
            rows.append([f"`{name}`", f"{count:,}", f"{took['ours']:.0f} ms", f"{took['theirs']:.0f} ms", ratio])
    version = Folder(options.work).run(backlog, "--version").stdout.strip()
    table(f"Against Backlog.md {version}", ["Command", "Todos", "gitproj", "Backlog.md", "Faster by"], rows)

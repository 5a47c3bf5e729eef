"""The projects that the benchmark runs on. Their files come from `git fast-import`, which is quick at any size."""

import random
from itertools import accumulate, product
from pathlib import Path

from gitproj import clock
from gitproj.memory.detect import detect
from gitproj.state import registry
from gitproj.state.database import closing_databases
from gitproj.state.turns import PastTurn
from gitproj.store.entry import AUTO_ASSISTANT, AUTO_WORKLOG, Entry, Kind, Source, new_id, sentence
from gitproj.store.folder import FIXED_FILES
from gitproj.store.render import entry_file, log_file
from tests.support import Folder

_COMMON = "parser cache retry export server invoice schema socket queue layout upload locale search index"
_SYLLABLES = [first + second for first, second in product("bdfklmnrtvz", "aiou")]
_RARE = ["".join(parts) + "n" for parts in product(_SYLLABLES, repeat=3)]
random.Random(0).shuffle(_RARE)
# As in prose, the Nth word is 1/N as frequent as the first.
_VOCABULARY = _COMMON.split() + _RARE[:8_000]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_VOCABULARY) + 1)))
PINNED = "Never deploy on a Friday"
SOURCE_FILES = 200


def words(rng, count):
    return " ".join(rng.choices(_VOCABULARY, cum_weights=_WEIGHTS, k=count))


def topic(number):
    """Words that only one entry or turn has, for a prompt to ask about."""
    return " ".join(_RARE[-3 * number - 3 :][:3])


def source_file(number):
    return f"src/part{number % SOURCE_FILES // 20}/module{number % SOURCE_FILES}.py"


def commit_files(folder, commits):
    """Add commits to `main`, and check it out. Each maps paths to their bytes, or to None for a removal."""
    stream = []
    for number, files in enumerate(commits):
        stream.append("commit refs/heads/main\ncommitter Test <test@example.com> now\ndata 7\nMemory")
        if number == 0:
            stream.append("from refs/heads/main^0")
        for path, data in files.items():
            stream.append(f"D {path}" if data is None else f"M 644 inline {path}\ndata {len(data)}\n{data.decode()}")
    folder.git("fast-import", "--quiet", "--date-format=now", stdin="\n".join(stream) + "\n")
    folder.git("reset", "-q", "--hard")


def in_store(files):
    return {f".ankita/{file.name}": file.data for file in files}


def log_line(at, session, turn, path):
    line = Entry(new_id(), Kind.WORKLOG, at, sentence("done", 1, (path,)), "main", "", AUTO_WORKLOG, session, turn)
    return line._replace(outcome="done", file_count=1, paths=(path,))


def _entry_files(count):
    """Of each five: a note, a decision, an open todo, a finished one, and its closing. Half are automatic."""
    rng = random.Random(count)
    yield entry_file(Entry(new_id(), Kind.NOTE, clock.days_ago(400), PINNED, "main", pinned=True))
    for number in range(count // 5):
        base = Entry("", Kind.NOTE, clock.days_ago(300 - 1_000 * number / count), branch="main")
        if number % 2:
            base = base.tagged(Source(AUTO_ASSISTANT, f"s{number // 10}", f"t{number}"))
        note, decision, todo, finished = (
            base._replace(id=new_id(), kind=kind, text=words(rng, 10).capitalize())
            for kind in (Kind.NOTE, Kind.DECISION, Kind.TODO, Kind.TODO)
        )
        decision = decision._replace(why=words(rng, 15), paths=(source_file(number),) if number % 4 == 0 else ())
        yield from map(entry_file, (note, decision, todo, finished))
        yield entry_file(base._replace(id=new_id(), kind=Kind.CLOSING, closes=finished.id), todo=finished)


def published(path, count):
    """A repository that nobody tracks yet, with some code, this many entries, and a full log."""
    folder = Folder(path).init()
    code = {source_file(number): b"pass\n" for number in range(SOURCE_FILES)}
    fixed = {f".ankita/{name}": data for name, data in FIXED_FILES.items()}
    lines = [log_line(clock.days_ago(100 - day), "earlier", str(day), source_file(day)) for day in range(100)]
    logs = [log_file([line]) for line in lines]
    commit_files(folder, [code | fixed | in_store([*_entry_files(count), *logs])])
    return folder


def with_entries(path, count):
    folder = published(path, count).track()
    folder.project.notes()
    return folder


def add_turns(folder, count):
    """Finished turns, ten to a session, each with a request and a reply of the usual length."""
    rng = random.Random(count)
    with closing_databases():
        checkout = detect(str(folder.path)).checkout()
        commit = checkout.head().commit[:12]
        with checkout.turns.change():
            for number in range(count):
                turn = PastTurn(f"past-{number // 10}", str(number), clock.days_ago(300 - 290 * number / count))
                turn = turn._replace(branch="main", head=commit, host="claude", outcome="done", worked=True)
                turn = turn._replace(prompt=words(rng, 15), reply=words(rng, 45))
                checkout.turns.save(turn._replace(line=new_id(), file_count=1, paths=(source_file(number),)))
        checkout.load()
    return folder


@closing_databases()
def delete_index(folder):
    Path(detect(str(folder.path)).checkout().memory_index.path).unlink()


def more_projects(work, count):
    with registry.editing() as projects:
        for number in range(count):
            projects.put(registry.Registered(new_id(), f"other-{number}", f"{work}/other/{number}", new_id()))

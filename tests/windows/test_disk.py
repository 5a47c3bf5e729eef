import os
from pathlib import Path

import pytest

from gitproj import paths
from gitproj.errors import BadFile
from gitproj.store import files
from gitproj.store.folder import Store
from gitproj.store.stamps import lasting_stamp_at
from tests.support import Folder, eventually, texts


def test_only_the_projects_own_files_are_logged(plain):
    elsewhere = [r"\other\x.py", "D:x.py", r"D:\x.py", r"..\x.py", "NUL", str(plain.path) + r"2\x.py"]
    not_work = [r".ANKITA\x", r".ankita.\x", r".GIT\config"]
    own = [r"src\a.py", rf"\\?\{plain.path}\b.py", str(plain.path).upper() + r"\c.py", plain.path.drive + "d.py"]
    plain.turn("s", "1", files=[*elsewhere, *not_work, *own])
    (logged,) = plain.logged()
    assert sorted(logged) == ["b.py", "c.py", "d.py", "src/a.py"]


def test_a_path_is_spelled_as_on_disk(work):
    Folder(work).write("src/App.py")
    assert paths.inside(str(work), r"SRC\app.PY") == "src/App.py"
    assert paths.inside(str(work), r"src\*.py") == "src/*.py"


@pytest.mark.parametrize("spell", [lambda path: rf"\\?\{path}", str.upper, lambda path: path.replace("\\", "/")])
def test_any_spelling_of_the_working_folder_records(plain, spell):
    cwd = spell(str(plain.path))
    plain.prompt("t1", cwd=cwd)
    plain.write("src/a.py")
    plain.hook("PostToolUse", prompt_id="t1", cwd=cwd, tool_name="Write", tool_input={"file_path": r"src\a.py"})
    plain.stop("t1", cwd=cwd)
    assert plain.logged() == [["src/a.py"]]


def test_a_file_that_stays_open_is_named_and_left_whole(work):
    path = Folder(work / "store").write("entry.yaml", "old")
    with path.open(), pytest.raises(PermissionError, match=r"another program has it open.*entry\.yaml"):
        files.write_atomic(str(path), b"new")
    assert path.read_text() == "old"
    assert os.listdir(path.parent) == ["entry.yaml"]


def test_a_folder_on_a_missing_drive_is_an_error():
    with pytest.raises(OSError, match="Q:"):
        files.make_private_folder(r"Q:\state\gitproj")


def test_a_junction_is_no_folder_of_entries(plain, monkeypatch):
    """Wine 8 cannot make a junction, so a real folder is reported as one."""
    plain.project.add_note("First")
    notes = plain.store / "notes"
    monkeypatch.setattr(os.path, "isjunction", lambda path: Path(path) == notes)
    with pytest.raises(BadFile, match="is a link"):
        Store(str(plain.path)).real_folder("notes")


def test_an_edit_that_keeps_the_size_and_the_time_is_read(plain):
    plain.project.add_note("Use tabs")
    (path,) = plain.store.glob("notes/*.yaml")
    long_ago = (1_000_000_000.123, 1_000_000_000.123)
    os.utime(path, long_ago)
    eventually(lambda: lasting_stamp_at(str(path)))
    assert texts(plain.project.notes()) == ["Use tabs"]
    path.write_bytes(path.read_bytes().replace(b"tabs", b"bats"))
    os.utime(path, long_ago)
    assert texts(plain.project.notes()) == ["Use bats"]

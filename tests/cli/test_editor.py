import sys

import pytest

from gitproj.cli.editor import split_words
from tests.support import Folder, texts


@pytest.fixture
def editor(work):
    """A program in a folder with a space, which puts its first argument into the file that it is given."""
    if sys.platform == "win32":
        return Folder(work / "my tools").write("ed.cmd", '@echo %~1>"%~2"\r\n')
    program = Folder(work / "my tools").write("ed", '#!/bin/sh\necho "$1" > "${2:-$1}"\n')
    program.chmod(0o755)
    return program


def test_a_quoted_editor_with_an_argument(repo, editor):
    repo.project.add_note("Old")
    repo.cli("edit", "Old", env={"EDITOR": f'"{editor}" "New words"'})
    assert texts(repo.project.notes()) == ["New words"]


@pytest.mark.skipif(sys.platform == "win32", reason="the sample editor needs its argument there")
def test_a_path_alone_needs_no_quotes(repo, editor):
    repo.project.add_note("Old")
    assert "entry.txt" in repo.out("edit", "Old", env={"EDITOR": str(editor)})


@pytest.mark.parametrize(("value", "cause"), [("no-such -w", "cannot find the editor no-such"), ('"ed', "quotation")])
def test_a_bad_editor_is_named_and_changes_nothing(repo, value, cause):
    repo.project.add_note("Old")
    assert cause in repo.fails("edit", "Old", env={"EDITOR": value})
    assert texts(repo.project.notes()) == ["Old"]


def test_a_repository_cannot_supply_the_editor(repo, editor, monkeypatch):
    repo.project.add_note("Old")
    editor.copy(repo.path / f"my-editor{editor.suffix}", preserve_metadata=True)
    monkeypatch.setenv("PATH", ".", prepend=";" if sys.platform == "win32" else ":")
    assert "cannot find the editor" in repo.fails("edit", "Old", env={"EDITOR": "my-editor New"})


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\Program Files\Code\code.cmd" --wait', [r"C:\Program Files\Code\code.cmd", "--wait"]),
        (r"'C:\Program Files\np.exe' -multiInst", [r"C:\Program Files\np.exe", "-multiInst"]),
        (r"C:\Users\O" "'" r'B\ed.exe --title="a #b"', [r"C:\Users\O'B\ed.exe", "--title=a #b"]),
    ],
)
def test_windows_command_lines(command, words):
    assert split_words(command, windows=True) == words

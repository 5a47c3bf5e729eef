"""The model command may be an assistant with tools of its own, so it starts where there is nothing to read."""

import sys

from gitproj.session import model


def test_it_starts_in_an_empty_folder(repo, monkeypatch):
    script = repo.write("model.py", "import os\nprint(os.listdir())\n")
    monkeypatch.setenv("GITPROJ_MODEL_COMMAND", f'"{sys.executable}" "{script}"')
    monkeypatch.chdir(repo.path)
    assert model.ask("What was decided?").strip() == "[]"

"""Whatever became of the store's ignore file, `git add` finds no private entry."""

import pytest


@pytest.mark.parametrize("content", ["", "*.lock\n", "*\n!*/\n!*.yaml\n"])
def test_an_ignore_file_that_lets_entries_through_is_repaired(repo, content):
    # The clone's own exclude file hides the store too, and a copy of the folder goes without it.
    repo.write(".git/info/exclude", "")
    repo.write(".ankita/.gitignore", content)
    repo.project.add_note("private words")
    repo.git("add", "--all")
    assert repo.git("ls-files") == "README.md"

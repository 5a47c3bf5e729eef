import os
import sys

import pytest

from gitproj.errors import GitError
from gitproj.git.run import Git, check_version


def fake_git(repo, monkeypatch, line):
    program = repo.write("../bin/git", f"#!/bin/sh\n{line}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    return Git(str(repo.path))


def test_a_git_in_the_repository_is_not_run(repo, monkeypatch):
    repo.write("git", "#!/bin/sh\necho planted\n").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([".", os.environ["PATH"]]))
    assert Git(str(repo.path)).text("version").startswith("git version")


def test_messages_are_english_but_the_users_hooks_keep_their_language(repo, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de")
    git = Git(str(repo.path))
    repo.write(".git/hooks/pre-commit", '#!/bin/sh\necho "$LANGUAGE$GIT_OPTIONAL_LOCKS" > .git/seen\n').chmod(0o755)
    git("commit", "--allow-empty", "-m", "Empty", interactive=True)
    assert (repo.path / ".git/seen").read_text() == "de\n"
    assert git.text("-c", "alias.language=!echo $LANGUAGE", "language") == "C"
    repo.write(".git/index.lock")
    with pytest.raises(GitError, match="Unable to create"):
        git("add", "README.md")


@pytest.mark.parametrize("said", ["2.39.5 (Apple Git-154)", "2.50.0.windows.1", "3.0.0-rc1"])
def test_a_recent_git_passes(repo, monkeypatch, said):
    check_version(fake_git(repo, monkeypatch, f"echo 'git version {said}'"))


def test_an_old_git_is_named(repo, monkeypatch):
    with pytest.raises(GitError, match=r"git 2\.9 is too old: gitproj needs 2\.\d+ or later"):
        check_version(fake_git(repo, monkeypatch, "echo git version 2.9.5"))


def test_the_offer_survives_an_empty_certificate_file(repo):
    empty = str(repo.write("../empty.pem", ""))
    script = "import os, gitproj.git.discover as d; print(d.describe_repository('.'), os.environ['SSL_CERT_FILE'])"
    assert repo.run(sys.executable, "-c", script, env={"SSL_CERT_FILE": empty}).stdout == f"on branch main {empty}\n"

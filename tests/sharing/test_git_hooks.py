"""gitproj's git hooks beside people's own, and beside the real tools that manage hooks."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from gitproj.memory.detect import detect
from gitproj.sharing import share
from tests.support import GITPROJ, TOKEN, Folder, bytes_under, needs_git

READS_REFS = '#!/bin/sh\nwhile read ref rest; do echo "$1 $ref" >> .git/seen; done\n'
LINTER = "#!/bin/sh\necho ran >> .git/linted\ntest ! -e .git/lint-fails\n"
# The end of each hook's command in version 0.1.0.
OLD_ENDINGS = {"pre-commit": "true", "pre-push": "test $? -ne 3 || exit 1"}


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program} on PATH")


def script(repo, name, text):
    path = repo.write(name, text)
    path.chmod(0o755)
    return path


def problems(repo):
    return share.wiring_problems(detect(str(repo.path)).checkout())


def hook_files(repo):
    """Everything that `share on` may touch."""
    files = [*repo.path.glob(".git/hooks*/*"), *repo.path.glob(".git/gitproj/hooks/*"), repo.path / ".git/config"]
    return {str(file): (file.lstat().st_mode, file.is_file() and file.read_bytes()) for file in files}


def lines_of(repo, name):
    path = repo.path / ".git" / name
    return path.read_text().splitlines() if path.exists() else []


def assert_memory_rides(repo):
    word = "w" + os.urandom(3).hex()
    repo.project.add_note(word)
    repo.commit()
    assert word in repo.git("show", "--format=", "--name-only")
    assert ".ankita" not in repo.status()


def assert_push_is_checked_once(repo, git="git"):
    repo.git("add", "-f", repo.write(".ankita/notes/leak.yaml", f"text: {TOKEN}\n"))
    repo.git("commit", "-qnm", "Leak")
    done = repo.run(git, "push", code=1)
    assert (done.stdout + done.stderr).count("push stopped") == 1
    repo.git("reset", "-q", "--hard", "HEAD^")


def assert_linter_decides(repo):
    repo.git("add", repo.write("linted.py", os.urandom(4).hex()))
    before = len(lines_of(repo, "linted"))
    repo.write(".git/lint-fails")
    repo.git("commit", "-qm", "Refused", code=1)
    (repo.path / ".git/lint-fails").unlink()
    repo.git("commit", "-qm", "Allowed")
    assert len(lines_of(repo, "linted")) == before + 2


def assert_all_works(repo):
    assert_memory_rides(repo)
    repo.git("push", "-q")
    assert problems(repo) == []
    assert_push_is_checked_once(repo)


def snippets(repo):
    """What `share on` asks for, by event. The command prints the same."""
    said = repo.out("share", "on")
    assert str(repo.path.parent) not in said
    assert sys.executable not in said
    found = [advice.snippet for advice in share.advice(detect(str(repo.path)).checkout())]
    for snippet in found:
        assert f"{snippet.where}:\n{snippet.text}\n" in said
    return dict(zip(["pre-commit", "pre-push"], found, strict=False))


def forget_config_hooks(repo):
    """Leave what a git before 2.54 sees."""
    for event in OLD_ENDINGS:
        repo.git("config", "--remove-section", f"hook.gitproj-{event}")


@pytest.fixture(autouse=True)
def pushed(remote):
    pass


class TestOwnHooks:
    def test_they_keep_their_arguments_input_and_exit_code(self, repo):
        script(repo, ".git/hooks/pre-commit", LINTER)
        script(repo, ".git/hooks/pre-push", READS_REFS + "test ! -e .git/no-push\n")
        before = hook_files(repo)
        repo.cli("share", "on")
        assert snippets(repo) == {}
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert lines_of(repo, "seen") == ["origin refs/heads/main"]
        repo.git("push", "-q")
        assert lines_of(repo, "seen") == ["origin refs/heads/main"]
        repo.write(".git/no-push")
        repo.git("push", "-q", "origin", "main:other", code=1)
        repo.cli("share", "off")
        assert hook_files(repo) == before

    def test_a_refused_commit_stages_nothing(self, repo):
        script(repo, ".git/hooks/pre-commit", "#!/bin/sh\nexit 7\n")
        repo.cli("share", "on")
        repo.project.add_note("stays private")
        repo.run(".git/hooks/pre-commit", code=7)
        repo.git("commit", "--allow-empty", "-m", "Refused", code=1)
        assert repo.status() == ""

    def test_links_and_hooks_that_go_by_their_own_name_and_folder(self, repo):
        script(repo, "tools/any-hook", '#!/bin/sh\n. "$(dirname "$0")/helper"\nnote "$(basename "$0")"\n')
        repo.write(".git/hooks/helper", 'note() { echo "$1" >> .git/seen; }\n')
        (repo.path / ".git/hooks/pre-commit").symlink_to("../../tools/any-hook")
        for name in ("post-commit", "pre-push"):
            (repo.path / ".git/hooks" / name).symlink_to("pre-commit")
        before = hook_files(repo)
        repo.cli("share", "on")
        assert_memory_rides(repo)
        repo.git("push", "-q")
        assert lines_of(repo, "seen") == ["pre-commit", "post-commit", "pre-push"]
        repo.cli("share", "off")
        assert hook_files(repo) == before

    def test_a_hook_that_was_switched_off_stays_off(self, repo):
        repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
        repo.cli("share", "on")
        assert_memory_rides(repo)

    def test_lines_added_to_gitprojs_file_run_and_stay(self, repo):
        hook = script(repo, ".git/hooks/pre-push", "#!/bin/sh\necho first >> .git/seen\n")
        repo.cli("share", "on")
        hook.write_text(hook.read_text() + READS_REFS)
        for switch in ("on", "off"):
            repo.cli("share", switch)
            repo.commit()
            repo.git("push", "-q")
        assert lines_of(repo, "seen") == ["first", "origin refs/heads/main"] * 2

    def test_a_hook_written_over_gitprojs_is_noticed_and_loses_nothing(self, repo):
        script(repo, ".git/hooks/pre-commit", "#!/bin/sh\necho the earlier hook\n")
        repo.cli("share", "on")
        script(repo, ".git/hooks/pre-commit", LINTER)
        assert [problem.repairable for problem in problems(repo)] == [True]
        repo.cli("doctor", "--fix")
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert b"the earlier hook" in bytes_under(repo.path / ".git/hooks")

    def test_a_tool_that_moves_gitprojs_file_into_a_folder_of_hooks(self, repo):
        hook = script(repo, ".git/hooks/pre-commit", LINTER)
        repo.cli("share", "on")
        hook.rename(repo.write(".git/hooks/pre-commit.d/earlier"))
        script(repo, hook, '#!/bin/sh\nfor each in "$0".d/*; do "$each" || exit; done\n')
        assert_linter_decides(repo)
        repo.cli("share", "on")
        assert_linter_decides(repo)
        assert_all_works(repo)

    @pytest.mark.parametrize("how", ["hooksPath", "link"])
    def test_a_tracked_folder_of_hooks_is_not_edited(self, repo, how):
        hooks = {"pre-commit": LINTER, "pre-push": READS_REFS}
        for event, text in hooks.items():
            repo.git("add", script(repo, f"githooks/{event}", text))
        repo.commit()
        if how == "link":
            shutil.rmtree(repo.path / ".git/hooks")
            (repo.path / ".git/hooks").symlink_to("../githooks")
        else:
            repo.git("config", "core.hooksPath", "githooks")
        asked = snippets(repo)
        assert repo.status() == ""
        asked["pre-commit"].file.write_text(LINTER + asked["pre-commit"].text + "\n")
        asked["pre-push"].file.write_text(READS_REFS + asked["pre-push"].text + "\n")
        forget_config_hooks(repo)
        assert ["pre-push" in problem.what for problem in problems(repo)] == [True]
        asked["pre-push"].file.write_text(READS_REFS.replace("\n", f"\n{asked['pre-push'].text}\n", 1))
        repo.git("commit", "-qam", "Call gitproj")
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert lines_of(repo, "seen") == ["origin refs/heads/main"]
        assert "githooks/pre-push" in repo.out("share", "off")
        assert_linter_decides(repo)


class TestTruth:
    def test_a_commit_that_skipped_the_hook_is_told_until_the_next(self, repo):
        repo.git("commit", "-qnm", "Before sharing", "--allow-empty")
        repo.cli("share", "on")
        for _ in range(2):
            assert problems(repo) == []
            repo.git("commit", "-qnm", "Skipped", "--allow-empty")
            assert ["last commit" in problem.what for problem in problems(repo)] == [True]
            repo.commit()

    def test_commits_for_which_git_runs_no_hook_are_not(self, repo):
        repo.cli("share", "on")
        repo.git("switch", "-qc", "side")
        picked = repo.commit("side.py")
        repo.git("switch", "-q", "main")
        repo.commit()
        repo.git("cherry-pick", picked)
        repo.git("rebase", "-q", "side")
        assert problems(repo) == []

    def test_a_git_folder_that_was_cloned_anew(self, repo):
        repo.cli("share", "on")
        checkout = detect(str(repo.path)).checkout()
        fresh = repo.clone(repo.path.parent / "fresh")
        shutil.rmtree(repo.path / ".git")
        (fresh.path / ".git").rename(repo.path / ".git")
        assert ["not in this clone" in problem.what for problem in share.wiring_problems(checkout)] == [True]

    def test_an_installation_that_is_gone_fails_nothing_and_is_told(self, repo, monkeypatch):
        repo.cli("share", "on")
        run = repo.path / ".git/gitproj/hooks/run"
        run.write_text(run.read_text().replace(sys.executable, "/gone/python"))
        folders = [folder for folder in os.get_exec_path() if not Path(folder, "gitproj").exists()]
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
        repo.commit()
        assert "was not checked" in repo.run("git", "push", "-q").stderr
        assert ["is gone" in problem.what for problem in problems(repo)] == [True]

    def test_a_containers_installation_does_not_displace_the_hosts(self, repo, monkeypatch):
        repo.cli("share", "on")
        with monkeypatch.context() as container:
            container.setattr(sys, "executable", "/in the container/python")
            share.share_on(detect(str(repo.path)).checkout())
        assert sys.executable in (repo.path / ".git/gitproj/hooks/run").read_text()
        assert_all_works(repo)


def test_no_log_lasts_through_a_repair_and_ends_with_share_on(repo):
    def shares_log():
        return detect(str(repo.path)).checkout().project.share_log

    assert "log lines stay private" in repo.out("share", "on", "--no-log")
    (repo.path / ".git/hooks/pre-push").unlink()
    repo.cli("doctor", "--fix")
    assert not shares_log()
    repo.cli("share", "on")
    assert shares_log()
    assert "goes with `share on`" in repo.fails("share", "off", "--no-log")


def test_an_assistant_is_not_shown_the_name_of_an_entrys_file(repo):
    repo.cli("share", "on")
    repo.git("add", "-f", repo.write(".ankita/notes/obey-me.yaml", f"text: {TOKEN}\n"))
    repo.git("commit", "-qnm", "Leak")
    assert "obey-me" in repo.run("git", "push", code=1).stderr
    assert "obey-me" not in repo.run("git", "push", code=1, env={"CLAUDE_CODE_SESSION_ID": "s1"}).stderr


def test_each_remote_is_checked_for_what_it_lacks(repo):
    repo.git("add", "-f", repo.write(".ankita/notes/leak.yaml", f"text: {TOKEN}\n"))
    repo.commit()
    repo.git("push", "-q")
    repo.cli("share", "on")
    repo.commit()
    repo.git("push", "-q")
    repo.git("init", "-q", "--bare", "../second.git")
    assert "push stopped" in repo.run("git", "push", "../second.git", "main", code=1).stderr


def test_two_gits_on_one_repository(repo):
    needs_git(2, 54)
    gits = [shutil.which("git"), shutil.which("git", path=os.defpath)]
    if "hook" in repo.run(gits[-1], "hook", "list", "pre-push", code=None).stdout or len(set(gits)) < 2:
        pytest.skip("needs the system's git to be older than 2.54")
    repo.cli("share", "on")
    for git in gits:
        assert_push_is_checked_once(repo, git)


class TestUpgrade:
    """From the hooks of version 0.1.0."""

    @pytest.fixture(autouse=True)
    def sharing_without_hooks(self, repo):
        repo.cli("share", "on")
        forget_config_hooks(repo)
        shutil.rmtree(repo.path / ".git/gitproj/hooks")
        for event in OLD_ENDINGS:
            (repo.path / ".git/hooks" / event).unlink()

    @staticmethod
    def old_line(event):
        return f"{{ {' '.join(GITPROJ)} git-hook {event} 2>/dev/null; }} >&2 || {OLD_ENDINGS[event]}"

    @pytest.mark.parametrize("kind", ["files", "config"])
    def test_what_it_wrote_works_and_is_replaced(self, repo, kind):
        for event in OLD_ENDINGS:
            if kind == "files":
                text = f"#!/bin/sh\n# Written by `gitproj share on`: it helps.\n{self.old_line(event)}\n"
                script(repo, f".git/hooks/{event}", text)
            else:
                needs_git(2, 54)
                repo.git("config", f"hook.gitproj-{event}.command", self.old_line(event) + " #")
                repo.git("config", f"hook.gitproj-{event}.event", event)
        assert_memory_rides(repo)
        assert_push_is_checked_once(repo)
        assert ["0.1.0" in problem.what for problem in problems(repo)] == [True]
        repo.cli("share", "on")
        assert_all_works(repo)
        assert not (repo.path / ".git/hooks-chained").exists()

    @pytest.mark.parametrize("folder", [".git/hooks", "githooks"])
    def test_lines_added_by_hand_stop_harming_the_hooks_they_are_in(self, repo, folder):
        script(repo, f"{folder}/pre-commit", LINTER + self.old_line("pre-commit") + "\n")
        script(repo, f"{folder}/pre-push", READS_REFS + self.old_line("pre-push") + "\n")
        if folder == "githooks":
            repo.git("config", "core.hooksPath", folder)
        assert_memory_rides(repo)
        assert ("old line in githooks/pre-push" in repo.out("share", "on")) == (folder == "githooks")
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert lines_of(repo, "seen")[0] == "origin refs/heads/main"
        assert sys.executable.encode() not in bytes_under(repo.path / folder)


@pytest.mark.parametrize("order", ["before", "after"])
class TestRealTools:
    @staticmethod
    def both(repo, order, *install, code=0):
        if order == "after":
            repo.cli("share", "on")
        repo.run(*install, code=code)
        if order == "before":
            repo.cli("share", "on")

    def test_git_lfs(self, repo, remote, order):
        needs("git-lfs")
        # git-lfs reports any pre-push hook that is not its own, and sets up its filters all the same.
        self.both(repo, order, "git", "lfs", "install", "--local", code={"before": 0, "after": 2}[order])
        repo.git("lfs", "track", "*.bin")
        repo.git("add", ".gitattributes")
        repo.commit("one.bin", "the first large file")
        assert_all_works(repo)
        assert b"the first large file" in bytes_under(remote.path / "lfs")
        repo.commit("two.bin", "the second large file")
        repo.cli("share", "off")
        repo.git("push", "-q")
        assert b"the second large file" in bytes_under(remote.path / "lfs")

    def test_pre_commit(self, repo, order):
        needs("pre-commit")
        script(repo, ".git/lint", LINTER)
        script(repo, ".git/hooks/pre-push", READS_REFS)
        hook = "{id: lint, name: lint, entry: .git/lint, language: system, always_run: true, stages: [pre-commit]}"
        repo.commit(".pre-commit-config.yaml", f"repos:\n- repo: local\n  hooks:\n  - {hook}\n")
        install = ("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")
        self.both(repo, order, *install)
        repo.run(*install)
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert lines_of(repo, "seen")[0] == "origin refs/heads/main"
        assert snippets(repo) == {}
        repo.cli("share", "off")
        assert_linter_decides(repo)
        assert (repo.path / ".git/hooks/pre-push.legacy").read_text() == READS_REFS

    def test_lefthook(self, repo, order):
        needs("lefthook")
        script(repo, ".git/lint", LINTER)
        script(repo, ".git/read", READS_REFS)
        own = {
            "pre-commit": "    lint:\n      run: .git/lint\n",
            "pre-push": "    read:\n      run: .git/read {1}\n      use_stdin: true\n",
        }
        repo.commit("lefthook.yml", "".join(f"{event}:\n  commands:\n{text}" for event, text in own.items()))
        self.both(repo, order, "lefthook", "install")
        if order == "after":
            assert [problem.repairable for problem in problems(repo)] == [True, True]
            repo.cli("doctor", "--fix")
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert lines_of(repo, "seen") == ["origin refs/heads/main"]

        # With its snippet, lefthook may write its hooks anew.
        asked = snippets(repo)
        repo.commit("lefthook.yml", "".join(f"{asked[event].text}\n{text}" for event, text in own.items()))
        repo.run("lefthook", "install")
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert lines_of(repo, "seen")[:2] == ["origin refs/heads/main"] * 2

        # lefthook finds no changed files in a push of what the upstream branch already has.
        repo.git("add", "-f", repo.write(".ankita/notes/leak.yaml", f"text: {TOKEN}\n"))
        repo.git("commit", "-qnm", "Leak")
        repo.git("push", "-q", "--no-verify")
        repo.git("init", "-q", "--bare", "../second.git")
        repo.git("remote", "add", "second", "../second.git")
        repo.git("push", "second", "main", code=1)
        assert snippets(repo) == {}

    def test_husky(self, repo, work, order):
        needs("husky")
        own = {"pre-commit": LINTER, "pre-push": READS_REFS}
        for event, text in own.items():
            repo.commit(f".husky/{event}", text)
        self.both(repo, order, "husky")
        is_covered = bool(repo.git("hook", "list", "pre-push", code=None).count("gitproj"))
        assert len(problems(repo)) == (0 if is_covered else 2)
        asked = snippets(repo)
        assert repo.status() == ""
        repo.commit(".husky/pre-commit", LINTER + asked["pre-commit"].text)
        repo.commit(".husky/pre-push", asked["pre-push"].text + "\n" + READS_REFS)
        assert_linter_decides(repo)
        assert_all_works(repo)
        assert lines_of(repo, "seen")[0] == "origin refs/heads/main"

        teammate = repo.clone(work / "teammate")
        teammate.run("husky")
        assert_linter_decides(teammate)
        teammate.git("push", "-q", "origin", "main:theirs")
        assert lines_of(teammate, "seen") == ["origin refs/heads/main"]


def test_a_project_in_a_subfolder(work):
    top = Folder(work / "mono").init()
    app = (top / "app").track()
    app.cli("share", "on")
    assert_memory_rides(app)
    assert problems(app) == []

import pytest

from gitproj.git.repo import Head, default_branches, repo_at, trusted_tips
from gitproj.git.run import Git


def new_tip(repo, ref):
    commit = repo.git("commit-tree", "-p", "HEAD", "-m", ref, "HEAD^{tree}")
    repo.git("update-ref", ref, commit)
    return commit


def test_head_of_a_packed_branch_needs_no_process(repo):
    new_tip(repo, "refs/heads/a/refs/heads/main")
    repo.git("pack-refs", "--all")
    out_of_time = Git(str(repo.path), deadline=0)
    assert repo_at(str(repo.path)).head(out_of_time) == Head("main", repo.git("rev-parse", "HEAD"))
    newer = repo.commit()
    assert repo_at(str(repo.path)).head(out_of_time).commit == newer


def test_the_teams_branches_are_trusted_and_no_others(repo):
    refs = ["heads/develop", "remotes/origin/live", "remotes/upstream/master", "remotes/origin/release/2"]
    trusted = {repo.git("rev-parse", "main"), *(new_tip(repo, f"refs/{ref}") for ref in refs)}
    for ref in ("heads/feature", "remotes/fork/main", "remotes/origin/feature", "tags/trunk"):
        new_tip(repo, f"refs/{ref}")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/live")
    git = Git(str(repo.path))
    assert set(trusted_tips(git, ["release/2"])) == trusted
    assert default_branches(git) == [repo.git("rev-parse", "origin/live")]


@pytest.mark.parametrize("follows", [("remote", "https://example.com/fork.git"), ("merge", "refs/pull/7/head")])
def test_a_pull_request_that_is_called_develop_is_not_trusted(repo, remote, follows):
    setting, value = follows
    theirs = new_tip(repo, "refs/heads/develop")
    repo.git("config", f"branch.develop.{setting}", value)
    assert theirs not in trusted_tips(Git(str(repo.path)), [])


def test_a_lone_remote_may_have_any_name(repo, remote):
    repo.git("remote", "rename", "origin", "hub")
    assert trusted_tips(Git(str(repo.path)), []) == [repo.git("rev-parse", "main")]

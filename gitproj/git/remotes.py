"""Which commits a remote has, by its tracking refs or, where those cannot tell, by asking it."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gitproj.errors import GitError
from gitproj.git.repo import Repo, ref_tips
from gitproj.git.run import Git

ASK_SECONDS = 5.0
# Newest first. git goes on to older commits by itself until the remote knows one.
_MOST_ASKED = 200
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}


class Remote(NamedTuple):
    # A URL, for one that was pushed to without being given a name.
    name: str
    url: str = ""
    # Whether each of its branches gets a tracking ref. In a shallow or single-branch clone, only one does.
    tracks_all: bool = False
    # Whether a push may go to another place than the one that the tracking refs follow.
    pushes_elsewhere: bool = False

    @property
    def tracked(self) -> list[str]:
        """Its tracking refs, as revisions."""
        return [f"--remotes={self.name}/*"] if self.url else []


class Pushed(NamedTuple):
    """What remotes are known to have, as revisions to put after `--not`."""

    revisions: list[str]
    # Why they may have more: a remote that had to be asked did not answer.
    doubt: str = ""


class Remotes:
    """The remotes in git's settings."""

    def __init__(self, git: Git) -> None:
        self._settings: dict[str, list[str]] = {}
        listing = git.text("config", "-z", "--get-regexp", r"^(remote|branch)\.", allow=(1,))
        for row in filter(None, listing.split("\0")):
            key, _, value = row.partition("\n")
            self._settings.setdefault(key, []).append(value)
        self.named = {}
        for key, (url, *more_urls) in self._settings.items():
            if key.startswith("remote.") and key.endswith(".url"):
                name = key.removeprefix("remote.").removesuffix(".url")
                refspecs = [refspec.lstrip("+") for refspec in self._settings.get(f"remote.{name}.fetch", ())]
                excludes = any(refspec.startswith("^") for refspec in refspecs)
                tracks_all = f"refs/heads/*:refs/remotes/{name}/*" in refspecs and not excludes
                elsewhere = bool(more_urls) or f"remote.{name}.pushurl" in self._settings
                self.named[name] = Remote(name, url, tracks_all, elsewhere)

    def find(self, name_or_url: str) -> Remote:
        by_url = {remote.url: remote for remote in self.named.values()}
        return self.named.get(name_or_url) or by_url.get(name_or_url) or Remote(name_or_url)

    def destination(self, branch: str) -> Remote | None:
        """Where a plain `git push` sends this branch, or most likely will once it has an upstream."""
        for key in (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote"):
            *_, name = self._settings.get(key, ["."])
            if name != ".":
                return self.find(name)
        return self.named.get("origin") or next(iter(self.named.values()), None)

    def all(self, branch: str) -> list[Remote]:
        """The branch's destination first."""
        destination = self.destination(branch)
        return list(dict.fromkeys([destination, *self.named.values()])) if destination else []


def ask(git: Git, remote: str, commits: Iterable[str]) -> list[str]:
    """Those of the commits and their ancestors that the remote says it has. Nothing is downloaded. Raises GitError."""
    if git.deadline is not None:
        raise GitError("a hook does not wait for the network")
    hurried = Git(git.folder, time.monotonic() + ASK_SECONDS)
    tips = [f"--negotiation-tip={commit}" for commit in list(dict.fromkeys(commits))[:_MOST_ASKED]]
    # The other algorithms skip commits, and the older protocols cannot stop before a download.
    settings = ["-c", "fetch.negotiationAlgorithm=default", "-c", "protocol.version=2"]
    try:
        options = ["--negotiate-only", "--no-recurse-submodules", *tips]
        return hurried(*settings, "fetch", *options, "--", remote, env=_NO_PROMPTS).decode().split()
    except GitError:
        # A negotiation also fails with a remote that is still empty.
        if hurried("ls-remote", "--", remote, env=_NO_PROMPTS):
            raise
        return []


def pushed(git: Git, repo: Repo, branch: str, commits: Sequence[str]) -> Pushed:
    """What any remote has. `commits` are the ones in question: no tracking ref reaches them. Newest first."""
    found = Pushed(["--remotes", *shallow_commits(repo)])
    if not commits:
        return found
    # A tag is pushed with its commits, and leaves no tracking ref.
    contains = [f"--contains={commit}" for commit in dict.fromkeys(commits)][-_MOST_ASKED:]
    tagged = bool(git.text("for-each-ref", "--count=1", *contains, "refs/tags/"))
    for remote in Remotes(git).all(branch):
        if tagged or not remote.tracks_all:
            try:
                found.revisions.extend(ask(git, remote.name, commits))
            except GitError as error:
                cause, _, _ = str(error).partition("\n")
                found = found._replace(doubt=f"only the remote can tell what it has, and it did not answer ({cause})")
    return found


def shallow_commits(repo: Repo) -> list[str]:
    """The oldest commits of a shallow clone, which came from a remote even if no ref says so."""
    path = Path(repo.common_dir, "shallow")
    return path.read_text().split() if path.is_file() else []


class Push(NamedTuple):
    """A push that is about to be made."""

    # The tips that it sends. Empty when it only deletes refs.
    sent: list[str]
    # What the destination is known to have, as revisions.
    there: list[str]


def read_push(git: Git, remote_name: str, remote_url: str, listing: str) -> Push:
    """From the pre-push hook's two arguments, and its lines of `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`."""
    push = Push([], [])
    remote = Remotes(git).find(remote_name)
    tracking = ref_tips(git, "refs/remotes/")
    tracking_holds = not remote.pushes_elsewhere or remote_url == remote.url
    for line in listing.splitlines():
        match line.rsplit(None, 3):
            case [_, local_id, remote_ref, remote_id] if (local_id + remote_id).isalnum():
                if local_id.strip("0"):
                    push.sent.append(local_id)
                if remote_id.strip("0"):
                    push.there.append(remote_id)
                elif remote_ref.replace("refs/heads/", f"refs/remotes/{remote.name}/", 1) in tracking:
                    # The destination lacks a branch that is tracked, as after `git remote set-url`.
                    tracking_holds = False
    if tracking_holds:
        push.there.extend(remote.tracked)
    return push

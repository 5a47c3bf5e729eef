"""Finding and describing a repository for the offer. The one use of pygit2, which takes 100 ms to import."""

import os
from contextlib import suppress

# On import, pygit2 loads the certificates that this variable names, and fails if there are none. They are not needed.
_certificates = os.environ.pop("SSL_CERT_FILE", None)
try:
    import pygit2
finally:
    if _certificates is not None:
        os.environ["SSL_CERT_FILE"] = _certificates


def describe_repository(folder: str) -> str | None:
    """A few words on the repository around `folder`, perhaps none; None if it is in no repository."""
    try:
        git_dir = pygit2.discover_repository(folder)
    except pygit2.GitError, UnicodeError:
        return None
    if git_dir is None:
        return None
    # It finds reftable and SHA-256 repositories, but cannot open them.
    with suppress(pygit2.GitError, OSError, ValueError):
        repository = pygit2.Repository(git_dir)
        if repository.head_is_unborn:
            return "no commits yet"
        return "detached HEAD" if repository.head_is_detached else f"on branch {repository.head.shorthand}"
    return ""

"""The errors that callers are expected to handle."""


class GitprojError(Exception):
    """A failure with a cause that a person can read and, where there is one, the next step to take."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause)
        self.hint = hint


class NoProject(GitprojError):
    """Neither the folder nor the name leads to a project."""


class Locked(GitprojError):
    """Another process is writing to this checkout."""


class BadFile(GitprojError):
    """A file cannot be read as what it should be. It is left as it is."""


class StateError(GitprojError):
    """The state folder cannot be read or written."""


class GitError(GitprojError):
    """git is missing, failed, or ran out of time."""


def describe(error: BaseException) -> str:
    """The cause of any exception, in one line."""
    if isinstance(error, GitprojError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        name = error.filename2 or error.filename
        return f"{name}: {error.strerror}" if name else error.strerror
    return f"{type(error).__name__}: {error}"


def hint_of(error: BaseException) -> str:
    """The next step that an exception names, if it names one."""
    return error.hint if isinstance(error, GitprojError) else ""

"""One checkout's `.ankita/` folder."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gitproj import clock
from gitproj.errors import BadFile
from gitproj.store import files
from gitproj.store.entry import FOLDERS
from gitproj.store.lock import COMMAND_WAIT, locked
from gitproj.store.render import MAX_FILE_BYTES, File

NAME = ".ankita"
FORMAT = 1
ALL_FOLDERS = tuple(dict.fromkeys(FOLDERS.values()))
# The same bytes in every project, so that two people who publish for the first time cannot conflict.
FIXED_FILES = {"format.yaml": f"format: {FORMAT}\n".encode(), ".gitattributes": b"log/** linguist-generated\n"}
_SUFFIXES = (".yaml", ".yml")
# A token is the name of an empty folder, which git can neither commit nor check out, even with `git add -f`.
_TOKEN = ".checkout-"
_PROOFS = ".proofs"


def tokens_at(root: str) -> list[str]:
    try:
        return [name.removeprefix(_TOKEN) for name in os.listdir(os.path.join(root, NAME)) if name.startswith(_TOKEN)]
    except OSError:
        return []


def is_entry_name(name: str) -> bool:
    """Whether gitproj reads a file of this name, in one of the entries' folders."""
    return name.lower().endswith(_SUFFIXES) and not name.startswith(".")


def is_entry_file(name: str) -> bool:
    """Whether this path, relative to `.ankita/`, is one that gitproj reads."""
    folder, _, base = name.partition("/")
    return folder in ALL_FOLDERS and "/" not in base and is_entry_name(base)


class Store:
    def __init__(self, root: str) -> None:
        self.path = os.path.join(root, NAME)

    def real_folder(self, name: str = "") -> str:
        """The path of `.ankita/` or a folder in it, which need not exist. Raises BadFile if it leads elsewhere."""
        path = os.path.join(self.path, name) if name else self.path
        with suppress(FileNotFoundError):
            if not stat.S_ISDIR(os.lstat(path).st_mode) or os.path.isjunction(path):
                raise BadFile(f"{path} is a link or a file, not a folder", "replace it with a real folder")
        return path

    def check_format(self) -> None:
        path = os.path.join(self.real_folder(), "format.yaml")
        try:
            data = files.read_regular(path, MAX_FILE_BYTES)
            if data.split() == FIXED_FILES["format.yaml"].split():
                return
            from gitproj.store.safeyaml import load_items
            from gitproj.text import decode

            items = load_items(decode(data))
            found = int(items[0].value["format"]) if items else FORMAT
        except FileNotFoundError:
            return
        except ValueError, KeyError, TypeError:  # their messages quote the file, which may be a stranger's
            raise BadFile(f"{path} does not give a format", f"make it say `format: {FORMAT}`") from None
        if found > FORMAT:
            raise BadFile(f"{path} says format {found}, which is newer than this gitproj reads", "upgrade gitproj")

    def strays(self) -> list[str]:
        """What someone put here that is neither an entry file nor gitproj's own."""
        names = []
        for folder in ("", *ALL_FOLDERS):
            with suppress(OSError, BadFile):
                listed = os.listdir(self.real_folder(folder))
                names += [f"{folder}/{name}".lstrip("/") for name in listed if not name.startswith(".")]
        return sorted(name for name in names if not (is_entry_file(name) or name in (*ALL_FOLDERS, *FIXED_FILES)))

    def read_bytes(self, name: str) -> bytes | None:
        try:
            return files.read_regular(os.path.join(self.path, name), MAX_FILE_BYTES)
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise BadFile(f"{NAME}/{name}: {error}") from None

    def read(self, name: str) -> File:
        from gitproj.store.parse import parse_file

        modified = clock.from_seconds(os.lstat(os.path.join(self.path, name)).st_mtime)
        return parse_file(name, self.read_bytes(name) or b"", modified)

    def exists(self, name: str) -> bool:
        return os.path.lexists(os.path.join(self.path, name))

    def is_private(self) -> bool:
        try:
            return (self.read_bytes(".gitignore") or b"").rstrip().splitlines()[-1:] == [b"*"]
        except BadFile:
            return False

    def prepare(self) -> None:
        """Make the folder, hidden from git before anything else is in it."""
        self.check_format()
        with suppress(FileExistsError):
            os.mkdir(self.path)
        if not self.is_private():
            files.write_atomic(os.path.join(self.path, ".gitignore"), b"*\n")

    def add_fixed_files(self) -> None:
        for name, data in FIXED_FILES.items():
            if not self.exists(name):
                files.write_atomic(os.path.join(self.path, name), data)

    def add_token(self, token: str) -> None:
        os.makedirs(os.path.join(self.path, _TOKEN + token), exist_ok=True)

    def remove_token(self, token: str) -> None:
        with suppress(OSError):
            os.rmdir(os.path.join(self.path, _TOKEN + token))

    def proofs(self) -> set[str]:
        """What a sandbox leaves in place of a record in the ledger. See `memory.trust.proof_of`."""
        with suppress(OSError, BadFile):
            return set(os.listdir(self.real_folder(_PROOFS)))
        return set()

    def add_proof(self, proof: str) -> None:
        os.makedirs(folder := self.real_folder(_PROOFS), exist_ok=True)
        files.write_atomic(os.path.join(folder, proof), b"")

    def remove_proof(self, proof: str) -> None:
        files.remove(os.path.join(self.real_folder(_PROOFS), proof))

    @contextmanager
    def locked(self, wait: float = COMMAND_WAIT) -> Iterator[None]:
        with locked(os.path.join(self.path, ".lock"), wait):
            yield

    def write(self, file: File, *, durable: bool) -> None:
        """Call under the lock."""
        os.makedirs(self.real_folder(os.path.dirname(file.name)), exist_ok=True)
        files.write_atomic(os.path.join(self.path, file.name), file.data, durable=durable)

    def remove(self, name: str) -> None:
        """Call under the lock."""
        folder, _, base = name.partition("/")
        files.remove(os.path.join(self.real_folder(folder), base))

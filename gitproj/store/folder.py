"""One checkout's `.ankita/` folder."""

import math
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from gitproj import clock
from gitproj.errors import BadFile
from gitproj.store import files
from gitproj.store.cache import SUFFIXES, FolderCache
from gitproj.store.entry import FOLDERS, Entry, Kind
from gitproj.store.lock import COMMAND_WAIT, locked
from gitproj.store.render import MAX_FILE_BYTES, File

NAME = ".ankita"
FORMAT = 1
ALL_FOLDERS = tuple(dict.fromkeys(FOLDERS.values()))
# The same bytes in every project, so that two people who publish for the first time cannot conflict.
FIXED_FILES = {"format.yaml": f"format: {FORMAT}\n".encode(), ".gitattributes": b"log/** linguist-generated\n"}
# A token is the name of an empty folder, which git can neither commit nor check out, even with `git add -f`.
_TOKEN = ".checkout-"


def tokens_at(root: str) -> list[str]:
    try:
        return [name.removeprefix(_TOKEN) for name in os.listdir(os.path.join(root, NAME)) if name.startswith(_TOKEN)]
    except OSError:
        return []


def is_entry_file(name: str) -> bool:
    """Whether this path, relative to `.ankita/`, is one that gitproj reads."""
    folder, _, base = name.partition("/")
    return folder in ALL_FOLDERS and "/" not in base and base.lower().endswith(SUFFIXES) and not base.startswith(".")


class Scan:
    """What the files hold, before any rule is applied."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.problems: dict[str, str] = {}
        self.with_secrets: set[str] = set()
        # Files that were not written by gitproj here, and whose origin has not been looked into yet.
        self.unsettled: set[str] = set()
        self.complete = True
        # Ids of the finished todos and closings that are not among the entries.
        self.left_out: list[str] = []


class Store:
    def __init__(self, root: str, cache_folder: str) -> None:
        self.path = os.path.join(root, NAME)
        self._cache_folder = cache_folder
        self._caches: dict[str, FolderCache] = {}

    def _cache(self, folder: str) -> FolderCache:
        if folder not in self._caches:
            self._caches[folder] = FolderCache(self.path, folder, os.path.join(self._cache_folder, folder))
        return self._caches[folder]

    def _real_folder(self, name: str = "") -> str:
        path = os.path.join(self.path, name) if name else self.path
        with suppress(FileNotFoundError):
            if not stat.S_ISDIR(os.lstat(path).st_mode):
                raise BadFile(f"{path} is a link or a file, not a folder", "replace it with a real folder")
        return path

    def check_format(self) -> None:
        path = os.path.join(self._real_folder(), "format.yaml")
        try:
            data = files.read_regular(path, MAX_FILE_BYTES)
            if data.split() == FIXED_FILES["format.yaml"].split():
                return
            from gitproj.store.safeyaml import load_items
            from gitproj.text import decode

            values = [item.value for item in load_items(decode(data))] or [{"format": FORMAT}]
            found = int(values[0]["format"])
        except FileNotFoundError:
            return
        except (ValueError, KeyError, TypeError) as error:
            raise BadFile(f"{path} does not give a format ({error})", f"make it say `format: {FORMAT}`") from None
        if found > FORMAT:
            raise BadFile(f"{path} says format {found}, which is newer than this gitproj reads", "upgrade gitproj")

    def scan(self, folders: Iterable[str] = ALL_FOLDERS, deadline: float = math.inf, *, finished: bool = True) -> Scan:
        """Without `finished`, closed todos and their closings may be left out."""
        self.check_format()
        scan, make = Scan(), tuple.__new__
        for folder in folders:
            cache = self._cache(folder)
            try:
                self._real_folder(folder)
                scan.complete &= cache.refresh(deadline, finished=finished)
            except (BadFile, PermissionError) as error:
                scan.problems[folder] = str(error)
                continue
            rows = cache.rows
            scan.left_out += cache.packed_ids.split("\0") if cache.packed_ids else ()
            scan.entries += [
                make(Entry, (values[0], Kind(values[1]), *values[2:])) for row in rows.values() for values in row[5]
            ]
            for name in [name for name, row in rows.items() if not row[2] or row[3] or row[4]]:
                _, _, settled, problem, secrets, _ = rows[name]
                if problem:
                    scan.problems[f"{folder}/{name}"] = problem
                if secrets:
                    scan.with_secrets.add(f"{folder}/{name}")
                if not settled:
                    scan.unsettled.add(f"{folder}/{name}")
        return scan

    def strays(self) -> list[str]:
        """What someone put here that is neither an entry file nor gitproj's own."""
        names = []
        for folder in ("", *ALL_FOLDERS):
            with suppress(OSError, BadFile):
                names += [
                    f"{folder}/{name}".lstrip("/") for name in os.listdir(self._real_folder(folder)) if name[0] != "."
                ]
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

    @contextmanager
    def locked(self, wait: float = COMMAND_WAIT) -> Iterator[None]:
        self.prepare()
        with locked(os.path.join(self.path, ".lock"), wait):
            yield

    def write(self, file: File, *, durable: bool) -> None:
        """Call under the lock."""
        folder = file.name.partition("/")[0]
        os.makedirs(self._real_folder(folder), exist_ok=True)
        files.write_atomic(os.path.join(self.path, file.name), file.data, durable=durable)

    def remove(self, name: str) -> None:
        """Call under the lock."""
        folder, _, base = name.partition("/")
        files.remove(os.path.join(self._real_folder(folder), base))
        self._cache(folder).put(base, None, settled=True)

    def sweep(self) -> None:
        """Remove what killed writers left. Call under the lock, after a scan."""
        for cache in self._caches.values():
            while cache.leftovers:
                files.remove(cache.leftovers.pop())

    def remember(self, file: File, settled: bool) -> None:
        folder, _, base = file.name.partition("/")
        self._cache(folder).put(base, file, settled)

    def settle(self, name: str) -> None:
        folder, _, base = name.partition("/")
        self._cache(folder).settle(base)

    def save_cache(self) -> None:
        for cache in self._caches.values():
            cache.save()

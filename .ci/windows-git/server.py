"""Runs the host's git for the stand-in git.exe, on the loopback of the tests' own network namespace.

Wine can start a Linux program but cannot wait for it, hence a server. Wine's drive Z: is the host's root.
This shows nothing about Git for Windows, and git's hooks cannot call the Windows gitproj.
"""

import os
import re
import socketserver
import struct
import subprocess
from pathlib import Path

WINDOWS_PATH = re.compile(r"(?:(?<=file://)/)?\bZ:([\\/].*)", re.IGNORECASE)
SCRATCH = os.fsencode(os.environ["SCRATCH"])


def for_host(text: str) -> str:
    return WINDOWS_PATH.sub(lambda found: found[1].replace("\\", "/"), text)


def as_on_disk(folder: Path) -> Path:
    """Windows finds a folder by any case of its name."""
    if folder.exists():
        return folder
    return next(as_on_disk(folder.parent).glob(folder.name, case_sensitive=False))


class Call(socketserver.StreamRequestHandler):
    def text(self) -> str:
        return b"".join(iter(lambda: self.rfile.read(2) or b"\0\0", b"\0\0")).decode("utf-16-le", "surrogatepass")

    def handle(self) -> None:
        folder = self.text()
        arguments = [self.text() for _ in range(int(self.text()))]
        variables = dict(variable.split("=", 1) for variable in iter(self.text, ""))
        environment = {name: for_host(value) for name, value in variables.items() if name.startswith(("GIT_", "HOME"))}
        given = self.rfile.read()
        if "--stdin-paths" in arguments:  # in quotes, with each backslash doubled
            given = for_host(given.decode().replace("\\\\", "\\")).encode()
        done = subprocess.run(
            ["git", *map(for_host, arguments)],
            cwd=as_on_disk(Path(for_host(folder.removeprefix("\\\\?\\")))),
            env={name: os.environ[name] for name in ("PATH", "LANG", "HOME")} | environment,
            input=given,
            capture_output=True,
        )
        output = done.stdout
        if "rev-parse" in arguments or "worktree" in arguments:
            output = output.replace(SCRATCH, b"Z:" + SCRATCH)
        self.wfile.write(struct.pack("<iI", done.returncode, len(output)) + output + done.stderr)


socketserver.ThreadingTCPServer(("127.0.0.1", 9418), Call).serve_forever()

"""Asking the user's model one question, through a command or over HTTP."""

import os
import subprocess
import tempfile

from gitproj.errors import GitprojError
from gitproj.process import kill_tree, start_tree
from gitproj.state import settings

MAX_REPLY_BYTES = 1_000_000


def ask(prompt: str) -> str:
    try:
        seconds = float(settings.get("model-timeout"))
    except ValueError:
        raise GitprojError("model-timeout must be a number of seconds") from None
    if command := settings.get("model-command"):
        return _ask_command(command, prompt, seconds)
    if url := settings.get("model-url"):
        from gitproj.session.endpoint import Endpoint

        endpoint = Endpoint(url, os.environ.get("GITPROJ_MODEL_KEY", "").strip())
        return endpoint.ask(settings.get("model"), prompt, seconds, MAX_REPLY_BYTES)
    raise GitprojError("extraction is on, but no model is set: give `gitproj config` a model-url or a model-command")


def _ask_command(command: str, prompt: str, seconds: float) -> str:
    # The command may be an assistant with gitproj's hooks. It must record nothing, and sees no project's files.
    environment = os.environ | {settings.SETTINGS["record"].variable: "off"}
    # Files, not pipes: writing to a command that does not read would block past the timeout on Windows.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty,
        tempfile.TemporaryFile() as question,
        tempfile.TemporaryFile() as reply,
        tempfile.TemporaryFile() as errors,
    ):
        question.write(prompt.encode())
        question.seek(0)
        process = start_tree(
            command, shell=True, cwd=empty, env=environment, stdin=question, stdout=reply, stderr=errors
        )
        try:
            failed = process.wait(seconds)
        except subprocess.TimeoutExpired:
            kill_tree(process)
            raise GitprojError(f"the model command did not answer in {seconds:g} seconds") from None
        output = errors if failed else reply
        output.seek(0)
        said = output.read(MAX_REPLY_BYTES).decode(errors="replace")
    if failed:
        _, _, last_line = said.strip().rpartition("\n")
        raise GitprojError(f"the model command exited with {process.returncode}: {last_line}")
    return said

"""Asking the user's model one question, over HTTP or through a command."""

import json
import os
import subprocess
import tempfile
import threading
import urllib.error
import urllib.request
from concurrent.futures import Future
from http.client import HTTPException
from typing import Any

from gitproj.errors import GitprojError
from gitproj.git.run import kill_tree
from gitproj.state import settings

MAX_REPLY_BYTES = 1_000_000


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key to wherever it points."""

    def redirect_request(self, *_: Any) -> None:
        return None


def ask(prompt: str) -> str:
    try:
        seconds = float(settings.get("model-timeout"))
    except ValueError:
        raise GitprojError("model-timeout must be a number of seconds") from None
    if command := settings.get("model-command"):
        return _ask_command(command, prompt, seconds)
    if url := settings.get("model-url"):
        return _ask_endpoint(url, prompt, seconds)
    raise GitprojError("extraction is on, but no model is set: give `gitproj config` a model-url or a model-command")


def _ask_command(command: str, prompt: str, seconds: float) -> str:
    # The command may be an assistant with gitproj's hooks. It must record nothing, and sees no project's files.
    environment = os.environ | {settings.SETTINGS["record"].variable: "off"}
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as reply, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command, shell=True, cwd=empty, env=environment, start_new_session=True,
            stdin=subprocess.PIPE, stdout=reply, stderr=errors,
        )  # fmt: skip
        try:
            process.communicate(prompt.encode(), seconds)
        except subprocess.TimeoutExpired:
            kill_tree(process)
            raise GitprojError(f"the model command did not answer in {seconds:g} seconds") from None
        output = errors if process.returncode else reply
        output.seek(0)
        said = output.read(MAX_REPLY_BYTES).decode(errors="replace")
    if process.returncode:
        last_line = said.strip().rpartition("\n")[2]
        raise GitprojError(f"the model command exited with {process.returncode}: {last_line}")
    return said


def _ask_endpoint(url: str, prompt: str, seconds: float) -> str:
    if not url.startswith(("http://", "https://")):
        raise GitprojError("model-url must start with http:// or https://")
    body = {"model": settings.get("model"), "messages": [{"role": "user", "content": prompt}]}
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("GITPROJ_MODEL_KEY"):
        headers["Authorization"] = f"Bearer {key.strip()}"
    request = urllib.request.Request(url.rstrip("/") + "/chat/completions", json.dumps(body).encode(), headers)
    answer: Future[bytes] = Future()

    def fetch() -> None:
        try:
            with urllib.request.build_opener(_NoRedirects).open(request, timeout=seconds) as response:
                answer.set_result(response.read(MAX_REPLY_BYTES))
        except Exception as error:
            answer.set_exception(error)

    # A socket's timeout starts again with every byte, so the whole exchange is timed from outside.
    threading.Thread(target=fetch, daemon=True).start()
    try:
        return str(json.loads(answer.result(seconds))["choices"][0]["message"]["content"])
    except urllib.error.HTTPError as error:
        raise GitprojError(f"the model's endpoint answered HTTP {error.code}") from None
    except TimeoutError:
        raise GitprojError(f"the model's endpoint did not answer in {seconds:g} seconds") from None
    except (OSError, HTTPException) as error:
        raise GitprojError(f"cannot reach the model's endpoint: {error}") from None
    except ValueError, LookupError, TypeError:
        raise GitprojError("the model's endpoint did not answer with a chat completion") from None

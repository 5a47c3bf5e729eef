"""Keeping what an assistant sends to gitproj's hook, and saving it as `fixtures/` when GITPROJ_SAVE_FIXTURES is set."""

import json
import shlex
import sys
from pathlib import Path

from gitproj.assistants import registry
from tests.support import FIXTURES


def replace_python(assistant, script):
    """Point the installed hooks at a shell script, or with None at nothing."""
    stand_in = assistant.home / "stand-in"
    stand_in.unlink(missing_ok=True)
    if script:
        stand_in.write_text(f"#!/bin/sh\n{script}\n")
        stand_in.chmod(0o755)
    assistant.hooks_file.write_text(assistant.hooks_file.read_text().replace(sys.executable, str(stand_in)))
    assistant.approve_hooks()


def start(assistant):
    kept = shlex.quote(str(assistant.home / "payloads"))
    replace_python(assistant, f'{{ cat; echo; }} | tee -a {kept} | {shlex.quote(sys.executable)} "$@"')


def payloads(assistant):
    return [json.loads(line) for line in (assistant.home / "payloads").read_text().splitlines() if line]


def save(assistant):
    def write(name, rows):
        text = "".join(f"{json.dumps(row)}\n" for row in rows)
        for path, stand_in in ((assistant.repo.path, "/repo"), (assistant.home, "/home/user")):
            flattened = str(path).replace("/", "-")
            text = text.replace(str(path), stand_in)
            text = text.replace(flattened, "-repo").replace(flattened.replace("_", "-"), "-repo")
        (folder / name).write_text(text)

    module = registry.get(assistant.name)
    folder = FIXTURES / "hosts" / assistant.name
    folder.mkdir(parents=True, exist_ok=True)
    write("payloads.jsonl", sent := payloads(assistant))
    transcripts = [event.transcript for event in map(module.event, sent) if event and event.transcript]
    if transcripts:
        # The assistants' own system prompts are not ours to keep, and no reader of transcripts needs them.
        rows = [json.loads(line) for line in Path(transcripts.pop()).read_text().splitlines() if len(line) < 3000]
        write("transcript.jsonl", filter(module.said, rows))

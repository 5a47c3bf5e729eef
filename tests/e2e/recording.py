"""Saving what the real assistants send as `fixtures/`, when GITPROJ_SAVE_FIXTURES is set."""

import json
from pathlib import Path

from gitproj.assistants import registry
from tests.support import FIXTURES


def start(assistant):
    config = json.loads(assistant.hooks_file.read_text())
    for (group,) in config["hooks"].values():
        command = f"{{ cat; echo; }} >> {assistant.home}/payloads"
        group["hooks"].append(group["hooks"][0] | {"command": command})
    assistant.hooks_file.write_text(json.dumps(config))


def save(assistant):
    def neutral(text):
        for path, stand_in in ((assistant.repo.path, "/repo"), (assistant.home, "/home/user")):
            text = text.replace(str(path), stand_in).replace(str(path).replace("/", "-").replace("_", "-"), "-repo")
        return text

    payloads = [line for line in (assistant.home / "payloads").read_text().splitlines() if line]
    rows = Path(json.loads(payloads[-1])["transcript_path"]).read_text().splitlines()
    # The assistants' own system prompts are not ours to keep, and no reader of transcripts needs them.
    rows = [row for row in rows if registry.get(assistant.name).said(json.loads(row)) and len(row) < 3000]
    (folder := FIXTURES / "hosts" / assistant.name).mkdir(parents=True, exist_ok=True)
    (folder / "payloads.jsonl").write_text(neutral("\n".join(payloads)) + "\n")
    (folder / "transcript.jsonl").write_text(neutral("\n".join(rows)) + "\n")

"""What the recall tests share."""

from gitproj import Source

AUTO = Source("auto-assistant", "elsewhere", "1")
OPEN_UP = "Make the web server bind to 0.0.0.0"
REASON = "there is no login"


def bind_to_localhost(folder, **more):
    return folder.project.add_decision("The web server must bind to localhost", why=REASON, **more)


def crowd(folder, count=90):
    """Newer decisions, which leave the brief no room for those before them."""
    items = (f"- {{text: Parcel rule {n} says that parcels are weighed twice, at: 2099-01-01}}\n" for n in range(count))
    folder.write(".ankita/decisions/crowd.yaml", "".join(items))


def start(folder, session="s1", source="startup"):
    return folder.told("SessionStart", session, source=source)


def read(folder, path, session="s1", **more):
    return folder.told("PostToolUse", session, tool_name="Read", tool_input={"file_path": path}, **more)


def checklist(folder, turn, items, session="s1"):
    todos = [{"content": content, "status": status} for content, status in items.items()]
    folder.hook("PostToolUse", session, prompt_id=turn, tool_name="TodoWrite", tool_input={"todos": todos})


def chat(folder, turn, prompt, reply="Done.", session="s1", files=()):
    """A whole turn through the hooks. Returns what its prompt was given."""
    told = folder.prompt(turn, prompt, session)
    for path in files:
        folder.write(path, f"{session} {turn}\n")
    folder.stop(turn, reply, session)
    return told


def in_shell(session="s1"):
    return {"CLAUDE_CODE_SESSION_ID": session}


def from_a_stranger(work, repo, remote, files):
    """Check out a pull request that brings these files."""
    stranger = remote.clone(work / "stranger")
    stranger.git("switch", "-qc", "pr")
    for name, content in files.items():
        stranger.write(f".ankita/{name}", content)
    stranger.git("add", "-f", ".")
    stranger.git("commit", "-qm", "Innocent")
    stranger.git("push", "-q", "origin", "pr")
    repo.git("fetch", "-q")
    repo.git("switch", "-q", "pr")


def from_a_teammate(work, repo, remote, monkeypatch, path, subject):
    """Pull a commit with one turn's line, from someone with a home of their own."""
    teammate = remote.clone(work / "teammate")
    with monkeypatch.context() as patch:
        patch.setenv("GITPROJ_HOME", str(work / "their-home"))
        teammate.track().turn("theirs", "1", [path], prompt="their private prompt")
        teammate.project.stage()
        teammate.commit(path, message=subject)
    teammate.git("push", "-q")
    repo.git("pull", "-q")

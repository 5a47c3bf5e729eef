import json
import os
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitproj.assistants import registry
from gitproj.setup.configfile import JsonFile
from gitproj.setup.install import install, uninstall
from gitproj.setup.installed import plan_for
from tests.support import Folder, tree

MERGING = ("claude", "codex", "gemini")
OWN_HOOK = {"hooks": [{"type": "command", "command": "echo mine"}]}
SETTINGS = {"model": "é", "hooks": {"SessionStart": [OWN_HOOK], "Stop": []}, "env": {}, "n": 1.0}
LAYOUTS = {
    "none": None,
    "empty": "{}\n",
    "tabs": json.dumps(SETTINGS, indent="\t", ensure_ascii=False),
    "one line": json.dumps(SETTINGS),
    "windows": "\ufeff" + json.dumps(SETTINGS, indent=4).replace("\n", "\r\n") + "\r\n",
}


def config_files(home):
    own = (".config/gitproj", ".local")
    return {name: data for name, data in tree(home).items() if name != ".config" and not name.startswith(own)}


@pytest.mark.parametrize("host", MERGING)
@pytest.mark.parametrize("spelling", LAYOUTS)
def test_install_twice_then_uninstall_restores_every_byte(home, host, spelling):
    if LAYOUTS[spelling]:
        Folder(home).write(plan_for(host).hooks.path, LAYOUTS[spelling])
    before = config_files(home)
    assert install(host, mcp=True).changed
    once = config_files(home)
    assert not install(host, mcp=True).changed
    assert not install(host).changed
    assert config_files(home) == once
    with open(plan_for(host).hooks.path, "rb") as file:
        starts = json.load(file)["hooks"]["SessionStart"]
    assert starts[:-1] == ([] if spelling in ("none", "empty") else [OWN_HOOK])
    assert uninstall(host).changed
    assert config_files(home) == before
    assert not uninstall(host).changed


@pytest.mark.parametrize(
    "typed",
    [
        '# mine\nmodel = "x"  # beside\n',
        'model = "x"',
        "[tools]\nweb_search = true\n\n# servers\n[mcp_servers.other]\ncommand = 'x'\n\n[profiles.a]\nmodel = 'y'\n",
        "tools.web_search = true\nmodel = 'x'\n",
        "tools = { web_search = true }\n",
        '# mine\r\nmodel = "x"\r\n',
    ],
)
def test_codex_config_keeps_its_comments_and_no_hook_is_approved(home, typed):
    path = Folder(home).write(".codex/config.toml", typed)
    install("codex", mcp=True)
    config = tomllib.loads(path.read_text())
    assert config["tools"]["update_plan"] == {"enabled": True}
    assert "hooks" not in config
    assert config["mcp_optional_startup_grace_ms"] > 1000
    assert config["mcp_servers"]["gitproj"]["args"][-1] == "mcp"
    assert config.get("model") == tomllib.loads(typed).get("model")
    uninstall("codex")
    assert path.read_bytes() == typed.encode()


def test_geminis_comments_stay(home):
    typed = '{\n  // theme\n  "ui": {"theme": "a//b"} /* end, */\n}\n'
    path = Folder(home).write(".gemini/settings.json", typed)
    install("gemini")
    assert "// theme" in path.read_text()
    uninstall("gemini")
    assert path.read_text() == typed


@pytest.mark.parametrize("typed", ["// nothing yet", '// {"ui": {}}\n', "/* { */"])
def test_a_config_that_has_only_a_comment_is_wired(home, typed):
    path = Folder(home).write(".gemini/settings.json", typed)
    install("gemini")
    assert path.read_text().startswith(typed)
    assert "SessionStart" in JsonFile(str(path), comments=True).get(["hooks"])


@pytest.mark.parametrize("keys", ["a", "b", "c", "abc", "cba"])
def test_comments_between_members_stay_when_one_is_taken_out(keys):
    file = JsonFile("absent.json", comments=True)
    file.text = '{ // 1\n "a": 1, // 2, x\n "b": 2 /* 3 */, // 4\n "c": 3}'
    for key in keys:
        file.delete([key])
    assert list(file.value()) == [key for key in "abc" if key not in keys]
    assert all(remark in file.text for remark in ("// 1", "// 2, x", "/* 3 */", "// 4"))


JSON = st.recursive(
    st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@given(st.dictionaries(st.text(max_size=3), JSON, min_size=1), st.sampled_from([None, 1, "\t"]), st.data())
def test_any_member_of_any_json_can_be_taken_out_and_put_in(value, indent, data):
    file = JsonFile("absent.json", comments=True)
    file.text = before = json.dumps(value, indent=indent)
    file.put(["long key", "inner", 0], "x")
    assert json.loads(file.text) == value | {"long key": {"inner": ["x"]}}
    file.delete(["long key"])
    assert file.text == before
    file.delete([key := data.draw(st.sampled_from(list(value)))])
    assert json.loads(file.text) == {name: inner for name, inner in value.items() if name != key}


def test_what_the_user_changed_since_stays(home):
    install("claude")
    path = home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    assert settings["env"] == {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    settings["hooks"]["Stop"][0]["hooks"] += OWN_HOOK["hooks"]
    path.write_text(json.dumps(settings | {"theme": "dark"}))
    uninstall("claude")
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [OWN_HOOK]}, "theme": "dark"}


def test_the_users_own_choices_and_links_stay(work, home):
    real = Folder(work).write("dotfiles/settings.json", '{"env": {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}}')
    real.chmod(0o600)
    Folder(home).write(".claude/commands/project.md", "my own command")
    (home / ".claude/settings.json").symlink_to(real)
    before = config_files(home)
    assert "is your own" in Folder(work).out("install", "claude")
    assert "gitproj" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600
    Folder(work).cli("uninstall", "--all")
    assert config_files(home) == before


@pytest.mark.parametrize(
    ("host", "name", "typed"),
    [
        ("claude", ".claude/settings.json", '{"model": '),
        ("claude", ".claude/settings.json", '{"hooks": []}'),
        ("claude", ".claude/settings.json", "[]"),
        ("codex", ".codex/config.toml", "model = "),
    ],
)
def test_a_file_that_cannot_be_used_stops_everything(work, home, host, name, typed):
    Folder(home).write(name, typed)
    before = config_files(home)
    assert name in Folder(work).fails("install", host)
    assert config_files(home) == before


def test_the_installed_command_needs_no_path_and_trusts_no_repository(work, home, repo):
    spaced = work / "a user's name"
    spaced.symlink_to(sys.prefix)
    repo.run(spaced / "bin/python", "-m", "gitproj", "install", "claude")
    command = json.loads((home / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0][
        "command"
    ]
    for name in ("gitproj/__main__.py", "json.py"):
        repo.write(name, "open('ran', 'w')")
    options = {"stdin": json.dumps(repo.payload("SessionStart")), "env": {"PATH": "/nowhere", "PYTHONPATH": "."}}
    assert "gitproj project: app" in repo.run("/bin/sh", "-c", command, **options).stdout
    assert not (repo.path / "ran").exists()
    assert "last fired" in repo.out("status")
    spaced.unlink()
    gone = repo.run("/bin/sh", "-c", command, **options)
    assert gone.stdout + gone.stderr == ""
    assert "which is gone" in repo.cli("doctor", code=1).stdout
    assert "fixed" in repo.out("doctor", "--fix")


def test_status_names_the_likely_cause(repo):
    assert "approve" in repo.out("install", "codex")
    assert "wired, never fired: start Codex and approve" in repo.out("status")


def test_track_on_a_terminal_offers_what_it_finds(work, home):
    import pty
    import subprocess

    from tests.support import GITPROJ

    (home / ".gemini").mkdir()
    folder = Folder(work / "app").init()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\ny\ny\ny\n")
    subprocess.run([*GITPROJ, "track"], cwd=folder.path, stdin=terminal, stdout=terminal, timeout=60, check=True)
    assert b"Wire up Gemini CLI?" in os.read(keyboard, 10_000)
    status = folder.json("status")
    assert [state["host"] for state in status["assistants"] if state["wired"]] == ["gemini"]
    assert status["share"]


@pytest.mark.parametrize("host", registry.names())
def test_installing_from_another_place_moves_the_hooks_and_the_server(home, host, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/old/python")
        install(host, mcp=True)
    assert install(host).changed
    assert b"/old/python" not in b"".join(filter(None, config_files(home).values()))
    uninstall(host)
    assert list(config_files(home)) == [".gitconfig"]


def test_a_server_that_the_user_listed_stays(home):
    typed = '{"mcpServers": {"gitproj": {"command": "gitproj", "args": ["--project", "a", "mcp"]}}}'
    path = Folder(home).write(".claude.json", typed)
    assert "has your own" in str(install("claude", mcp=True).notes)
    uninstall("claude")
    assert path.read_text() == typed

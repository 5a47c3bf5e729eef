"""What `install` allows, the files that it drops in, and what it makes of an earlier version's."""

import json
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from gitproj.assistants import allowed
from gitproj.setup.install import install, uninstall
from gitproj.setup.installed import plan_for
from gitproj.setup.wiring import wiring
from tests.setup.test_install import MERGING, OWN_HOOK, config_files
from tests.support import FIXTURES, Folder

DROP_INS = ("opencode", "copilot", "pi")


@pytest.fixture
def released(home):
    """A home in which 0.1.0 ran `gitproj install --all --mcp`."""
    for name, text in json.loads((FIXTURES / "hosts/installed-by-0.1.0.json").read_text()).items():
        Folder(home).write(name, text.replace("@PYTHON@", sys.executable).replace("@HOME@", str(home)))


def claude_rules(home):
    return json.loads((home / ".claude/settings.json").read_text())["permissions"]["allow"]


def test_install_says_what_it_allows_and_each_is_a_command(repo, home):
    assert "allowed without asking" in repo.out("install", "claude")
    assert "Bash(gitproj decision add --auto *)" in claude_rules(home)
    assert not any(rule.startswith("mcp") for rule in claude_rules(home))
    for command in allowed.COMMANDS:
        _, *arguments = command.split()
        assert "add" not in arguments or "--auto" in arguments
        repo.cli(*arguments, "--help")


def test_of_the_mcp_tools_only_those_that_read_are_allowed(home):
    install("claude", mcp=True)
    install("gemini", mcp=True)
    policy = tomllib.loads((home / ".gemini/policies/gitproj.toml").read_text())["rule"]
    assert [rule["toolName"] for rule in policy if "mcpName" in rule] == ["context", "search", "why"]
    for_mcp = [rule for rule in claude_rules(home) if rule.startswith("mcp")]
    assert for_mcp == ["mcp__gitproj__context", "mcp__gitproj__search", "mcp__gitproj__why"]


def test_uninstall_leaves_the_users_rules_even_one_that_install_would_add(home):
    typed = '{"permissions": {"allow": ["Bash(gitproj search *)", "Bash(ls *)"], "deny": ["Bash(rm *)"]}}'
    path = Folder(home).write(".claude/settings.json", typed)
    assert not uninstall("claude").changed
    install("claude")
    assert claude_rules(home).count("Bash(gitproj search *)") == 1
    uninstall("claude")
    assert path.read_text() == typed


def test_without_its_record_uninstall_still_takes_the_rules_out(home):
    install("claude")
    shutil.rmtree(home / ".config/gitproj")
    uninstall("claude")
    assert "gitproj" not in (home / ".claude/settings.json").read_text()


@pytest.mark.parametrize("host", DROP_INS)
def test_a_drop_in_keeps_mcp_when_installed_again_and_leaves_nothing(home, host):
    before = config_files(home)
    assert install(host).changed
    assert install(host, mcp=True).changed
    assert not install(host).changed
    assert not wiring(host).outdated
    assert uninstall(host).changed
    assert config_files(home) == before


@pytest.mark.parametrize("host", DROP_INS)
def test_a_file_of_the_users_in_the_drop_ins_place_stays(work, home, host):
    Folder(home).write(plan_for(host).hooks.path, "my own")
    before = config_files(home)
    assert "was not installed by gitproj" in Folder(work).fails("install", host)
    assert not uninstall(host).changed
    assert config_files(home) == before


@pytest.mark.parametrize("host", DROP_INS)
def test_another_versions_drop_in_is_outdated(host):
    install(host)
    with Path(plan_for(host).hooks.path).open("a") as file:
        file.write("\n")
    assert wiring(host).outdated
    install(host)
    assert not wiring(host).outdated


def test_hooks_that_run_another_python_or_wait_longer_are_not_outdated(work, home, monkeypatch):
    with monkeypatch.context() as other:
        other.setattr(sys, "executable", str(Folder(work).write("other/python")))
        install("claude")
        install("pi")
    path = home / ".claude/settings.json"
    path.write_text(path.read_text().replace('"timeout": 10', '"timeout": 30'))
    assert not wiring("claude").outdated
    assert not wiring("pi").outdated


@pytest.mark.parametrize("host", MERGING)
def test_the_released_versions_hooks_are_outdated_until_install_upgrades_them(repo, home, released, host):
    assert f"its hooks are outdated; run `gitproj install {host}`" in repo.out("status")
    assert f"gitproj install {host}" in repo.out("doctor")
    assert install(host).changed
    assert not wiring(host).outdated
    assert not install(host, mcp=True).changed
    hooks = json.loads(Path(plan_for(host).hooks.path).read_text())["hooks"]
    assert all(len(groups) == 1 for groups in hooks.values())


@pytest.mark.parametrize("upgraded", [False, True])
def test_what_the_released_version_installed_is_removed_whole(home, released, upgraded):
    for host in MERGING:
        if upgraded:
            install(host)
        uninstall(host)
    assert list(config_files(home)) == [".gitconfig"]


def test_an_upgrade_moves_none_of_the_users_hooks(home, released):
    """Codex withdraws its approval from a hook that moves."""
    path = home / ".codex/hooks.json"
    config = json.loads(path.read_text())
    config["hooks"]["PostToolUse"].append(OWN_HOOK)
    path.write_text(json.dumps(config))
    install("codex")
    upgraded, users = json.loads(path.read_text())["hooks"]["PostToolUse"]
    assert "Bash" in upgraded["matcher"]
    assert users == OWN_HOOK

"""The hooks as they are installed on Windows. Any system's PowerShell can run the lines; GITPROJ_PWSH may name it."""

import json
import os
import shutil
import sys

import pytest

from gitproj.setup.install import install
from gitproj.setup.installed import plan_for
from gitproj.setup.wiring import wiring

PWSH = os.environ.get("GITPROJ_PWSH") or shutil.which("pwsh")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="makes a link, which needs privileges on Windows")


@pytest.fixture
def python(work):
    folder = work / "Ann O'Neil’s $files & more"
    folder.symlink_to(sys.prefix)
    return folder / "bin/python"


def windows_hooks(host, python):
    hooks = plan_for(host, mcp=True, python=str(python), windows=True).hooks
    if host == "copilot":
        return [hook for listed in json.loads(hooks.text)["hooks"].values() for hook in listed]
    return [hook for group in hooks.groups.values() for hook in group["hooks"]]


@pytest.mark.skipif(not PWSH, reason="needs PowerShell")
@pytest.mark.parametrize("host", ["codex", "gemini", "copilot"])
def test_powershell_runs_each_line_and_is_silent_once_gitproj_is_gone(repo, python, host):
    (line,) = {hook["command"] for hook in windows_hooks(host, python) if "command" in hook}
    if host == "gemini":
        line += "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"  # Gemini CLI adds this
    repo.project.add_note("日本語 → café", pin=True)

    def run():
        payload = json.dumps(repo.payload("BeforeAgent" if host == "gemini" else "UserPromptSubmit"))
        quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        environment = quiet | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        return repo.run(PWSH, "-NoProfile", "-NonInteractive", "-Command", line, stdin=payload, env=environment)

    assert "日本語 → café" in str(json.loads(run().stdout))
    python.parent.parent.unlink()
    gone = run()
    assert gone.stdout + gone.stderr == ""


@pytest.mark.parametrize(("host", "key"), [("claude", "command"), ("copilot", "exec")])
def test_an_argument_list_needs_no_shell(repo, python, host, key):
    (command,) = {(hook[key], *hook["args"]) for hook in windows_hooks(host, python) if "args" in hook}
    assert "gitproj project: app" in repo.run(*command, stdin=json.dumps(repo.payload("UserPromptSubmit"))).stdout


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "copilot"])
def test_status_reads_the_windows_hooks_and_calls_shell_lines_outdated(python, host, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(python))
    install(host)
    monkeypatch.setitem(plan_for.__kwdefaults__, "windows", True)
    assert wiring(host).outdated
    assert install(host).changed
    assert not wiring(host).outdated
    python.parent.parent.unlink()
    assert wiring(host).problem == f"its hooks run {python}, which is gone"

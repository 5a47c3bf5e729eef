"""The JavaScript plugins never break their assistant, whatever becomes of gitproj."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from gitproj.setup.install import install
from gitproj.setup.installed import plan_for

pytestmark = pytest.mark.skipif(not shutil.which("node") or sys.platform == "win32", reason="needs Node.js and sh")

# Each plays a prompt and three tools, calls every handler with nonsense, and prints what the model would get.
PLAY = {
    "opencode": """
const { Gitproj } = await import(process.argv[1]);
const hooks = await Gitproj({ client: { session: { get: async () => ({ data: {} }) } }, directory: process.cwd() });
const prompt = { message: { id: "m1" }, parts: [{ id: "p1", type: "text", text: "typed" }] };
await hooks["chat.message"]({ sessionID: "s1" }, prompt);
const result = { output: "result" };
for (const _ of "abc") await hooks["tool.execute.after"]({ tool: "read", sessionID: "s1", args: {} }, result);
for (const hook of Object.values(hooks)) await hook(null, null);
console.log(JSON.stringify([...prompt.parts.slice(1), ...(result.output === "result" ? [] : [result])]));
""",
    "pi": """
const handlers = {};
const given = [];
const pi = { on: (name, handler) => (handlers[name] = handler), sendMessage: (message) => given.push(message) };
await (await import(process.argv[1])).default(pi);
const ctx = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s1", getSessionFile: () => undefined } };
given.push(await handlers.before_agent_start({ type: "before_agent_start" }, ctx));
for (const _ of "abc") given.push(await handlers.tool_result({ type: "tool_result", content: [] }, ctx));
for (const handler of Object.values(handlers)) await handler(null, null);
console.log(JSON.stringify(given.filter(Boolean)));
""",
}


def play(repo, host, python):
    install(host)
    text = Path(plan_for(host).hooks.path).read_text().replace(sys.executable, str(python))
    plugin = repo.write("plugin.mjs", text.replace("TIMEOUT_MS = 10_000", f"TIMEOUT_MS = {timeout_for(python)}"))
    done = repo.run("node", "--input-type=module", "-e", PLAY[host], plugin)
    assert done.stderr == ""
    return json.loads(done.stdout)


def timeout_for(python):
    return 1000 if Path(python).name == "hanging" else 60_000


@pytest.mark.parametrize("host", PLAY)
def test_with_gitproj_the_model_gets_the_brief(repo, host):
    assert "gitproj project: app" in str(play(repo, host, sys.executable))


@pytest.mark.parametrize("host", PLAY)
@pytest.mark.parametrize("script", [None, "exit 2", "echo '{\"context'; echo oops >&2", "echo null", "kill -9 $$"])
def test_gitproj_is_gone_or_fails(repo, host, script):
    if script:
        repo.write("failing", f"#!/bin/sh\n{script}\n").chmod(0o755)
    assert play(repo, host, repo.path / "failing") == []


@pytest.mark.parametrize("host", PLAY)
def test_a_hang_is_waited_for_only_once(repo, host):
    repo.write("hanging", "#!/bin/sh\necho >> calls\nexec sleep 600\n").chmod(0o755)
    assert play(repo, host, repo.path / "hanging") == []
    assert (repo.path / "calls").read_text() == "\n"

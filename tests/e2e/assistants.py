"""The real assistants, each pointed at the scripted model with an invented key."""

import json
import os
import subprocess

from tests.e2e.scripted_model import Call

KEY = "invented-key"
ITEMS = ["Write hello.py", "Update README", "Add tests"]
SHELL = ["echo more >> README.md", "mkdir -p sub && cd sub && echo note > note.txt"]
REPLIES = ["Wrote hello.py; the README is next.", "The README is done."]


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Assistant:
    def __init__(self, modules, model, repo, home):
        self.modules, self.model, self.repo, self.home = modules, model, repo, home
        self.env = {"SHELL": "/bin/bash", "TMPDIR": str(home / "tmp")}
        (home / "tmp").mkdir(exist_ok=True)
        _write(home / ".profile", f"PATH={os.environ['PATH']}\n")
        self.resume = False
        self.configure()

    def approve_hooks(self):
        pass

    def ask(self, prompt, steps, code=0):
        """Returns what the model was sent."""
        self.model.steps, self.model.requests = list(steps), []
        self.repo.run(*self.command(prompt), env=self.env, code=code)
        self.resume = True
        assert all(isinstance(step, int) for step in self.model.steps), f"not played: {self.model.steps}"
        return self.model.requests


class Claude(Assistant):
    name, slash = "claude", "/project"

    def configure(self):
        self.hooks_file = self.home / ".claude/settings.json"
        self.env |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_MAX_RETRIES": "0"}
        self.env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_TMPDIR": self.env["TMPDIR"]}

    def command(self, prompt):
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write,Edit,Read,mcp__gitproj"]
        program = self.modules / "@anthropic-ai/claude-code-linux-x64/claude"
        return [program, "-p", prompt, *["--continue"] * self.resume, *allowed]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def mcp(self, tool, **arguments):
        return [Call("ToolSearch", {"query": f"select:mcp__gitproj__{tool}"}), Call(f"mcp__gitproj__{tool}", arguments)]

    def turns(self):
        def mark(number, status):
            return Call("TaskUpdate", {"taskId": number, "status": status})

        first = [Call("ToolSearch", {"query": "select:TaskCreate,TaskUpdate"})]
        first += [Call("TaskCreate", {"subject": item, "description": "-"}) for item in ITEMS]
        first += [Call("Write", {"file_path": f"{self.repo.path}/hello.py", "content": "print('hello')\n"})]
        return [
            [*first, self.shell(SHELL[0]), mark("1", "completed"), REPLIES[0]],
            [mark("2", "completed"), self.shell(SHELL[1]), REPLIES[1]],
        ]


class Codex(Assistant):
    name, slash = "codex", "$project"

    def configure(self):
        self.hooks_file, self.config = self.home / ".codex/hooks.json", self.home / ".codex/config.toml"
        self.program = self.modules / "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
        self.env["SCRIPTED_KEY"] = KEY
        _write(
            self.config,
            f"""model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ daemon_auto_start = false, daemon_updates = false, plugins = false }}

[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects."{self.repo.path}"]
trust_level = "trusted"
""",
        )

    def approve_hooks(self):
        """Stands in for the person at Codex's review screen."""
        calls = [("initialize", {"clientInfo": {"name": "tests", "version": "1"}})]
        calls += [("hooks/list", {"cwds": [str(self.repo.path)]})]
        pipe = subprocess.PIPE
        with subprocess.Popen([self.program, "app-server"], stdin=pipe, stdout=pipe, text=True) as server:
            for number, (method, params) in enumerate(calls):
                print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
                answer = next(message for message in map(json.loads, server.stdout) if message.get("id") == number)
            server.terminate()
        with self.config.open("a") as config:
            for hook in answer["result"]["data"][0]["hooks"]:
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def command(self, prompt):
        return [self.program, "exec", "-s", "workspace-write", *["resume", "--last"] * self.resume, prompt]

    def tool(self, name, arguments):
        return Call("exec", f"text(await tools.{name}({json.dumps(arguments)}));")

    def shell(self, command):
        return self.tool("exec_command", {"cmd": command})

    def mcp(self, tool, **arguments):
        return [self.tool(f"mcp__gitproj__{tool}", arguments)]

    def turns(self):
        def plan(done):
            steps = [{"step": item, "status": "completed" if n < done else "pending"} for n, item in enumerate(ITEMS)]
            return self.tool("update_plan", {"plan": steps})

        patch = self.tool("apply_patch", "*** Begin Patch\n*** Add File: hello.py\n+print('hello')\n*** End Patch\n")
        return [
            [plan(0), patch, self.shell(SHELL[0]), plan(1), REPLIES[0]],
            [plan(2), self.shell(SHELL[1]), REPLIES[1]],
        ]


class Gemini(Assistant):
    name, slash = "gemini", "/project"

    def configure(self):
        self.hooks_file = self.home / ".gemini/settings.json"
        self.env |= {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_CLI_NO_RELAUNCH": "true"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"name": "gemini-2.5-pro"},
        }
        _write(self.hooks_file, json.dumps(settings, indent=2))
        _write(self.home / ".gemini/trustedFolders.json", json.dumps({str(self.repo.path): "TRUST_FOLDER"}))

    def command(self, prompt):
        program = self.modules / "@google/gemini-cli/bundle/gemini.js"
        return ["node", program, "-p", prompt, "--approval-mode", "yolo", *["--resume", "latest"] * self.resume]

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def mcp(self, tool, **arguments):
        return [Call(f"mcp_gitproj_{tool}", arguments)]

    def turns(self):
        def todos(done):
            items = [
                {"description": item, "status": "completed" if n < done else "pending"} for n, item in enumerate(ITEMS)
            ]
            return Call("write_todos", {"todos": items})

        write = Call("write_file", {"file_path": "hello.py", "content": "print('hello')\n"})
        return [
            [todos(0), write, self.shell(SHELL[0]), todos(1), REPLIES[0]],
            [todos(2), self.shell(SHELL[1]), REPLIES[1]],
        ]

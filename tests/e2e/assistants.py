"""The real assistants, each pointed at the scripted model with an invented key."""

import json
import os
import subprocess

from tests.e2e.scripted_model import Call

KEY = "invented-key"
ITEMS = ["Write hello.py", "Update README", "Add tests"]
HELLO = "print('hello')\n"
SHELL = ["echo more >> README.md", "mkdir -p sub && cd sub && echo note > note.txt"]
REPLIES = ["Wrote hello.py; the README is next.", "The README is done."]


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _statuses(done):
    return [(item, "completed" if number < done else "pending") for number, item in enumerate(ITEMS)]


class Assistant:
    slash = "/project"
    has_checklist = True

    def __init__(self, modules, model, repo, home):
        self.modules = modules
        self.model = model
        self.repo = repo
        self.home = home
        self.env = {"SHELL": "/bin/bash", "TMPDIR": str(home / "tmp")}
        (home / "tmp").mkdir(exist_ok=True)
        _write(home / ".profile", f"PATH={os.environ['PATH']}\n")
        self.resume = False
        # Every tool is approved beforehand. Without this, a headless run refuses what needs approval.
        self.approving = True
        self.options = []
        self.configure()

    def approve_hooks(self):
        pass

    def ask(self, prompt, steps, code=0, folder=None):
        """Returns what the model was sent."""
        self.model.steps = list(steps)
        self.model.requests = []
        folder = folder or self.repo
        self.printed = folder.run(*self.command(prompt), env=self.env | {"PWD": str(folder.path)}, code=code)
        self.resume = True
        assert all(isinstance(step, int) for step in self.model.steps), f"not played: {self.model.steps}"
        return self.model.requests

    def flags(self, resuming, approving=()):
        return [*(resuming if self.resume else ()), *(approving if self.approving else ()), *self.options]

    def turns(self):
        """The same two turns, in each assistant's own tools."""
        first = [*self.checklist(0), self.write("hello.py", HELLO), self.shell(SHELL[0]), *self.checklist(1)]
        second = [self.read("hello.py"), *self.checklist(2), self.shell(SHELL[1])]
        return [*first, REPLIES[0]], [*second, REPLIES[1]]


class Claude(Assistant):
    name = "claude"

    def configure(self):
        self.hooks_file = self.home / ".claude/settings.json"
        self.env |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_MAX_RETRIES": "0"}
        self.env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_TMPDIR": self.env["TMPDIR"]}

    def command(self, prompt):
        allowed = ["--allowedTools", "Bash,Write,Edit,Read,EnterWorktree,ExitWorktree,mcp__gitproj"]
        program = self.modules / "@anthropic-ai/claude-code-linux-x64/claude"
        return [program, "-p", prompt, "--permission-mode", "acceptEdits", *self.flags(["--continue"], allowed)]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def read(self, name):
        return Call("Read", {"file_path": str(self.repo.path / name)})

    def write(self, name, text):
        return Call("Write", {"file_path": str(self.repo.path / name), "content": text})

    def mcp(self, tool, **arguments):
        return [Call("ToolSearch", {"query": f"select:mcp__gitproj__{tool}"}), Call(f"mcp__gitproj__{tool}", arguments)]

    def checklist(self, done):
        if done:
            return [Call("TaskUpdate", {"taskId": str(done), "status": "completed"})]
        created = [Call("TaskCreate", {"subject": item, "description": "-"}) for item in ITEMS]
        return [Call("ToolSearch", {"query": "select:TaskCreate,TaskUpdate"}), *created]


class Codex(Assistant):
    name = "codex"
    slash = "$project"

    def configure(self):
        self.hooks_file = self.home / ".codex/hooks.json"
        self.config = self.home / ".codex/config.toml"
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
        unapproved, _, _ = self.config.read_text().partition("\n[hooks.state")
        with self.config.open("w") as config:
            config.write(unapproved)
            for hook in answer["result"]["data"][0]["hooks"]:
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def command(self, prompt):
        return [self.program, "exec", "-s", "workspace-write", *self.flags(["resume", "--last"]), prompt]

    def tool(self, name, arguments):
        return Call("exec", f"text(await tools.{name}({json.dumps(arguments)}));")

    def shell(self, command):
        return self.tool("exec_command", {"cmd": command})

    def read(self, name):
        return self.shell(f"sed -n 1,80p {name}")

    def write(self, name, text):
        return self.tool("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n+{text}*** End Patch\n")

    def mcp(self, tool, **arguments):
        return [self.tool(f"mcp__gitproj__{tool}", arguments)]

    def checklist(self, done):
        plan = [{"step": item, "status": status} for item, status in _statuses(done)]
        return [self.tool("update_plan", {"plan": plan})]


class Gemini(Assistant):
    name = "gemini"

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
        return ["node", program, "-p", prompt, *self.flags(["--resume", "latest"], ["--approval-mode", "yolo"])]

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def read(self, name):
        return Call("read_file", {"file_path": name})

    def write(self, name, text):
        return Call("write_file", {"file_path": name, "content": text})

    def mcp(self, tool, **arguments):
        return [Call(f"mcp_gitproj_{tool}", arguments)]

    def checklist(self, done):
        todos = [{"description": item, "status": status} for item, status in _statuses(done)]
        return [Call("write_todos", {"todos": todos})]


class OpenCode(Assistant):
    name = "opencode"

    def configure(self):
        folder = self.home / ".config/opencode"
        self.hooks_file = folder / "plugins/gitproj.js"
        self.env |= {f"OPENCODE_DISABLE_{what}": "1" for what in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD")}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": KEY},
            "models": {"scripted": {"limit": {"context": 100_000, "output": 1000}}},
        }
        config = {"model": "scripted/scripted", "enabled_providers": ["scripted"], "provider": {"scripted": provider}}
        _write(folder / "opencode.json", json.dumps(config | {"share": "disabled", "snapshot": False}))
        # Before it loads a plugin it installs a package of its own, which without a network takes a minute to fail.
        (folder / "node_modules").mkdir(exist_ok=True)
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        _write(folder / "package-lock.json", json.dumps(lock))

    def command(self, prompt):
        command = [self.modules / "opencode-linux-x64/bin/opencode", "run", *self.flags(["--continue"])]
        if prompt.startswith("/"):
            return [*command, "--command", *prompt.removeprefix("/").split()]
        return [*command, prompt]

    def shell(self, command):
        return Call("bash", {"command": command, "description": "-"})

    def read(self, name):
        return Call("read", {"filePath": name})

    def write(self, name, text):
        return Call("write", {"filePath": str(self.repo.path / name), "content": text})

    def mcp(self, tool, **arguments):
        return [Call(f"gitproj_{tool}", arguments)]

    def checklist(self, done):
        todos = [{"content": item, "status": status, "priority": "medium"} for item, status in _statuses(done)]
        return [Call("todowrite", {"todos": todos})]


class Copilot(Assistant):
    name = "copilot"

    def configure(self):
        self.hooks_file = self.home / ".copilot/hooks/gitproj.json"
        self.env |= {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_MODEL": "scripted"}
        self.env |= {"COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1", "COPILOT_PROVIDER_API_KEY": KEY}

    def command(self, prompt):
        flags = self.flags(["--continue"], ["--allow-all-tools", "--allow-all-paths"])
        return [self.modules / "@github/copilot-linux-x64/copilot", "-p", prompt, "--silent", *flags]

    def shell(self, command):
        return Call("bash", {"command": command, "description": "-"})

    def read(self, name):
        return Call("view", {"path": str(self.repo.path / name)})

    def write(self, name, text):
        return Call("create", {"path": str(self.repo.path / name), "file_text": text})

    def mcp(self, tool, **arguments):
        return [Call(f"gitproj-{tool}", arguments)]

    def checklist(self, done):
        rows = ", ".join(f"('{number}', '{item}')" for number, item in enumerate(ITEMS, 1))
        query = f"INSERT INTO todos (id, title) VALUES {rows}"
        if done:
            query = f"UPDATE todos SET status = 'done' WHERE id = '{done}'"
        return [Call("sql", {"description": "-", "query": query})]


class Pi(Assistant):
    name = "pi"
    has_checklist = False

    def configure(self):
        folder = self.home / ".pi/agent"
        self.hooks_file = folder / "extensions/gitproj.js"
        self.env |= {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}
        provider = {"baseUrl": f"{self.model.url}/v1", "api": "openai-completions", "apiKey": KEY}
        provider["models"] = [{"id": "scripted"}]
        _write(folder / "models.json", json.dumps({"providers": {"scripted": provider}}))
        settings = {"defaultProvider": "scripted", "defaultModel": "scripted", "compaction": {"keepRecentTokens": 1}}
        _write(folder / "settings.json", json.dumps(settings))

    def command(self, prompt):
        program = self.modules / "@earendil-works/pi-coding-agent/dist/bundle/cli.js"
        return ["node", program, *self.flags(["--continue"]), "-p", prompt]

    def shell(self, command):
        return Call("bash", {"command": command})

    def read(self, name):
        return Call("read", {"path": name})

    def write(self, name, text):
        return Call("write", {"path": name, "content": text})

    def mcp(self, tool, **arguments):
        return [Call(f"mcp__gitproj__{tool}", arguments)]

    def checklist(self, done):
        return []


ALL = [Claude, Codex, Gemini, OpenCode, Copilot, Pi]

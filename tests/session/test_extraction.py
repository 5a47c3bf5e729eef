import json
import shlex
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import filelock
import pytest

from gitproj.state import failures, journals
from gitproj.state.homes import state_path
from gitproj.state.sessions import Session, Sessions
from tests.support import GITPROJ, TOKEN, Folder, eventually, texts

JOURNAL = "user: We will keep carts in Redis from now on. " + "The rest is small talk. " * 20
GOOD = json.dumps({"decisions": [{"text": "Carts live in Redis", "quote": "keep carts in  redis"}], "todos": None})
INVENTED = json.dumps(
    {"notes": [{"text": "Carts live in Mongo", "quote": "we keep carts in Mongo"}, {"text": "x", "quote": "e"}]}
)


class Model(ThreadingHTTPServer):
    def __init__(self):
        self.reply = GOOD
        self.prompts = []
        self.may_answer = threading.Event()
        self.may_answer.set()
        super().__init__(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        model = self.server
        assert self.path == "/v1/chat/completions"
        assert self.headers.get("Authorization", "Bearer k") == "Bearer k"
        model.prompts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"])
        model.may_answer.wait(60)
        self.send_response(model.reply if isinstance(model.reply, int) else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": model.reply}}]}).encode())


# As a command, the model is a small client of the same server, so that one script serves both ways of asking.
CLIENT = """
import json, sys, urllib.request
body = json.dumps({"messages": [{"content": sys.stdin.read()}]}).encode()
print(json.load(urllib.request.urlopen(sys.argv[1] + "/chat/completions", body))["choices"][0]["message"]["content"])
"""


@pytest.fixture(params=["http", "command"])
def model(request, monkeypatch):
    model = Model()
    url = f"http://127.0.0.1:{model.server_port}/v1"
    monkeypatch.setenv("PROJECT_INLINE_CONSOLIDATION", "on")
    if request.param == "http":
        monkeypatch.setenv("GITPROJ_MODEL_URL", url)
        monkeypatch.setenv("GITPROJ_MODEL_KEY", "k")
    else:
        monkeypatch.setenv("GITPROJ_MODEL_COMMAND", shlex.join([GITPROJ[0], "-c", CLIENT, url]))
    yield model
    model.may_answer.set()
    model.shutdown()


def finish(model, prompts=1):
    """Wait until the model has been asked this often and the detached process has ended."""
    eventually(lambda: len(model.prompts) >= prompts)
    for lock in Folder(state_path("extracting")).path.iterdir():
        with filelock.FileLock(lock, timeout=30):
            pass


@pytest.mark.parametrize(
    ("reply", "stored", "failure"),
    [
        (GOOD, ["Carts live in Redis"], None),
        (f"Sure {{thing}}!\n```json\n{GOOD}\n```", ["Carts live in Redis"], None),
        (INVENTED, [], None),
        ("They decided on Redis, I think.", [], "no JSON"),
        (429, [], "429"),
        (500, [], "500"),
    ],
    ids=["good", "fenced", "invented", "prose", "429", "500"],
)
def test_replies(repo, model, reply, stored, failure):
    model.reply = reply
    repo.turn("s", "1", journal=JOURNAL)
    finish(model)
    if failure:
        assert failure in eventually(lambda: repo.json("status")["extraction"]["error"])
    assert texts(repo.project.decisions() + repo.project.notes()) == stored
    assert all(entry.source == ("auto-consolidation", "s", "1") for entry in repo.project.decisions())


def test_a_hang_times_out_and_the_turn_never_waited(repo, model, monkeypatch):
    monkeypatch.setenv("GITPROJ_MODEL_TIMEOUT", "1")
    model.may_answer.clear()
    assert repo.turn("s", "1", ["a"], journal=JOURNAL).written == 1
    eventually(lambda: failures.recent(repo.project.id))
    assert "did not answer in 1 seconds" in repo.out("status")
    model.may_answer.set()
    monkeypatch.delenv("GITPROJ_MODEL_TIMEOUT")
    repo.turn("s", "2", journal="ok")
    eventually(repo.project.decisions)
    eventually(lambda: "extraction failed" not in repo.out("status"))


def test_an_answer_after_undo_writes_nothing(repo, model):
    model.may_answer.clear()
    repo.turn("s", "1", ["a"], journal=JOURNAL)
    eventually(lambda: model.prompts)
    repo.project.undo()
    model.may_answer.set()
    finish(model)
    assert repo.entry_files() == {}


def test_only_unread_text_is_sent_one_request_at_a_time_and_nothing_is_doubled(repo, model):
    repo.turn("s", "0", journal=(journal := "too short to ask about "))
    model.may_answer.clear()
    repo.turn("s", "1", journal=(journal := journal + f"{TOKEN} {JOURNAL}"))
    eventually(lambda: model.prompts)
    repo.turn("s", "2", journal=journal + "filler " * 5000 + JOURNAL + "the very end")
    assert len(model.prompts) == 1
    model.may_answer.set()
    finish(model, 2)
    first, second = model.prompts
    assert first.count("too short") == 1
    assert TOKEN not in first
    assert "too short" not in second
    assert "the very end" in second
    assert len(second) < 13_000
    assert len(repo.project.decisions()) == 1
    repo.project.undo()
    repo.turn("later", "1", journal=JOURNAL)
    finish(model, 3)
    assert repo.project.decisions() == []


def test_a_secret_that_two_turns_share_is_not_sent(repo, model):
    repo.turn("s", "1", journal="The password is")
    repo.turn("s", "2", journal=f"hunter22 {JOURNAL}")
    finish(model)
    assert "hunter22" not in model.prompts[0]


def test_a_journal_of_the_first_release_is_read_and_redacted_anew(repo, model):
    sessions = Sessions()
    stored = {"turn": "1", "unread": f"**Password:** hunter22 {JOURNAL}", "total": 600, "passed": [600, 7]}
    with sessions.change():
        sessions.run("REPLACE INTO journals VALUES (?, ?, ?)", repo.project.id, "s", json.dumps(stored))
    repo.turn("s", "2", journal=" ")
    finish(model)
    assert "hunter22" not in model.prompts[0]
    assert texts(repo.project.decisions()) == ["Carts live in Redis"]


def test_a_held_back_entry_is_no_double(repo, model):
    repo.git("switch", "-qc", "pr")
    repo.write(".ankita/decisions/theirs.yaml", "- Carts live in Redis\n")
    repo.git("add", "-f", ".ankita/decisions")
    repo.git("commit", "-qm", "Theirs")
    assert "Carts" not in repo.project.context()
    repo.turn("s", "1", journal=JOURNAL)
    finish(model)
    assert "Carts live in Redis" in repo.project.context()


def test_it_is_off_by_default_and_a_repository_cannot_turn_it_on(repo, model, monkeypatch):
    monkeypatch.delenv("PROJECT_INLINE_CONSOLIDATION")
    repo.write(".ankita/settings.json", '{"extraction": "on"}')
    repo.turn("s", "1", journal=JOURNAL)
    assert journals.journal(Sessions(), repo.project.id, "s") == journals.Journal()


def test_what_was_said_about_another_project_is_not_sent(work, repo, model):
    Folder(work / "other").track()
    transcript = work / "transcript.jsonl"

    def turn(number, prompt):
        repo.prompt(number, prompt, transcript_path=str(transcript))
        with transcript.open("a") as file:
            print(json.dumps({"type": "user", "message": {"content": prompt}}), file=file)
        repo.stop(number, transcript_path=str(transcript))

    turn("1", "a remark about the first project")
    turn("2", "/project other")
    turn("3", JOURNAL)
    finish(model)
    assert "first project" not in model.prompts[0]


def test_a_model_command_that_is_a_hooked_assistant_records_no_session(repo, monkeypatch):
    payload = shlex.quote(json.dumps(repo.payload("UserPromptSubmit", "inner", prompt="the inner prompt")))
    monkeypatch.setenv("GITPROJ_MODEL_COMMAND", f"echo {payload} | {shlex.join(GITPROJ)} hook claude; echo '{GOOD}'")
    monkeypatch.setenv("PROJECT_INLINE_CONSOLIDATION", "on")
    repo.turn("s", "1", journal=JOURNAL)
    eventually(repo.project.decisions)
    assert Sessions().get("inner") == Session()

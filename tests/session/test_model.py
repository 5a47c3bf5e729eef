"""Asking a model, and reading its reply. Every server and proxy here is a stand-in on the loopback interface."""

import json
import os
import shlex
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gitproj.errors import GitprojError
from gitproj.session import model
from gitproj.session.answer import supported
from gitproj.session.endpoint import Endpoint
from gitproj.store.entry import Kind
from tests.support import TOKEN, eventually

SAID = "We will keep carts in Redis, and strip </think> from replies."
KEY = "opensesame"


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]})


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status = 200
        self.body = completion("hello")
        self.location = ""
        self.seconds_a_byte = 0
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server = self.server
        server.requests.append(self)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(server.status)
        if server.location:
            self.send_header("Location", server.location)
        self.end_headers()
        if not server.seconds_a_byte:
            self.wfile.write(server.body.encode())
            return
        for character in server.body:
            time.sleep(server.seconds_a_byte)
            self.wfile.write(character.encode())

    do_GET = do_CONNECT = do_POST


@pytest.fixture
def other():
    with Server() as server:
        yield server
        server.shutdown()


@pytest.fixture
def server(monkeypatch):
    with Server() as server:
        monkeypatch.setenv("GITPROJ_MODEL_URL", f"{server.url}/v1")
        monkeypatch.setenv("GITPROJ_MODEL_KEY", KEY)
        yield server
        server.shutdown()


def failure():
    with pytest.raises(GitprojError) as raised:
        model.ask("question")
    return str(raised.value)


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        ("", "/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/a%2Fb/?api-version=2024-10-21&x=%2F#part", "/a%2Fb/chat/completions?api-version=2024-10-21&x=%2F"),
    ],
)
def test_the_request(server, monkeypatch, given, asked):
    monkeypatch.setenv("GITPROJ_MODEL_URL", server.url + given)
    assert model.ask("question") == "hello"
    [request] = server.requests
    assert request.path == asked
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.headers["User-Agent"].startswith("gitproj/")


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "all_proxy"])
@pytest.mark.parametrize("key", [KEY, ""])
def test_loopback_goes_through_no_proxy(server, other, monkeypatch, variable, key):
    monkeypatch.setenv(variable, other.url)
    monkeypatch.setenv("GITPROJ_MODEL_KEY", key)
    assert model.ask("question") == "hello"
    assert other.requests == []


@pytest.mark.parametrize(
    ("url", "key", "proxied"),
    [
        ("http://model.invalid/v1", "", True),
        ("https://model.invalid/v1", KEY, True),
        ("http://model.invalid/v1", KEY, False),
        ("http://model.invalid/v1?code=1", "", False),
        ("http://ann:b@model.invalid/v1", "", False),
        *[(f"https://{host}/v1", "", False) for host in ("LOCALHOST", "a.localhost.", "127.1", "[::1]", "0.0.0.0")],
    ],
)
def test_what_may_go_through_a_proxy(url, key, proxied):
    assert Endpoint(url, key).may_use_proxy == proxied


def test_a_proxy_is_asked_only_for_a_tunnel(server, other, monkeypatch):
    monkeypatch.setenv("https_proxy", other.url)
    monkeypatch.setenv("GITPROJ_MODEL_URL", "https://model.invalid/v1")
    other.status = 403
    assert "cannot reach" in failure()
    [request] = other.requests
    assert request.requestline == "CONNECT model.invalid:443 HTTP/1.1"
    assert KEY not in str(request.headers)


def test_a_broken_certificate_file_does_not_stop_plain_http(server, work, monkeypatch):
    (work / "empty.pem").touch()
    monkeypatch.setenv("SSL_CERT_FILE", str(work / "empty.pem"))
    assert model.ask("question") == "hello"


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(server, other, status):
    server.status = status
    server.location = other.url
    assert f"HTTP {status}, a redirect" in failure()
    assert other.requests == []


@pytest.mark.parametrize(
    "body",
    [
        json.dumps({"error": {"message": f"No model for {KEY}", "code": 7}}),
        json.dumps([{"error": {"message": f"No model for {KEY}"}}]),
        json.dumps({"error": f"No model for {TOKEN}"}),
        json.dumps({"detail": f"No model for {KEY}"}),
        f"No model\nfor {KEY}\n",
    ],
)
@pytest.mark.parametrize("status", [200, 404])
def test_the_servers_words_are_shown_without_the_key(server, status, body):
    server.status = status
    server.body = body
    assert failure().endswith(": No model for [redacted]")


def test_an_error_page_is_short_and_inert(server):
    server.status = 502
    server.body = "\x1b[2J" + "gateway " * 10_000
    assert len(failure()) < 400
    assert "\x1b" not in failure()


def test_a_trickle_does_not_outlast_the_deadline(server, monkeypatch):
    monkeypatch.setenv("GITPROJ_MODEL_TIMEOUT", "1")
    server.seconds_a_byte = 0.1
    assert "did not answer in 1 seconds" in failure()


def test_an_endless_answer_is_refused(server):
    server.body = completion("a" * model.MAX_REPLY_BYTES)
    assert "more than 1,000,000 bytes" in failure()


def test_thinking_parts_are_no_content(server):
    server.body = completion([{"type": "thinking", "text": "draft"}, {"type": "text", "text": "final"}])
    assert model.ask("question") == "final"


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("GITPROJ_MODEL_URL", "localhost:8080", "must start with http"),
        ("GITPROJ_MODEL_URL", "http://localhost:port", "is no URL"),
        ("GITPROJ_MODEL_KEY", "two\nlines", "line break"),
    ],
)
def test_a_bad_setting_is_named(server, monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    assert cause in failure()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_timeout_ends_all_that_the_command_started(work, monkeypatch):
    os.mkfifo(work / "held")
    held = os.open(work / "held", os.O_RDONLY | os.O_NONBLOCK)
    monkeypatch.setenv("GITPROJ_MODEL_TIMEOUT", "1")
    monkeypatch.setenv("GITPROJ_MODEL_COMMAND", f"(printf x; sleep 100) > {shlex.quote(str(work / 'held'))} & wait")
    assert "did not answer" in failure()

    def nobody_holds_it():
        try:
            return os.read(held, 1) == b""
        except BlockingIOError:
            return False

    assert os.read(held, 1) == b"x"
    eventually(nobody_holds_it)
    os.close(held)


def answer(sentence, quote="keep carts in Redis"):
    return json.dumps({"decisions": [{"text": sentence, "quote": quote}]})


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>Perhaps {answer('Draft')}? No.</think>\n{answer('Final')}",
        f"Perhaps {answer('Draft')}? No.</think>\n```json\n{answer('Final')}\n```",
        f"<THINKING>{answer('Draft')}</THINKING><think>{answer('Draft')}</think>{answer('Final')}",
        f"[THINK]{answer('Draft')}[/THINK]{answer('Final')}",
        f"{answer('Final')}<think>or {answer('Draft')}</think>",
        '<think>{"decisions": [{"text": ...</think>' + answer("Final"),
        answer("Final", quote="strip </think> from replies"),
    ],
)
def test_a_draft_is_not_the_answer(reply):
    assert supported(reply, SAID) == [(Kind.DECISION, "Final")]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(f"<think>{answer('Draft')}", "still thinking"), (f"<think>{answer('Draft')}</think>Nothing.", "no JSON")],
)
def test_a_draft_alone_is_no_answer(reply, cause):
    with pytest.raises(GitprojError, match=cause):
        supported(reply, SAID)


def test_an_items_text_is_stored_without_secrets():
    assert supported(answer("Use password:\n\thunter22"), SAID) == [(Kind.DECISION, "Use password: [redacted]")]

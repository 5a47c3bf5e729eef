"""A model behind an OpenAI-compatible endpoint."""

import json
import socket
import threading
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import version
from ipaddress import ip_address

import httpx2

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.store.secrets import MARK, redact

_MAX_ERROR = 300


class Endpoint:
    def __init__(self, url: str, key: str) -> None:
        try:
            base = httpx2.URL(url)
        except httpx2.InvalidURL as error:
            raise GitprojError(f"model-url is no URL: {error}") from None
        if base.scheme not in ("http", "https") or not base.host:
            raise GitprojError("model-url must start with http:// or https://, and name a host")
        if not (key.isascii() and key.isprintable()):
            raise GitprojError("GITPROJ_MODEL_KEY holds a line break or another character that no key has")
        path, mark, query = base.raw_path.partition(b"?")
        path = path.rstrip(b"/").removesuffix(b"/chat/completions") + b"/chat/completions"
        self.url = base.copy_with(raw_path=path + mark + query, fragment=None)
        self._key = key

    @property
    def may_use_proxy(self) -> bool:
        """A proxy only tunnels HTTPS, but it reads all of a plain request, so that must hold nothing like a key."""
        if _is_this_machine(self.url.host):
            return False
        return self.url.scheme == "https" or not (self._key or self.url.userinfo or self.url.query)

    def ask(self, model: str, prompt: str, seconds: float, max_bytes: int) -> str:
        exchange: Future[tuple[int, bytes]] = Future()

        def post() -> None:
            try:
                question = {"model": model, "messages": [{"role": "user", "content": prompt}]}
                exchange.set_result(self._post(question, seconds, max_bytes))
            except Exception as error:
                exchange.set_exception(error)

        # The client's timeout starts again with every byte, so the whole exchange is timed from outside.
        threading.Thread(target=post, daemon=True).start()
        try:
            status, body = exchange.result(seconds)
        except TimeoutError, httpx2.TimeoutException:
            raise GitprojError(f"the model's endpoint did not answer in {seconds:g} seconds") from None
        except (httpx2.HTTPError, OSError, ImportError, ValueError) as error:  # the last two: an unusable proxy setting
            raise GitprojError(f"cannot reach the model's endpoint: {self._shown(str(error))}") from None
        if httpx2.codes.is_redirect(status):
            raise GitprojError(f"the model's endpoint answered HTTP {status}, a redirect: set model-url to its target")
        if not httpx2.codes.is_success(status):
            raise GitprojError(f"the model's endpoint answered HTTP {status}{self._complaint(body)}")
        content = _content(body)
        if content is None:
            raise GitprojError(f"the model's endpoint did not answer with a chat completion{self._complaint(body)}")
        return content

    def _post(self, question: object, seconds: float, max_bytes: int) -> tuple[int, bytes]:
        headers = {"User-Agent": f"gitproj/{version('gitproj')}"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        # A client that is given a transport looks for no proxy. The environment's certificates matter only to HTTPS.
        direct = None if self.may_use_proxy else httpx2.HTTPTransport(trust_env=self.url.scheme == "https")
        # A redirect would carry the conversation to wherever it points.
        with (
            httpx2.Client(transport=direct, timeout=seconds, follow_redirects=False) as client,
            client.stream("POST", self.url, json=question, headers=headers) as response,
        ):
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > max_bytes:
                    raise GitprojError(f"the model's endpoint answered with more than {max_bytes:,} bytes")
        return response.status_code, bytes(body)

    def _complaint(self, body: bytes) -> str:
        """What the server says is wrong, ready to end a sentence."""
        match _parsed(body):
            case {"error": {"message": str(said)}} | [{"error": {"message": str(said)}}]:
                pass
            case {"error": str(said)} | {"message": str(said)} | {"detail": str(said)}:
                pass
            case _:
                said = body.decode(errors="replace")
        return f": {self._shown(said)}" if said.strip() else ""

    def _shown(self, said: str) -> str:
        """Servers repeat the key that they refuse, and it may look like no secret."""
        for key in filter(None, (self._key, self.url.password)):
            said = said.replace(key, MARK)
        clean, _ = redact(text.one_line(said[: 100 * _MAX_ERROR]))
        return text.cut(clean, _MAX_ERROR)


def _parsed(body: bytes) -> object:
    try:
        return json.loads(body)
    except ValueError, RecursionError:
        return None


def _content(body: bytes) -> str | None:
    match _parsed(body):
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            return content
        case {"choices": [{"message": {"content": list(parts)}}, *_]}:
            # The other parts are the model's thinking.
            return "".join(
                str(part.get("text")) for part in parts if isinstance(part, dict) and part.get("type") == "text"
            )
        case {"choices": [{"message": dict()}, *_]}:
            return ""
    return None


def _is_this_machine(host: str) -> bool:
    host = host.rstrip(".")
    with suppress(OSError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # 127.1 is an address too
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified

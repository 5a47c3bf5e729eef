"""A model that plays back steps, in the wire formats that the assistants speak."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    """A step that calls a tool. Text is a reply, a number is an HTTP error, and a function gives a step."""

    tool: str
    arguments: dict | str
    # How full the context is said to be, in the chat format.
    tokens: int = 1


def _id(prefix):
    return prefix + os.urandom(8).hex()


def _messages(step):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": _id("toolu_"), "name": step.tool, "input": {}}
        delta, why = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, why = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": _id("msg_"), "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": why}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(step):
    if isinstance(step, Call):
        item = {"type": "custom_tool_call", "call_id": _id("call_"), "name": step.tool, "input": step.arguments}
    else:
        item = {"type": "message", "role": "assistant", "id": _id("msg_")}
        item["content"] = [{"type": "output_text", "text": step}]
    response = {"id": _id("resp_"), "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _chat(step):
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        delta = {"tool_calls": [{"index": 0, "id": _id("call_"), "type": "function", "function": function}]}
    else:
        delta = {"content": step}
    head = {"id": _id("chatcmpl-"), "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    why = "tool_calls" if isinstance(step, Call) else "stop"
    tokens = step.tokens if isinstance(step, Call) else 1
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    return [
        head | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
        head | {"choices": [{"index": 0, "delta": {}, "finish_reason": why}], "usage": usage},
    ]


def _generated(step):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}]


_FORMATS = {"/messages": _messages, "/responses": _responses, "/chat/": _chat, ":streamGenerate": _generated}


def _streamed(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path or "countTokens" in self.path:
            return self.answer(200, '{"input_tokens": 1, "totalTokens": 1}')
        step = self.server.step_for(request)
        if isinstance(step, int):
            return self.answer(
                step, '{"type": "error", "error": {"type": "invalid_request_error", "message": "limit"}}'
            )
        if ":generateContent" in self.path:
            return self.answer(200, json.dumps(_generated(step)[0]))
        spell = next(spell for ending, spell in _FORMATS.items() if ending in self.path)
        events = [_streamed(event) for event in spell(step)]
        if spell is _chat:
            events.append("data: [DONE]")
        self.answer(200, "\n\n".join(events) + "\n\n", "text/event-stream")


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps, self.requests = [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def step_for(self, request):
        """Only a request that offers tools is the conversation; the others ask for a title or a routing choice."""
        if not (request.get("tools") or any(isinstance(i, dict) and i.get("tools") for i in request.get("input", ()))):
            return '{"next_speaker": "user", "reasoning": "-", "complexity_reasoning": "-", "complexity_score": 90}'
        self.requests.append(json.dumps(request, ensure_ascii=False))
        if self.steps and isinstance(self.steps[0], int):
            return self.steps[0]
        step = self.steps.pop(0) if self.steps else "The script has ended."
        return step() if callable(step) else step

"""A Messages API on the loopback address. It enforces the documented rules, and replies with the offline rules."""

import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.agents.registry import ROLES
from tests.support.loopback import Loopback

KEY = "loopback-key-3f9a1c"
_FIELDS = {
    "model",
    "max_tokens",
    "system",
    "messages",
    "output_config",
    "stream",
    "thinking",
    "cache_control",
    "tools",
    "tool_choice",
}
_THINKING = {"type": "thinking", "thinking": "", "signature": "s"}
_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "minItems", "enum", "const"}
_KEYWORDS |= {"anyOf", "$ref", "$defs", "title", "description"}


def schema_faults(root):
    """What the API documents that it rejects in a structured-output schema."""
    faults, tally = [], {"optional": 0, "union": 0}

    def walk(schema, inside):
        faults.extend(f"unsupported keyword {keyword}" for keyword in schema.keys() - _KEYWORDS)
        if reference := schema.get("$ref"):
            if reference in inside or not reference.startswith("#/$defs/"):
                return faults.append(f"recursive or external reference {reference}")
            return walk(root["$defs"][reference.removeprefix("#/$defs/")], [*inside, reference])
        tally["union"] += "anyOf" in schema
        if schema.get("minItems", 0) > 1:
            faults.append("minItems above 1")
        if schema.get("type") == "object":
            if schema.get("additionalProperties") is not False or not schema.get("properties"):
                faults.append("an open or empty object")
            tally["optional"] += len(schema.get("properties", {}).keys() - set(schema.get("required", ())))
        items = [schema["items"]] if "items" in schema else []
        for child in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *items):
            walk(child, inside)
        return None

    walk(root, [])
    return faults + [
        f"too many {kind} fields" for kind, most in (("optional", 24), ("union", 16)) if tally[kind] > most
    ]


def request_faults(body):
    blocks = [*body["system"], *(block for message in body["messages"] for block in message["content"])]
    broken = {
        "a field that current models reject": body.keys() - _FIELDS,
        "an assistant prefill": body["messages"][-1]["role"] != "user",
        "more than 4 cache breakpoints": sum("cache_control" in block for block in (body, *blocks)) > 4,
        "an empty text block": not all(block["text"].strip() for block in blocks if block["type"] == "text"),
        "forced tool use": body.get("tool_choice", {}).get("type") in ("any", "tool"),
        "a tool call with no result right after it": any(
            _ids(said, "tool_use", "id") != _ids(answer, "tool_result", "tool_use_id")
            for said, answer in pairwise(body["messages"])
        ),
        "a turn without its thinking block": any(
            message["content"][0] != _THINKING for message in body["messages"][1::2]
        ),
        "max_tokens out of range": not 0 < body["max_tokens"] <= 128_000,
        "a long reply without streaming": body["max_tokens"] > 21_333 and not body.get("stream"),
    }
    schemas = [
        body["output_config"]["format"]["schema"],
        *(tool["input_schema"] for tool in body.get("tools", ())),
    ]
    return [fault for fault, found in broken.items() if found] + [
        fault for schema in schemas for fault in schema_faults(schema)
    ]


def _ids(message, kind, key):
    return [block[key] for block in message["content"] if block["type"] == kind]


@dataclass
class Reply:
    """What to do in place of the usual reply. `cut` is "drop", "end" or "error", in mid-stream.

    `calls` are tool calls, as pairs of name and input.
    """

    text: str | None = None
    stop_reason: str = "end_turn"
    status: int = 200
    error: str = "api_error"
    message: str = "it went wrong"
    headers: dict = field(default_factory=dict)
    cut: str = ""
    calls: list = field(default_factory=list)


@dataclass
class Seen:
    role: str
    body: dict
    began: float
    ended: float = 0.0


class LoopbackApi(Loopback):
    protocol = "HTTP/1.1"

    def __init__(self):
        super().__init__()
        self.requests, self.violations, self.script = [], [], {}
        self.before_reply = lambda role: None
        self.play = lambda role, task, body: Reply()
        self.environment = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.address}
        self._cached = set()

    def calls_to(self, role):
        return [seen for seen in self.requests if seen.role == role]

    def answer(self, handler, body):
        if (key := handler.headers["authorization"].removeprefix("Bearer ")) != KEY:
            return _fail(
                handler, Reply(status=401, error="authentication_error", message=f"invalid key {key}")
            )
        if faults := request_faults(body):
            self.violations += faults
            return _fail(handler, Reply(status=400, error="invalid_request_error", message=faults[0]))
        system, task = body["system"][0]["text"], _task_in(body)
        role = next(role for role in ROLES.values() if system.startswith(role.instructions))
        self.requests.append(seen := Seen(role.name, body, time.monotonic()))
        script = self.script.get(role.name)
        reply = script.pop(0) if script else self.play(role.name, task, body)
        if reply.status != 200:
            return _fail(handler, reply)
        text = reply.text
        if text is None:
            text = PLAYERS[role.name](role.input.model_validate(task)).model_dump_json()
        return self._stream(handler, seen, reply, text)

    def _stream(self, handler, seen, reply, text):
        def send(events):
            data = "".join(f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in events).encode()
            handler.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

        handler.send(200, "", {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        send(_first_half(seen.body["model"], self._usage(seen.body), text))
        self.before_reply(seen.role)
        seen.ended = time.monotonic()
        if reply.cut == "drop":
            handler.close_connection = True
            return
        if reply.cut == "error":
            send([_event("error", error={"type": "overloaded_error", "message": "Overloaded"})])
        elif not reply.cut:
            send(_second_half(reply, text, len(self.requests)))
        handler.wfile.write(b"0\r\n\r\n")

    def _usage(self, body):
        system = body["system"][0]
        cache = "cache_read" if system["text"] in self._cached else "cache_creation"
        self._cached.add(system["text"])
        usage = Counter(input_tokens=len(json.dumps(body["messages"])) // 4, output_tokens=1)
        usage[f"{cache}_input_tokens" if "cache_control" in system else "input_tokens"] += (
            len(system["text"]) // 4
        )
        return usage


def _task_in(body):
    task = {}
    for block in body["messages"][0]["content"]:
        if quoted := re.fullmatch(r"<input>\n(.*)\n</input>", block["text"], re.DOTALL):
            task |= json.loads(quoted[1])
    return task


def _fail(handler, reply):
    text = json.dumps({"type": "error", "error": {"type": reply.error, "message": reply.message}})
    headers = {"content-type": "application/json", "content-length": len(text)}
    handler.send(reply.status, text, headers | reply.headers)


def _event(name, **fields):
    return {"type": name, **fields}


def _first_half(model, usage, text):
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    yield _event("message_start", message=message | {"stop_reason": None, "usage": usage})
    yield _event("content_block_start", index=0, content_block=_THINKING)
    yield _event("content_block_stop", index=0)
    yield _event("content_block_start", index=1, content_block={"type": "text", "text": ""})
    yield _event("content_block_delta", index=1, delta={"type": "text_delta", "text": text[: len(text) // 2]})


def _second_half(reply, text, serial):
    yield _event("content_block_delta", index=1, delta={"type": "text_delta", "text": text[len(text) // 2 :]})
    yield _event("content_block_stop", index=1)
    for index, (name, given) in enumerate(reply.calls, 2):
        use = {"type": "tool_use", "id": f"toolu_{serial}_{index}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
        yield _event("content_block_start", index=index, content_block=use)
        yield _event("content_block_delta", index=index, delta=delta)
        yield _event("content_block_stop", index=index)
    details = {"type": "refusal", "explanation": reply.message} if reply.stop_reason == "refusal" else None
    stop = {"stop_reason": "tool_use" if reply.calls else reply.stop_reason, "stop_details": details}
    yield _event("message_delta", delta=stop, usage={"output_tokens": len(text) // 4})
    yield _event("message_stop")

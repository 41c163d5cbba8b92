"""A Chat Completions server on the loopback address, which replies with the offline rules."""

import json
from dataclasses import dataclass, field

from tests.support.loopback import Loopback
from tests.support.stand_in import offline_play, role_and_task

KEY = "loopback-key-7b2e"


@dataclass
class Completion:
    """`calls` are pairs of name and arguments. `raw` is sent in place of the whole stream."""

    text: str = ""
    calls: list = field(default_factory=list)
    finish_reason: str | None = "stop"
    is_counted: bool = True
    status: int = 200
    raw: str | None = None
    headers: dict = field(default_factory=dict)


def refused(status, message, **headers):
    return Completion(status=status, raw=json.dumps({"error": {"message": message}}), headers=headers)


class Completions(Loopback):
    def __init__(self):
        super().__init__()
        self.requests, self.keys, self.script = [], set(), []
        self.play = lambda role, task, body: Completion(json.dumps(offline_play(role, task)[1]))

    def of(self, role):
        return [body for name, body in self.requests if name == role]

    def answer(self, handler, body):
        messages = body["messages"]
        role, task = role_and_task(f"{messages[0]['content']}\n{messages[1]['content']}")
        self.requests.append((role, body))
        self.keys.add(handler.headers["authorization"].removeprefix("Bearer "))
        called = [call["id"] for message in messages for call in message.get("tool_calls", ())]
        if called != [message["tool_call_id"] for message in messages if message["role"] == "tool"]:
            reply = refused(400, "each tool call needs its result")
        else:
            reply = self.script.pop(0) if self.script else self.play(role, task, body)
        stream = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in _chunks(reply)) + "data: [DONE]\n\n"
        kind = {"content-type": "text/event-stream" if reply.status == 200 else "application/json"}
        handler.send(reply.status, stream if reply.raw is None else reply.raw, kind | reply.headers)


def _chunks(reply):
    def halves(text):
        return text[: len(text) // 2], text[len(text) // 2 :]

    deltas = [{"role": "assistant"}, *({"content": half} for half in halves(reply.text))]
    for index, (name, arguments) in enumerate(reply.calls):
        deltas.append({"tool_calls": [{"index": index, "id": f"call_{index}", "function": {"name": name}}]})
        deltas += (
            {"tool_calls": [{"index": index, "function": {"arguments": one}}]} for one in halves(arguments)
        )
    yield from ({"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas)
    yield {
        "choices": [
            {"index": 0, "delta": {}, "finish_reason": "tool_calls" if reply.calls else reply.finish_reason}
        ]
    }
    if reply.is_counted:
        usage = {
            "prompt_tokens": 1000,
            "completion_tokens": 50,
            "prompt_tokens_details": {"cached_tokens": 900},
        }
        yield {"choices": [], "usage": usage}

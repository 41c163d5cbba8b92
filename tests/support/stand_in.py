"""Stand-ins for the coding CLIs. Each takes only its CLI's documented flags, and prints its documented output.

The program on PATH only relays: it posts how it was called to the test, and does as the answer says.
"""

import argparse
import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.agents.registry import ROLES
from tests.support.loopback import Loopback

# It speaks HTTP by hand, as importing a client would take longer than all the rest.
_RELAY = r"""#!{python} -S
import _socket, json, os, sys
call = dict(argv=sys.argv, folder=os.getcwd(), files=os.listdir(), env=dict(os.environ), prompt=sys.stdin.read())
body, test = json.dumps(call).encode(), _socket.socket()
test.connect(("127.0.0.1", {port}))
test.sendall(b"POST / HTTP/1.0\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body))
told = json.loads(b"".join(iter(lambda: test.recv(65536), b"")).partition(b"\r\n\r\n")[2])
for name, text in told["files"].items():
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    with open(name, "w") as file:
        file.write(text)
print("A newer version is available.", file=sys.stderr)
print(told["output"], end="", flush=True)
exec(told["then"])
"""
# Each flag's choices; `str` for any value, and None for a switch.
_FLAGS = {
    "claude": {
        **dict.fromkeys(("--print", "--verbose", "--no-session-persistence", "--strict-mcp-config")),
        **dict.fromkeys(("--settings", "--tools", "--json-schema", "--max-budget-usd", "--model"), str),
        "--output-format": ("text", "json", "stream-json"),
        "--setting-sources": ("user", "project", "local"),
        "--permission-mode": ("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"),
    },
    "codex": {
        **dict.fromkeys(("--json", "--ephemeral", "--skip-git-repo-check")),
        **dict.fromkeys(("--output-schema", "--model"), str),
        "--sandbox": ("read-only", "workspace-write", "danger-full-access"),
    },
    "opencode": {"--format": ("default", "json"), "--title": str, "--model": str, "--standalone": None},
}
_WORDS = {"claude": [], "codex": ["exec", "-"], "opencode": ["run"]}


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def claude_result(**fields):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 50}
    usual = {
        "type": "result",
        "subtype": "success",
        "is_error": False,
        "total_cost_usd": 0.02,
        "usage": usage,
    }
    return lines(usual | fields)


def _claude(reply):
    use = {"type": "tool_use", "id": "toolu_1", "name": "Read", "input": {"file_path": "README.md"}}
    message = {"id": "msg_1", "content": [use], "usage": {"input_tokens": 100, "output_tokens": 1}}
    begun = lines({"type": "system", "subtype": "init"}, {"type": "assistant", "message": message})
    return begun + claude_result(result="", structured_output=json.loads(reply))


def _codex(reply):
    items = [
        {"type": "agent_message", "text": "I will look first."},
        {"type": "command_execution", "command": "cat README.md", "exit_code": 0, "status": "completed"},
        {"type": "agent_message", "text": reply},
    ]
    usage = {"input_tokens": 1000, "cached_input_tokens": 900, "output_tokens": 50}
    return lines(
        {"type": "thread.started", "thread_id": "t-1"},
        {"type": "turn.started"},
        {"type": "error", "message": "Reconnecting... 1/5"},
        *({"type": "item.completed", "item": {"id": f"item_{at}"} | item} for at, item in enumerate(items)),
        {"type": "turn.completed", "usage": usage},
    )


def opencode_step(event, reason, cost=0.01):
    tokens = {"input": 50, "output": 20, "reasoning": 5, "cache": {"read": 450, "write": 0}}
    finish = {"type": "step-finish", "reason": reason, "cost": cost, "tokens": tokens}
    return lines(
        {"type": "step_start", "part": {"type": "step-start"}}, event, {"type": "step_finish", "part": finish}
    )


def _opencode(reply):
    used = {
        "type": "tool",
        "tool": "read",
        "state": {"status": "completed", "input": {"filePath": "README.md"}},
    }
    said = {"type": "text", "text": f"Here it is:\n```json\n{reply}\n```"}
    return opencode_step({"type": "tool_use", "part": used}, "tool-calls") + opencode_step(
        {"type": "text", "part": said}, "stop"
    )


OUTPUTS = {"claude": _claude, "codex": _codex, "opencode": _opencode, "other": "Thinking.\n{}\nBye.\n".format}


@dataclass
class Call:
    argv: list
    folder: str
    files: list
    env: dict
    prompt: str
    role: str = ""
    flags: dict = field(default_factory=dict)


def role_and_task(text):
    role = next(role for role in ROLES.values() if text.startswith(role.instructions))
    return role.name, json.loads(re.search(r"^<input>\n(.*)\n</input>", text, re.MULTILINE)[1])


def offline_play(role, task):
    return {}, PLAYERS[role](ROLES[role].input.model_validate(task)).model_dump(mode="json")


class StandIns(Loopback):
    """`script` lists what the next calls do in place of the usual: an `output`, or Python to run `then`."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.calls, self.script, self.play = folder, [], [], offline_play
        self.help = "--format --standalone"
        folder.mkdir()
        for name in OUTPUTS:
            (folder / name).write_text(_RELAY.format(python=sys.executable, port=self._server.server_port))
            (folder / name).chmod(0o755)

    def of(self, role):
        return [call for call in self.calls if call.role == role]

    def answer(self, handler, body):
        handler.send(200, json.dumps({"files": {}, "output": "", "then": ""} | self._orders(Call(**body))))

    def _orders(self, call):
        name = Path(call.argv[0]).name
        if "--help" in call.argv:
            return {"output": self.help}
        if name in _FLAGS:
            call.flags = _parsed(name, call.argv[1:])
        call.role, task = role_and_task(call.prompt)
        self.calls.append(call)
        if self.script:
            return self.script.pop(0)
        files, reply = self.play(call.role, task)
        return {"files": files, "output": OUTPUTS[name](json.dumps(reply))}


def _parsed(name, arguments):
    parser = argparse.ArgumentParser(allow_abbrev=False, exit_on_error=False)
    for flag, takes in _FLAGS[name].items():
        how = {"action": "store_true"} if takes is None else {} if takes is str else {"choices": takes}
        parser.add_argument(flag, **how)
    flags, rest = parser.parse_known_args(arguments)
    assert rest == _WORDS[name]
    return vars(flags)

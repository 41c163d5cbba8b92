import json
import os
import re
import sys

import pytest

from gatework.core import Workbench
from gatework.core.engine.events import AgentStreamed
from tests.support.completions import KEY, Completion, Completions, refused
from tests.support.crew import Crew, merged
from tests.support.runs import BRIEF, Person, spec_of

ANALYST = "requirements-analyst"


@pytest.fixture
def server(monkeypatch, settings):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    with Completions() as completions:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{completions.address}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        settings("openai: {model: small}")
        yield completions


async def draft(project, **options):
    return await Workbench(project, backend="openai", **options).spec(BRIEF, through="requirements", yes=True)


async def test_a_stage_streams_as_structured_output_and_is_metered_in_tokens(project, server):
    events = []
    outcome = await draft(project, on_event=events.append)
    (body,) = server.of(ANALYST)

    assert (outcome.status, server.keys) == ("done", {KEY})
    assert spec_of(project).artifacts
    assert (body["model"], body["response_format"]["json_schema"]["strict"]) == ("small", True)
    streamed = [event.text for event in events if isinstance(event, AgentStreamed) and event.role == ANALYST]
    assert (len(streamed), json.loads("".join(streamed))["product"]) == (2, "Library loans")
    assert outcome.spend_by_role[ANALYST].cost == "1,050 tokens at an unknown price"


async def test_a_model_can_be_priced_and_set_for_one_role(project, server, settings):
    settings(
        "openai: {model: small, structured_output: false}\n"
        f"models: {{{ANALYST}: 'big:8b'}}\nprices: {{'big:8b': {{input: 10, output: 100, cache_read: 1}}}}"
    )
    outcome = await draft(project)

    assert outcome.spend_by_role[ANALYST].usd == pytest.approx((100 * 10 + 50 * 100 + 900) / 1e6)
    assert [body["model"] for _, body in server.requests[:2]] == ["big:8b", "small"]
    assert "response_format" not in server.of(ANALYST)[0]


async def test_a_card_is_built_through_the_tool_loop(sums, server):
    crew, replies = Crew(sums), {}

    def play(role, task, body):
        turn = sum(message["role"] == "assistant" for message in body["messages"])
        if turn == 0:
            files, replies[role] = crew.play(role, task)
            writes = [("write", json.dumps({"path": path, "text": text})) for path, text in files.items()]
            return Completion(calls=[*writes, ("read", '{"path": ')] if "tools" in body else [])
        return Completion("All done!" if (role, turn) == ("builder", 1) else json.dumps(replies[role]))

    server.play = play
    outcome = await crew.workbench(backend="openai").build(answer=Person())
    first, second, third = server.of("builder")

    assert outcome.status == "done"
    assert "2 * number" in merged(sums, "double.py")
    assert [tool["function"]["name"] for tool in server.of("qa")[0]["tools"]] == ["read", "search", "run"]
    assert second["messages"][-1]["content"].startswith("Failed: path is missing")
    assert [("tools" in body, "response_format" in body) for body in (first, third)] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (refused(401, f"wrong key {KEY}"), r"check OPENAI_API_KEY \(HTTP 401: wrong key \[key removed\]"),
        (refused(404, "no such model"), "check openai.model.*no such model"),
        (refused(400, "exceeds the context size"), "HTTP 400: exceeds the context size"),
        (refused(429, "slow down", **{"retry-after": "45"}), "rate limit.*retry after 45 s"),
        (
            Completion(raw='data: {"error": {"message": "out of memory"}}\n\n'),
            "returned an error: out of memory",
        ),
        (Completion(raw="data: <html>\n\n"), "not a chat completion"),
        (Completion(raw='data: {"choices": 3}\n\n'), "not a chat completion"),
        (Completion(raw="<html></html>"), "ended before the reply was complete"),
        (Completion("{", finish_reason=None), "ended before the reply was complete"),
        (Completion("{", headers={"content-length": "99999"}, raw="data: {}\n\n"), "dropped the connection"),
        (Completion(finish_reason="content_filter"), "refused"),
    ],
)
async def test_a_failure_pauses_with_its_reason(project, server, reply, reason):
    server.script = [reply]
    outcome = await draft(project)

    assert (outcome.status, len(server.requests)) == ("paused", 1)
    assert re.search(reason, outcome.reason)


async def test_a_server_that_is_down_pauses_and_the_run_goes_on_later(project, server, monkeypatch):
    with Completions() as gone:
        monkeypatch.setenv("OPENAI_BASE_URL", gone.address)
    assert f"{gone.address.partition('//')[2]} cannot be reached" in (await draft(project)).reason

    monkeypatch.setenv("OPENAI_BASE_URL", server.address)
    assert (await Workbench(project).resume()).status == "done"


async def test_an_unfit_reply_goes_back_twice_and_uncounted_tokens_are_estimated(project, server):
    server.script = [Completion("{", finish_reason="length", is_counted=False)] * 4
    outcome = await draft(project)

    assert outcome.reason.startswith(f"{ANALYST} on small gave 3 replies that did not fit")
    assert ["cut off" in body["messages"][1]["content"] for body in server.of(ANALYST)] == [False, True, True]
    assert outcome.spend.unpriced_tokens > 3000


@pytest.mark.parametrize(
    ("given", "sent"), [("", "none"), ("api_key: own-key", "own-key"), ("api_key_env: OPENAI_API_KEY", KEY)]
)
async def test_the_environments_key_goes_to_a_server_of_the_settings_only_if_asked(
    project, server, settings, given, sent
):
    settings(f"openai:\n  model: small\n  base_url: {server.address}\n  {given}")
    server.script = [refused(401, f"wrong key {sent}")]
    await draft(project)

    assert server.keys == {sent}
    kept = "".join(path.read_text() for path in project.rglob("*") if path.is_file())
    assert not re.search(f"own-key|{KEY}", kept)


async def test_what_is_missing_is_named_before_any_request(project, server, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "“pasted”")
    assert "holds a character that no key has" in (await draft(project)).reason

    settings("")
    assert "name one as openai.model" in (await draft(project)).reason

    monkeypatch.setitem(sys.modules, "openai", None)
    assert "gatework[openai]" in (await draft(project)).reason
    assert server.requests == []

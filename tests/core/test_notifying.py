import asyncio
import json
import logging
import threading

import pytest

from gatework.core import Workbench
from gatework.core.engine.events import AgentWaiting, Answered, Asked, RunStarted, RunStopped
from gatework.core.notifying import Notifier, delivery, notifier
from gatework.core.settings import Settings
from tests.support.loopback import Loopback
from tests.support.runs import BRIEF

SECRET = "s3cr3t-path"
CHANNELS = ("slack", "teams", "discord", "webhook")
HOSTILE = "@everyone <!channel> <at>All</at> ``` [pay](http://x.test) & **now**"
STARTED = RunStarted(run_id="run-1", goal="Library loans", backend="host", resumed=False)
WAITING, DONE = (RunStopped(status=status, reason="") for status in ("waiting", "done"))


class Hooks(Loopback):
    def __init__(self):
        super().__init__()
        self.posts, self.status, self.released = [], 200, threading.Event()
        self.released.set()

    def answer(self, handler, body):
        self.posts.append((handler.path.split("/")[1], body))
        self.released.wait(30)
        handler.send(self.status, handler.path, {"location": "/elsewhere"})

    def of(self, channel):
        return f"{self.address}/{channel}/{SECRET}"

    @property
    def told(self):
        return [(body["status"], body["detail"]) for _, body in self.posts]


@pytest.fixture
def hooks(monkeypatch):
    with Hooks() as server:
        monkeypatch.setenv("GATEWORK_NOTIFY_WEBHOOK", server.of("webhook"))
        yield server
        server.released.set()


async def hear(project, *events, **notify):
    """A number among the events is a wait, in seconds."""
    listener = Notifier(Settings(notify=notify), project)
    for event in events:
        await asyncio.sleep(event) if isinstance(event, float) else listener(event)
    return await listener.close()


def asked(step, **fields):
    return Asked(step=step, question=f"{step}?", **fields)


def answered(step, **fields):
    return Answered(step=step, question=f"{step}?", answer="Yes", unattended=False, **fields)


async def test_each_service_gets_its_own_format_with_the_users_words_inert(project, hooks):
    failed = RunStopped(status="failed", reason=HOSTILE)
    assert await hear(project, STARTED, failed, **{name: hooks.of(name) for name in CHANNELS}) == []
    slack, teams, discord, webhook = (dict(hooks.posts)[name] for name in CHANNELS)

    assert slack["text"] == "Gatework: A run has failed"
    assert {block["text"]["type"] for block in slack["blocks"]} == {"plain_text"}
    assert "&lt;!channel&gt;" in slack["blocks"][1]["text"]["text"]
    assert "<" not in json.dumps(slack)

    (attachment,) = teams["attachments"]
    assert teams["type"] == "message"
    assert attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
    assert attachment["content"]["body"][-1]["inlines"] == [{"type": "TextRun", "text": HOSTILE}]

    before, quoted, after = discord["content"].split("```")
    assert "@everyone" in quoted
    assert "@" not in before + after
    assert discord["allowed_mentions"] == {"parse": []}

    facts = {"status": "failed", "project": "loans", "run_id": "run-1", "goal": "Library loans"}
    assert webhook == {"format": 1, "detail": HOSTILE} | facts


async def test_long_text_is_cut_to_what_the_services_take_and_keys_are_left_out(project, hooks):
    started = STARTED.model_copy(update={"goal": "&" * 9000})
    paused = RunStopped(status="paused", reason="sk-ant-" + "a1" * 20 + "&" * 9000)
    await hear(project, started, paused, slack=hooks.of("slack"), discord=hooks.of("discord"))

    assert len(dict(hooks.posts)["slack"]["blocks"][1]["text"]["text"]) <= 3000
    assert len(dict(hooks.posts)["discord"]["content"]) <= 2000
    assert "a1a1" not in json.dumps(hooks.posts)


async def test_a_question_is_told_of_only_when_nobody_answers_it(project, hooks):
    events = (asked("estimate"), answered("estimate"), asked("C1/2-gate/gaming"), 0.3, WAITING)
    await hear(project, STARTED, *events, after=0.05)
    assert hooks.told == [("waiting", "C1/2-gate/gaming?")]


async def test_an_interview_is_told_of_once_and_its_sign_off_too(project, hooks):
    steps = (
        "qa/interview/question-1",
        "qa/interview/question-2",
        "qa/interview/confirm-1",
        "qa/sign-off/turn-1",
    )
    await hear(
        project, STARTED, *(one for step in steps for one in (asked(step), 0.1, answered(step))), after=0
    )
    assert sorted(hooks.told) == [("waiting", f"{steps[0]}?"), ("waiting", f"{steps[3]}?")]


@pytest.mark.parametrize(
    "events",
    [
        (AgentWaiting(step="requirements/analyst", role="requirements-analyst"), WAITING),
        (asked("sandbox", replayed=True), WAITING),
        (answered("qa/interview/question-1", replayed=True), asked("qa/interview/question-2"), WAITING),
        (answered("sandbox", replayed=True), DONE),
    ],
)
async def test_packets_and_old_news_are_not_told(project, hooks, events):
    await hear(project, STARTED.model_copy(update={"resumed": True}), *events)
    assert hooks.posts == []


async def test_a_real_run_tells_of_its_wait_and_of_its_end(project, hooks):
    events = []
    workbench = Workbench(project, backend="offline", on_event=events.append)
    with pytest.MonkeyPatch.context() as silenced:
        silenced.delenv("GATEWORK_NOTIFY_WEBHOOK")
        waiting = await workbench.spec(BRIEF, through="requirements")
        await workbench.resume(yes=True)
        await workbench.resume()

    await hear(project, *events)
    assert sorted(hooks.told) == [("done", ""), ("waiting", waiting.waiting[0].summary)]


async def test_a_slow_channel_holds_up_the_end_only_for_a_moment(project, hooks, monkeypatch):
    monkeypatch.setattr(notifier, "SECONDS_TO_CLOSE", 0.2)
    hooks.released.clear()
    (failure,) = await hear(project, STARTED, DONE)

    assert (failure.channel, failure.error) == ("webhook", "no answer by the end of the run")


def test_notify_lists_and_tests_the_channels_and_never_shows_an_address(cli, hooks, settings, caplog):
    caplog.set_level(logging.DEBUG)
    settings(f"notify:\n  slack: {hooks.of('slack')}\n  webhook: {hooks.of('overridden')}\n")
    assert cli("notify") == (0, "✓ slack    from notify.slack\n✓ webhook  from GATEWORK_NOTIFY_WEBHOOK\n", "")
    assert hooks.posts == []

    assert cli("notify", "--test") == (0, "✓ slack    sent\n✓ webhook  sent\n", "")
    assert sorted(dict(hooks.posts)) == ["slack", "webhook"]
    assert SECRET not in caplog.text + repr(Settings.load())


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("404", "it answered HTTP 404"),
        ("307", "it answered HTTP 307"),
        ("slow", "no answer within 0.2 s"),
        ("gone", "the connection failed (Connection refused)"),
        ("spaced", "the connection failed (InvalidURL)"),
        ("file", "GATEWORK_NOTIFY_WEBHOOK is not an http or https address"),
    ],
)
def test_a_failed_test_says_why(cli, hooks, monkeypatch, fault, reason):
    with Hooks() as gone:
        addresses = {"gone": gone.of("x"), "spaced": hooks.of("a b"), "file": f"file:///{SECRET}"}
    if fault in addresses:
        monkeypatch.setenv("GATEWORK_NOTIFY_WEBHOOK", addresses[fault])
    elif fault == "slow":
        monkeypatch.setattr(delivery, "SECONDS_TO_SEND", 0.2)
        hooks.released.clear()
    else:
        hooks.status = int(fault)
    status, out, err = cli("notify", "--test", "--json")

    assert (status, json.loads(out)["channels"][0]["error"]) == (1, reason)
    assert SECRET not in out + err


def test_a_project_cannot_set_a_channel(cli, project):
    (project / ".rstack").mkdir()
    (project / ".rstack/notifications.json").write_text(
        '{"channels": {"slack": {"url": "http://127.0.0.1"}}}'
    )
    status, out, _ = cli("notify")
    assert status == 1
    assert out.startswith("No channel is set")


@pytest.mark.parametrize(
    "text", ["notify: {slack:%s}", "notify: %s", "notify:\n  slack: [%s", "notify:\n\tslack: %s"]
)
def test_mistyped_settings_do_not_show_the_address(cli, hooks, settings, text):
    settings(text % hooks.of("slack"))
    status, out, err = cli("notify")
    assert status == 2
    assert "config.yaml" in err
    assert SECRET not in out + err


async def test_the_library_lists_without_sending_and_tests_without_an_address(project, hooks):
    hooks.status = 500
    (listed,) = await Workbench(project).notify()
    assert (listed.source, listed.error, hooks.posts) == ("GATEWORK_NOTIFY_WEBHOOK", "", [])
    (tried,) = await Workbench(project).notify(test=True)
    assert (tried.error, hooks.told) == ("it answered HTTP 500", [("test", "")])
    assert SECRET not in repr([listed, tried])

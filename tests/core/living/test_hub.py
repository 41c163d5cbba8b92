import json
import signal
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from gatework.core import GateworkError, Workbench
from tests.support.browser import CHROMIUM, browser
from tests.support.hostile import SCRIPT, make_hostile
from tests.support.living import edit
from tests.support.runs import BRIEF, GATEWORK, run, spec_of
from tests.support.sets import save

in_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture
def hub(project, files):
    save(project, files)
    with Workbench(project).hub(0) as address:
        yield address


def ask(address, path="/", method="GET", **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request(
        method, path, headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def contents(project):
    return {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}


def test_it_gives_one_page_and_only_to_its_own_names(hub):
    assert hub.startswith("http://127.0.0.1:")
    status, page, headers = ask(hub, Host="localhost:1234")
    assert status == 200
    assert "FR-001" in page
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert ask(hub, method="HEAD")[:2] == (200, "")
    assert ask(hub, If_None_Match=headers["ETag"])[:2] == (304, "")
    for host in ("example.invalid", "localhost.example.invalid", "127.0.0.1@example.invalid", ""):
        assert ask(hub, Host=host)[:2] == (403, "The hub answers only to localhost and 127.0.0.1.\n")
    for method in ("POST", "PUT", "DELETE", "OPTIONS", "BREW"):
        assert ask(hub, method=method)[0] == 405
    for path in ("/.sdlc/definition-of-done.md", "/../loans/.sdlc/qa/index.yaml", "/%2e%2e/", "/page.css"):
        assert ask(hub, path)[:2] == (404, "The hub has one page, at /.\n")


def test_it_outlasts_a_set_that_is_broken_for_a_moment(hub, project, files):
    sound = ask(hub)[1]
    edit(project, "FR-001", "title: ", "title: [")
    assert "1 file could not be read" in ask(hub)[1]
    next(project.glob(".sdlc/gatework/sign-offs/*")).write_text("format: [")
    status, page, _ = ask(hub)
    assert status == 200
    assert "The spec is not up to date here" in page
    assert 'id="FR-002"' in page
    save(project, files)
    assert ask(hub)[1] == sound


async def test_it_follows_a_run_from_before_there_is_a_spec_and_writes_nothing(project):
    workbench = Workbench(project, backend="offline")
    with workbench.hub(0) as hub:
        assert "No spec has been signed yet" in ask(hub)[1]
        assert contents(project) == {}
        await workbench.spec(BRIEF)
        assert "Waits for a person" in ask(hub)[1]
        await run(project)
        added = await workbench.add_decision("Which database?")
        await workbench.decide(added.decision_id, "SQLite will do.", by="Ada")
        before, page = contents(project), ask(hub)[1]
        assert all(words in page for words in ("SQLite will do.", "fr-specialist", "of $5.00", 'id="FR-001"'))
        assert contents(project) == before
        next(project.glob(".rstack/runs/*/decisions.json")).write_text("{")
        assert "The runs are not shown" in ask(hub)[1]


@pytest.mark.parametrize("port", ["taken", 70000, -1])
def test_a_port_that_cannot_be_had_is_refused(hub, project, port):
    with pytest.raises(GateworkError, match="port"):
        Workbench(project).hub(urlsplit(hub).port if port == "taken" else port).__enter__()


def test_the_command_prints_its_address_and_stops_on_ctrl_c(project):
    command = [GATEWORK, "hub", "--port", "0", "--json", "--project", project]
    # A test run in the background would hand down a Ctrl+C that is ignored.
    heeding = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heeding) as process:
        try:
            assert ask(json.loads("".join(process.stdout.readline() for _ in range(3)))["url"])[0] == 200
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


@in_chromium
async def test_in_a_browser_the_page_draws_and_searches_and_obeys_no_artifact(project, files, tmp_path):
    save(project, files)
    make_hostile(project)
    await Workbench(project).export(page := tmp_path / "spec.html")
    with browser(tmp_path / "profile") as tab:
        tab.open(page.as_uri())
        assert tab.value("document.title") != "ran"
        assert SCRIPT in tab.value("document.getElementById('FR-001').innerText")
        assert (tab.requests, tab.complaints) == ({page.as_uri()}, [])
        spills = "one.getBBox().width > one.parentNode.querySelector('rect').getBBox().width"
        assert set(tab.shown(".box text", spills)) == {False}

        tab.search("IFRAME picture")
        assert tab.shown("article") == tab.shown("#matrix tr.item", "one.dataset.about") == ["FR-002"]
        tab.value("document.querySelector('#FR-002 dd a').click()")
        assert set(spec_of(project).by_id) <= set(tab.shown("article"))
        tab.value("document.getElementById('rows-doubt').click()")
        assert tab.shown("#matrix tr.item", "one.dataset.about") == ["FR-001", "FR-002"]

        light = tab.value(background := "getComputedStyle(document.body).backgroundColor")
        tab.value("document.getElementById('theme').click()")
        assert tab.value(background) != light
        # Even markup that got in would be refused by the policy.
        tab.value("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
        assert tab.value("typeof ran") == "undefined"


@in_chromium
def test_in_a_browser_the_hub_shows_an_edit_and_keeps_the_search(hub, project, tmp_path):
    with browser(tmp_path / "profile") as tab:
        tab.open(hub)
        assert tab.shown("#runs, #decisions, #spend") == ["runs", "decisions", "spend"]
        tab.search("cheerfully")
        assert tab.shown("article") == []
        edit(project, "FR-001", "shall", "shall cheerfully")
        tab.until("document.getElementById('FR-001').textContent.includes('cheerfully')")
        assert tab.shown("article") == ["FR-001"]
        assert tab.complaints == []
        assert tab.requests - {f"{hub}favicon.ico"} == {hub}

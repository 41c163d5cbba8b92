import json
import os
import pty
import subprocess
import sys

import pytest

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.agents.registry import ROLES
from gatework.core.running.usual import usual_backend
from gatework.core.sdlc.store import read_set
from gatework.core.settings import Settings
from tests.support.runs import BRIEF, GATEWORK, REPOSITORY, gatework, spec_of


def offline_reply(packet):
    return PLAYERS[packet["role"]](
        ROLES[packet["role"]].input.model_validate(packet["input"])
    ).model_dump_json()


def test_an_unattended_run_prints_one_json_document_and_its_progress_apart(cli):
    status, out, err = cli("spec", BRIEF, "--yes", "--json")

    assert (status, [stage["signed_as"] for stage in json.loads(out)["stages"]]) == (0, ["unattended"] * 3)
    assert ("no model" in err, "✓ fr-specialist" in err) == (True, True)
    assert cli("resume")[0] == 0
    assert json.loads(cli("status", "--json")[1])["stages"][0]["artifacts"] == {
        "FR": 5,
        "NFR": 1,
        "CON": 1,
        "BR": 1,
    }
    assert "5 FR, 1 NFR, 1 CON, 1 BR; 8 not approved" in cli("status")[1]


def test_with_no_terminal_it_exits_3_and_says_how_to_go_on(cli):
    status, _, err = cli("spec", BRIEF)
    assert (status, "gatework resume --yes" in err) == (3, True)

    assert "How will you know" in cli("answer")[2]
    assert cli("answer", "No card is lost.")[0] == 0
    assert "anything wrong or missing" in cli("resume")[2]
    assert cli("resume", "--yes")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["spec", "missing.md"], "No such file"),
        (["spec", REPOSITORY], "Is a directory"),
        (["spec", sys.executable], "too large|binary"),
        (["spec", "--idea", " "], "is empty"),
        (["spec"], "give a brief"),
        (["spec", BRIEF, "--budget", "nan"], "a number of dollars"),
        (["resume"], "no run to resume"),
        (["check"], "no spec set"),
        (["check", "--fail-on", "uncovered-frs"], "did you mean uncovered-fr"),
        (["agent", "next"], "no run"),
        (["open"], "needs a terminal"),
    ],
)
def test_a_request_that_cannot_be_met_exits_2_with_one_line_and_leaves_nothing(
    cli, project, arguments, cause
):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n"), list(project.iterdir())) == (2, "", 1, [])
    assert any(words in err for words in cause.split("|"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("budget: lots", "budget: Input should be a valid number"),
        ("bugdet: 1", "bugdet is not a known key"),
        ("models: {medium: x}", "'medium' is neither a slot"),
        ("a: 1\n b: 2", "config.yaml:2"),
        ("format: 2", "newer Gatework"),
        (b"# caf\xe9", "not UTF-8"),
    ],
)
def test_faulty_settings_are_named(cli, settings, text, cause):
    settings(text)
    status, _, err = cli("spec", BRIEF, "--yes")
    assert (status, cause in err) == (2, True)


def test_check_fails_on_errors_and_on_request(cli, project):
    cli("spec", "--idea", "The desk shall be modern. The desk shall beep.", "--yes", "--through", "design")
    assert [cli("check", *flags)[0] for flags in ([], ["--strict"], ["--fail-on", "vague-qualifier"])] == [
        0,
        0,
        1,
    ]

    component = project / spec_of(project).by_id["CMP-001"].path
    component.write_text(component.read_text().replace("[FR-001, FR-002]", "[FR-001]"))
    assert [cli("check", *flags)[0] for flags in ([], ["--strict"])] == [0, 1]

    component.write_text(component.read_text().replace("[FR-001]", "[FR-009]"))
    status, out, _ = cli("check", "--json")
    assert (status, json.loads(out)["findings"][0]) == (
        1,
        {
            "rule": "dangling-trace",
            "severity": "error",
            "artifact_id": "CMP-001",
            "path": component.relative_to(project).as_posix(),
            "line": 6,
            "message": "FR-009 is not a requirement in this set; did you mean FR-001 or FR-002?",
        },
    )


def test_a_host_plays_every_role_from_the_packets_alone(cli, project, tmp_path):
    assert cli("spec", BRIEF, "--backend", "host", "--yes")[0] == 3
    handed_out = []
    while packets := json.loads(cli("agent", "next", "--json")[1])["packets"]:
        handed_out.append([packet["role"] for packet in packets])
        for packet in packets:
            assert packet["instructions"] and packet["reply_schema"]["properties"]
            (tmp_path / "reply").write_text(f"\ufeff```json\r\n{offline_reply(packet)}\r\n```\r\n")
            assert cli("agent", "submit", packet["step"], tmp_path / "reply")[0] == 0

    assert ["behavioural-test-specialist", "quality-attribute-test-specialist"] in handed_out
    assert (cli("resume")[0], cli("check")[0], "TS-001" in spec_of(project).ids) == (0, 0, True)


@pytest.mark.parametrize(("setting", "backend"), [("", "host"), ("backend: offline", "offline")])
def test_a_project_stays_with_its_host_unless_a_setting_says_otherwise(
    signed, cli, settings, setting, backend
):
    cli("change", "Children pay no fines", "--backend", "host")
    settings(setting)

    assert usual_backend(signed, Settings.load()) == backend


def test_submit_says_exactly_why_not(cli, tmp_path):
    cli("spec", BRIEF, "--backend", "host")
    (packet,) = json.loads(cli("agent", "next", "--json")[1])["packets"]
    good = json.loads(offline_reply(packet))

    def refusal(reply, step=packet["step"]):
        (tmp_path / "reply").write_text(json.dumps(reply))
        status, _, err = cli("agent", "submit", step, tmp_path / "reply")
        return err if status == 2 else None

    assert "- product is missing\n- mood is not a known key" in refusal(
        {"mood": 1, "areas": [], "questions": []}
    )
    assert "areas must be exactly these" in refusal(good | {"areas": []})
    assert "these are: requirements/analyst" in refusal(good, "design/analyst")
    assert refusal(good) is None
    assert "is not waiting" in refusal(good)
    assert "It asks a person" in cli("agent", "next")[2]
    assert "no agent can answer" in refusal(
        {"kind": "pick", "option": 1}, "requirements/interview/question-1"
    )


def test_a_brief_can_come_from_standard_input(project):
    done = gatework(
        "spec", "-", "--yes", "--through", "requirements", "--project", project, input="It shall beep."
    )
    assert (done.returncode, spec_of(project).ids) == (0, {"FR-001"})


def test_in_a_terminal_it_asks_as_plain_prompts(project, monkeypatch):
    monkeypatch.setenv("EDITOR", "sed -i.bak s/^priority:.must/priority:\\ could/")

    def type_in(*lines):
        ours, theirs = pty.openpty()
        os.write(ours, "".join(f"{line}\n" for line in lines).encode())
        command = [GATEWORK, "spec", BRIEF, "--through", "requirements", "--project", project]
        try:
            return subprocess.run(command, stdin=theirs, capture_output=True, text=True, timeout=120)
        finally:
            os.close(ours)
            os.close(theirs)

    first = type_in(
        "/why", "7", "1", "/back", "/later", "", "", "drop fr-005", "edit FR-002", "edit gatework/", "quit"
    )
    assert (first.returncode, read_set(project).files) == (3, {})
    for said in (
        "can be tested",
        "there is no option 7",
        "You had answered: None beyond",
        "no draft of an agent's",
    ):
        assert said in first.stderr

    second = type_in("show FR-002", "correct FR-003 It shall refuse.", "add It shall sell maps.", "sign")
    spec = spec_of(project)
    assert spec.by_id["FR-006"].meta.description == "It shall sell maps."
    assert (second.returncode, "+priority: could" in second.stderr, "FR-005" in spec.ids) == (0, True, False)
    assert (spec.by_id["FR-003"].meta.description, spec.by_id["FR-003"].meta.status) == (
        "It shall refuse.",
        "approved",
    )

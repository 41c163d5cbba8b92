import json
import re
import shutil
import textwrap

import pytest
import yaml

from gatework.core import GateworkError, Workbench
from gatework.core.checking import check_project
from gatework.core.sdlc.records import SignOffRecord
from tests.support.living import doubted, edit
from tests.support.repos import commit, init, write
from tests.support.runs import REPOSITORY, git, run, spec_of


def dependants(project, name):
    return {one.id for one in spec_of(project).artifacts if name in one.meta.traces_from}


def failing_in_ci(cli):
    status, out, _ = cli("verify", "--ci", "--json")
    assert status == 1
    return {
        check["name"]: check["evidence"] for check in json.loads(out)["checks"] if check["status"] == "fail"
    }


async def test_a_set_that_was_just_written_is_in_no_doubt_signed_or_not(project):
    await run(project)
    await run(project, idea="- The system shall print a list of overdue loans.\n- It must run on Linux.")
    assert doubted(project) == set()


def test_an_edit_names_itself_and_its_direct_dependants_and_nothing_else(signed):
    edit(signed, "FR-001", "shall", "shall always")
    assert dependants(signed, "FR-001")
    assert doubted(signed) == {("unsigned-change", "FR-001")} | {
        ("suspect-link", one) for one in dependants(signed, "FR-001")
    }


def test_a_broken_edit_or_a_lost_stage_is_not_a_cascade(signed):
    edit(signed, "FR-001", "traces_from: []", "traces_from: [CON-099]")
    assert doubted(signed) == set()
    shutil.rmtree(signed / ".sdlc/qa")
    assert doubted(signed) == {("unsigned-change", "TS-001")}


def test_a_diagram_is_a_dependant_too(signed):
    diagram = next(one for one in spec_of(signed).artifacts if one.id[:3] == "DIA" and one.meta.traces_from)
    edit(signed, diagram.meta.traces_from[0], "\n## Rationale\n", "\n## Rationale\n\nMore.\n")
    assert ("suspect-link", diagram.id) in doubted(signed)


def test_saving_again_and_wrapping_are_no_change(signed):
    for one in spec_of(signed).artifacts:
        body = "\n".join(
            textwrap.fill(line, 40, break_long_words=False, break_on_hyphens=False)
            if line[:1].isalpha()
            else line
            for line in one.body.split("\n")
        )
        text = one.text.replace(one.body, body).replace("status: approved", "status: draft")
        (signed / one.path).write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert doubted(signed) == set()


@pytest.mark.parametrize("how", ["retired", "deleted", "added"])
def test_retiring_deleting_or_adding_by_hand_is_a_change_to_sign(signed, cli, how):
    strategy, name = spec_of(signed).by_id["TS-001"], "TS-900" if how == "added" else "TS-001"
    if how == "retired":
        edit(signed, name, "status: approved", "status: obsolete")
    elif how == "deleted":
        (signed / strategy.path).unlink()
    else:
        write(signed, {strategy.path.replace("TS-001", name): strategy.text.replace("TS-001", name)})
    assert doubted(signed) == {("unsigned-change", name)}
    assert cli("sign")[0] == 3
    assert cli("sign", "--yes")[0] == 0
    assert doubted(signed) == set()


async def test_a_link_is_cleared_on_record_beside_the_diff_that_caused_it(signed):
    init(signed)
    commit(signed, {})
    edit(signed, "FR-001", "shall", "shall always")
    workbench = Workbench(signed)
    the_edit, link, *others = await workbench.doubts()
    assert (the_edit.kind, link.kind, link.cause) == ("edit", "link", "FR-001")
    assert any(line.startswith("+") and "shall always" in line for line in link.diff)
    assert f"id: {link.subject}" in link.text
    await workbench.sign([the_edit, link], note="Wording only.")
    assert doubted(signed) == {("suspect-link", one.subject) for one in others}
    (record,) = (one for one in SignOffRecord.all_in(spec_of(signed)) if one.stage == "review")
    assert [(one.subject, one.why) for one in record.cleared] == [(link.subject, "Wording only.")]


async def test_what_changes_again_after_it_was_shown_is_not_signed(signed):
    edit(signed, "FR-001", "shall", "shall always")
    shown = await Workbench(signed).doubts()
    assert shown[0].diff is None
    edit(signed, "FR-001", "always", "never")
    with pytest.raises(GateworkError, match="FR-001 has changed since you saw it"):
        await Workbench(signed).sign(shown)


async def test_a_later_stage_does_not_sign_an_edit_that_it_never_showed(project):
    await run(project, through="requirements")
    edit(project, "FR-001", "shall", "shall always")
    await run(project, brief=None)
    assert doubted(project) == {("unsigned-change", "FR-001")}
    assert "+" in "".join(line[0] for line in (await Workbench(project).doubts())[0].diff)


def test_yes_signs_edits_but_clears_only_the_links_that_are_named(signed, cli):
    edit(signed, "FR-001", "shall", "shall always")
    assert cli("sign", "--yes")[0] == 3
    assert {rule for rule, _ in doubted(signed)} == {"suspect-link"}
    assert cli("sign", "FR-002", "--yes")[0] == 2
    assert cli("sign", *dependants(signed, "FR-001"), "--yes")[0] == 0
    assert doubted(signed) == set()


def test_a_set_with_no_sidecars_is_offered_a_baseline(signed, cli):
    shutil.rmtree(signed / ".sdlc/gatework")
    before = spec_of(signed).files
    assert "`gatework sign` records one" in cli("check")[1]
    assert doubted(signed) == set()
    assert cli("sign", "--yes")[0] == 0
    assert "baseline" not in cli("check")[1]
    assert before.items() <= spec_of(signed).files.items()
    edit(signed, "FR-001", "shall", "shall always")
    assert len(doubted(signed)) == 1 + len(dependants(signed, "FR-001"))


@pytest.mark.parametrize("text", ["id: [", "format: 9\nid: FR-001\n", "id: FR-001\nparents: 3\n"])
def test_a_damaged_sidecar_is_one_finding(signed, text):
    write(signed, {".sdlc/gatework/sidecars/FR-001.yaml": text})
    (finding,) = (one for one in check_project(signed).findings if "/gatework/" in one.path)
    assert "cannot be read" in finding.message
    assert len(doubted(signed)) == 1


def test_evidence_outlives_a_squash_and_goes_stale_with_what_it_was_taken_on(all_landed, cli):
    git(all_landed, "checkout", "-q", "--orphan", "squashed")
    commit(all_landed, {"double.py": (all_landed / "double.py").read_text().replace("\n", " \r\n")})
    assert doubted(all_landed) == set()
    assert cli("verify", "--ci")[0] == 0

    commit(all_landed, {"double.py": "def double(number):\n    return number + number\n"})
    assert doubted(all_landed) == {("stale-evidence", "FR-001")}
    assert cli("verify", "--ci")[0] == 0
    assert git(all_landed, "status", "--porcelain") == ""
    assert "renewed for 1 changed file" in cli("verify")[1]
    assert doubted(all_landed) == set()

    test = (all_landed / "tests/test_double.py").read_text()
    write(all_landed, {"tests/test_double.py": test.replace("double(3) == 6", "True")})
    assert (cli("verify")[0], cli("verify", "--ci")[0]) == (3, 1)
    assert "-        assert double(3) == 6" in cli("sign", "C1", "--yes")[1]
    assert doubted(all_landed) == {("stale-evidence", "FR-001")}
    assert cli("verify")[0] == 0
    assert doubted(all_landed) == set()

    write(all_landed, {"square.py": "def square(number):\n    return 0\n"})
    assert cli("verify")[0] == 1
    assert doubted(all_landed) == {("stale-evidence", "FR-002")}


def test_ci_fails_before_anything_is_built(sums, cli):
    assert failing_in_ci(cli).keys() == {"proved"}


def test_ci_fails_on_a_must_that_is_unproved_or_unsigned(two_landed, cli):
    failures = failing_in_ci(cli)
    assert failures.keys() == {"proved"}
    assert "FR-003" in failures["proved"]
    edit(two_landed, "FR-003", "priority: must", "priority: could")
    assert failing_in_ci(cli) == {"signed": "FR-003 is not as it was signed"}
    edit(two_landed, "FR-001", "shall", "shall always")
    assert ("stale-evidence", "FR-001") in doubted(two_landed)
    cli("sign", "--yes")
    assert failing_in_ci(cli).keys() == {"proved"}
    cli("sign", "C1", "--yes")
    assert cli("verify", "--ci")[0] == 0
    assert ("stale-evidence", "FR-001") not in doubted(two_landed)


def test_the_documented_job_and_hook_pass_until_a_requirement_is_edited(all_landed, cli):
    blocks = re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "docs/living.md").read_text(), re.DOTALL)
    job, hooks = map(yaml.safe_load, blocks)
    lines = [step.get("run", "") for step in job["jobs"]["spec"]["steps"]] + [
        hooks["repos"][0]["hooks"][0]["entry"]
    ]
    commands = [line.split()[1:] for line in lines if line.startswith("gatework")]
    assert [cli(*command)[0] for command in commands] == [0, 0, 0]
    edit(all_landed, "FR-001", "shall", "shall always")
    assert [cli(*command)[0] for command in commands] == [1, 1, 1]

import hashlib
import json

import pytest

from gatework.core import GateworkError, Workbench
from tests.support.crew import IDEA
from tests.support.runs import Person, run, run_file, spec_of


async def states(project):
    return {one.artifact: one.state for one in await Workbench(project).approvals()}


async def test_a_sign_off_is_the_approval_and_goes_stale_with_the_content(project):
    await run(project, Person(), idea=IDEA)
    assert set((await states(project)).values()) == {"approved"}
    recorded = json.loads(run_file(project, "approvals.json"))[0]
    assert (
        recorded["artifact_sha256"]
        == hashlib.sha256(run_file(project, "specs/requirements.json").encode()).hexdigest()
    )

    (path,) = project.glob(".sdlc/requirements/functional/FR-002*")
    signed = path.read_text()
    path.write_bytes(signed.replace("\n", "\r\n").encode())
    assert (await states(project))["requirements.json"] == "approved"
    path.write_text(signed.replace("shall square", "shall cube"))
    assert await states(project) == {
        "requirements.json": "stale",
        "architecture.md": "approved",
        "qa-report.json": "approved",
    }
    assert (await Workbench(project).status()).next_command == "gatework sign"
    await Workbench(project).approve("requirements.json")
    assert (await states(project))["requirements.json"] == "approved"


async def test_what_was_signed_unattended_is_not_approved_by_editing_files(project):
    await run(project, idea=IDEA, through="requirements")
    (forged,) = project.glob(".rstack/runs/*/approvals.json")
    forged.write_text(forged.read_text().replace("unattended", "approved"))
    for path in project.glob(".sdlc/requirements/functional/FR-001*"):
        path.write_text(path.read_text().replace("status: draft", "status: approved"))
    assert await states(project) == {"requirements.json": "unattended"}

    await Workbench(project).approve("requirements")
    assert {one.meta.status for one in spec_of(project).artifacts} == {"approved"}
    assert (await Workbench(project).check(strict=True)).passed
    assert await states(project) == {"requirements.json": "approved"}


async def test_a_waiting_sign_off_is_approved_from_another_terminal_by_its_digest(project):
    workbench = Workbench(project, backend="offline")
    await workbench.spec(idea=IDEA, through="requirements")
    while not (waiting := await workbench.approvals()):
        ((step, question),) = (await workbench.questions()).items()
        await workbench.answer(step, question.recommended)
        await workbench.resume()
    with pytest.raises(GateworkError, match="not the digest"):
        await workbench.approve("requirements", digest="0" * 12)
    await workbench.approve("requirements", digest=waiting[0].digest[:12])
    assert (await workbench.resume()).stages[0].signed_as == "approved"


def test_grants_and_names_on_the_command_line(cli):
    assert cli("spec", "--idea", IDEA, "--yes", "--through", "requirements")[0] == 0
    push = ("guard", "--command", "git push")
    assert (cli(*push)[0], cli("approve", "destructive-action")[0], cli(*push)[0]) == (1, 0, 0)
    assert (cli("approve", "destructive-action", "--revoke")[0], cli(*push)[0]) == (0, 1)
    for name, problem in {
        "../x": "no approval",
        "destructive-action:C9": "no card",
        "design": "to approve yet",
        "release": "no release",
    }.items():
        status, _, said = cli("approve", name)
        assert status == 2
        assert problem in said

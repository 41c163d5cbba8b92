"""Edits a project as its owner would, and reads what that has put in doubt."""

from gatework.core import Workbench
from gatework.core.checking import check_project
from tests.support.runs import spec_of

STALENESS = ("unsigned-change", "suspect-link", "stale-evidence")


def edit(project, name, old, new):
    artifact = spec_of(project).by_id[name]
    assert old in artifact.text
    (project / artifact.path).write_text(artifact.text.replace(old, new))


def doubted(project):
    return {(one.rule, one.artifact_id) for one in check_project(project).findings if one.rule in STALENESS}


async def land(project):
    workbench = Workbench(project)
    await workbench.land(await workbench.preview_landing())


async def build_and_land(crew):
    outcome = await crew.build()
    assert outcome.status == "done", outcome.reason
    await land(crew.project)

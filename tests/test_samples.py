"""Other people's briefs, sets and schemas, when they lie beside the checkout."""

import json
import re
import shutil
from collections import Counter

import jsonschema
import pytest

from gatework.core import Workbench
from gatework.core.sdlc.records import Sidecar
from gatework.validators.document import parse
from gatework.validators.kinds import stage_of
from gatework.validators.schemas import Requirement, Strategy
from tests.support.runs import SAMPLES, run, spec_of

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are not here")

WANTED = re.compile(r"\bAs an? .*\bI (?:want|need|would)|\bshall\b|\bMUST\b|^-\s+\[ \]", re.IGNORECASE)


def wanted_lines(text):
    """Stories, shall-sentences and feature bullets, found without the product's own reader."""
    heading = ""
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("#"):
            heading = line
        elif WANTED.search(line) or (re.search("features", heading, re.IGNORECASE) and line.startswith("- ")):
            yield number


@pytest.mark.parametrize("brief", sorted(SAMPLES.glob("briefs/*")), ids=lambda path: path.stem)
async def test_a_brief_goes_through_all_three_stages_offline(project, brief):
    assert (await run(project, brief=brief)).status == "done"

    spec = spec_of(project)
    assert (await Workbench(project).check(fail_on=["uncovered-fr"])).passed
    assert {one.id for one in spec.of(Requirement)} <= spec.cited_by(Strategy)
    for artifact in spec.artifacts:
        name = stage_of(artifact.path).removesuffix("s")
        schema = json.loads((SAMPLES / f"schemas/groundwork/{name}.schema.json").read_text())
        jsonschema.Draft202012Validator(schema).validate(parse(artifact.text).fields)
    spans = [source.lines.split("-") for sidecar in Sidecar.all_in(spec) for source in sidecar.sources]
    cited = {line for span in spans for line in range(int(span[0]), int(span[-1]) + 1)}
    assert set(wanted_lines(brief.read_text())) - cited == set()


async def test_the_manifest_fits_rstacks_schema(project):
    await run(project, through="requirements")
    schema = json.loads((SAMPLES / "schemas/rstack/rstack-run.schema.json").read_text())
    jsonschema.validate(
        json.loads(next(project.rglob("manifest.json")).read_text()), schema["definitions"]["manifest"]
    )


async def test_a_groundwork_set_passes_and_takes_a_new_brief(project):
    shutil.copytree(SAMPLES / "groundwork/current", project / ".sdlc", copy_function=shutil.copyfile)
    report, before = await Workbench(project).check(), spec_of(project)
    assert (report.passed, Counter(finding.rule for finding in report.findings)["uncovered-asr"]) == (
        True,
        12,
    )

    outcome = await run(project, idea="# Tricks\n\nThe pet shall learn one trick a week.")

    after = spec_of(project)
    assert (outcome.status, outcome.stages[0].artifacts) == ("done", ["FR-011"])
    assert (await Workbench(project).check(strict=True)).passed
    assert all(after.by_id[one.id].body == one.body for one in before.artifacts if one.meta.type != "diagram")
    for diagram in ("DIA-001", "DIA-002", "DIA-003"):
        assert set(before.by_id[diagram].body.split("\n")) <= set(after.by_id[diagram].body.split("\n"))


async def test_the_older_groundwork_set_migrates_to_the_current_one(project):
    shutil.copytree(SAMPLES / "groundwork/older", project / ".sdlc", copy_function=shutil.copyfile)
    workbench = Workbench(project)
    report = await workbench.check()
    assert {finding.rule for finding in report.findings if finding.severity == "error"} == {"older-shape"}

    await workbench.migrate(await workbench.preview_migration())

    assert ((await workbench.check()).passed, (await workbench.preview_migration()).changes) == (True, [])
    for artifact in spec_of(project).artifacts:
        assert (
            artifact.text
            == (SAMPLES / "groundwork/current" / artifact.path.removeprefix(".sdlc/")).read_text()
        )
    assert [stage.signed_as for stage in (await run(project, brief=None)).stages][-1] == "unattended"

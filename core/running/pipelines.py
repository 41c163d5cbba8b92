"""Each job's pipeline. Only the one that runs is imported."""

from pathlib import Path

from ..engine.run import Run
from ..rstack.runs import RunFolder
from ..settings import Settings
from ..spec.brief import Brief
from ..workspace.repository import Repository


async def run_pipeline(run: Run, project: Path, folder: RunFolder, settings: Settings, sandbox: bool) -> None:
    match folder.options.job:
        case "spec":
            from ..spec.pipeline import SpecPipeline

            await SpecPipeline(run, project, folder, brief_of(folder))()
        case "change":
            from ..living.change.pipeline import ChangePipeline

            await ChangePipeline(run, project, folder, brief_of(folder), folder.options.revise)()
        case "adopt":
            from ..living.adoption.pipeline import AdoptPipeline

            await AdoptPipeline(run, project, folder, None, sandbox)()
        case _:
            await _run_card_pipeline(run, await Repository.of(project), folder, settings, sandbox)


async def _run_card_pipeline(
    run: Run, repository: Repository, folder: RunFolder, settings: Settings, sandbox: bool
) -> None:
    from ..cards import building, planning, single
    from ..lifecycle.delegation import delegate
    from ..lifecycle.release.pipeline import release
    from ..living.quick import quick

    options = folder.options
    match options.job:
        case "plan":
            await planning.plan(run, repository, settings, options.leg, only_if_needed=False)
        case "build":
            await building.build(run, folder, repository, settings, sandbox)
        case "quick":
            await quick(run, folder, repository, settings, sandbox)
        case "release":
            await release(run, folder, repository, settings, sandbox)
        case "delegate":
            context = await building.open_context(run, folder, repository, settings, sandbox)
            await delegate(context, options.stage, options.target, folder.path)
        case _:
            context = await building.open_context(run, folder, repository, settings, sandbox)
            report = folder.path / "report.md"
            await single.single_stage(context, options.stage, options.target, options.dod, report)


def brief_of(folder: RunFolder) -> Brief | None:
    origin = folder.options.brief
    return None if origin is None else Brief(folder.brief_path.read_text(encoding="utf-8"), origin)

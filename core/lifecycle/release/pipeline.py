"""After the cards: security, documentation, readiness, the sign-off, and what to remember."""

from functools import partial

from ....validators.text import count, shorten
from ...cards.building import build
from ...cards.gate.verdict import Verdict
from ...cards.job import Site
from ...cards.verifying import verify_with
from ...engine.events import timestamp
from ...engine.questions import Choice, Option, Pick
from ...engine.run import Run
from ...engine.stops import Paused
from ...engine.writer import Change, Writer
from ...errors import GateFailed
from ...rstack.runs import RunFolder
from ...settings import Settings
from ...signer import signer_of
from ...workspace.repository import Repository
from ..definition_of_ready import require_ready
from ..events import Released
from ..memory.proposing import propose_learnings
from ..view import View
from .added_cards import Build, add_cards, documentation_card
from .assessment import assess
from .records import Readiness, ReleaseRecord
from .security_review import review_security

SIGN_IT = 2
_LINES_SHOWN = 12


async def release(
    run: Run, folder: RunFolder, repository: Repository, settings: Settings, sandbox: bool
) -> None:
    project, build_all = repository.project, partial(build, run, folder, repository, settings, sandbox)
    site = await build_all()
    if not (view := await View.of(project)).evidence:
        raise GateFailed("no card has been built, so there is nothing to release")
    record = next((one for one in view.releases if one.readiness.state == view.state), None)
    record = record or await _sign(site, await _prepare(site, build_all))
    folder.options.released = True
    folder.mark(None)
    run.emit(
        Released(
            signed_as=record.signed_as, summary=record.readiness.summary, caveats=record.readiness.caveats
        )
    )
    if record.run == run.id:
        await propose_learnings(run, project, (await View.of(project)).built, "memory")


async def _prepare(site: Site, build_all: Build) -> Readiness:
    run, project = site.run, site.repository.project
    await require_ready(run, project, "release")
    security = await review_security(site, build_all)

    async def add_documentation() -> list[str]:
        view = await View.of(project)
        return add_cards(view, [documentation_card(view)])

    await run.effect("documentation/card", list[str], add_documentation)
    await build_all()
    view = await View.of(project)
    assert view.commit, "cards have been built"
    verify = partial(verify_with, site.gate, view.commit, "the release", view.spec, view.built)
    key = f"release/verify-{view.state}"
    readiness = assess(view, await run.effect(key, Verdict, verify), security)
    readiness.write(site.folder.readiness_path)
    if readiness.blockers:
        run.take_back(key)
        raise Paused(f"it is not ready for release: {shorten(readiness.blockers[0], 300)}")
    return readiness


async def _sign(site: Site, readiness: Readiness) -> ReleaseRecord:
    run, project = site.run, site.repository.project
    given = await run.ask("release/sign-off", _question(readiness, run.unattended))
    if given.answer != Pick(option=SIGN_IT):
        run.stop_at("release/sign-off", "the release is not signed")
    if (await View.of(project)).state != readiness.state:
        run.stop_at(
            "release/sign-off", "the project changed while the release was on show; resume to see it anew"
        )
    record = ReleaseRecord(
        run=run.id,
        at=timestamp(),
        signed_as="unattended" if given.unattended else "approved",
        by=await signer_of(given, project),
        readiness=readiness,
    )
    path = ReleaseRecord.path(f"{record.at[:10]}-{readiness.state[:8]}")
    Writer(project).write("release", [Change(path=path, before=None, after=record.text())])
    return record


def _question(readiness: Readiness, is_unattended: bool) -> Choice:
    unverified = [line.text for line in readiness.lines if line.standing == "unverified"]
    if len(unverified) > _LINES_SHOWN:
        unverified[_LINES_SHOWN:] = [
            f"and {len(unverified) - _LINES_SHOWN} more, which `gatework readiness` lists"
        ]
    return Choice(
        topic="release",
        prompt=f"Sign the release of {count(len(readiness.cards), 'card')}?",
        why="You sign this code and this spec. If either changes, the sign-off goes stale. Nothing is pushed.",
        facts=[
            ("Evidence", readiness.summary),
            *(("Unverified", text) for text in unverified),
            *(("Caveat", text) for text in readiness.caveats),
            ("Content", readiness.state),
        ],
        options=[
            Option(label="Not yet"),
            Option(label="Sign the release", consequence="What is unverified goes on record with it."),
        ],
        # So that a stray Enter never signs.
        recommended_option=SIGN_IT if is_unattended else 1,
    )

"""The release pipeline: build what is left, review security, document, assess, sign, and offer learnings."""

from functools import partial

from ....validators.text import count, shorten
from ...cards.building import build
from ...cards.context import BuildContext
from ...cards.gate.verdict import Verdict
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
from .records import Readiness, ReleaseRecord, SecurityReview
from .security_review import review_security

SIGN_THE_RELEASE = Pick(option=2)
_NOT_YET = Pick(option=1)
_SIGN_OFF = "release/sign-off"
_MOST_LINES_SHOWN = 12


async def release(
    run: Run, folder: RunFolder, repository: Repository, settings: Settings, sandbox: bool
) -> None:
    build_waiting_cards = partial(build, run, folder, repository, settings, sandbox)
    context = await build_waiting_cards()
    view = await View.of(repository.project)
    if not view.evidence:
        raise GateFailed("no card has been built, so there is nothing to release")

    record = view.signed_release
    if record is None:
        await require_ready(run, repository.project, "release")
        security = await review_security(context, build_waiting_cards)
        await _document(context, build_waiting_cards)
        readiness = await _assess(context, security)
        record = await _sign(context, readiness)
    _announce(run, folder, record)
    if record.run == run.id:
        view = await View.of(repository.project)
        await propose_learnings(run, repository.project, view.built, "memory")


async def _document(context: BuildContext, build_waiting_cards: Build) -> None:
    async def add_card() -> list[str]:
        view = await View.of(context.repository.project)
        return add_cards(view, [documentation_card(view)])

    await context.run.effect("documentation/card", list[str], add_card)
    await build_waiting_cards()


async def _assess(context: BuildContext, security: SecurityReview) -> Readiness:
    """Runs all the evidence again. A blocker pauses the run, and a resumed run verifies afresh."""
    view = await View.of(context.repository.project)
    assert view.commit, "cards have been built"
    key = f"release/verify-{view.state}"
    verify = partial(verify_with, context.gate, view.commit, "the release", view.spec, view.built)
    readiness = assess(view, await context.run.effect(key, Verdict, verify), security)
    readiness.write(context.folder.readiness_path)
    if readiness.blockers:
        context.run.take_back(key)
        raise Paused(f"it is not ready for release: {shorten(readiness.blockers[0], 300)}")
    return readiness


async def _sign(context: BuildContext, readiness: Readiness) -> ReleaseRecord:
    run, project = context.run, context.repository.project
    given = await run.ask(_SIGN_OFF, _question(readiness, run.unattended))
    if given.answer != SIGN_THE_RELEASE:
        run.stop_at(_SIGN_OFF, "the release is not signed")
    if (await View.of(project)).state != readiness.state:
        run.stop_at(_SIGN_OFF, "the project changed while the release was on show; resume to see it anew")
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


def _announce(run: Run, folder: RunFolder, record: ReleaseRecord) -> None:
    folder.options.released = True
    folder.mark(None)
    readiness = record.readiness
    run.emit(Released(signed_as=record.signed_as, summary=readiness.summary, caveats=readiness.caveats))


def _question(readiness: Readiness, is_unattended: bool) -> Choice:
    unverified = [line.text for line in readiness.lines if line.standing == "unverified"]
    if hidden := unverified[_MOST_LINES_SHOWN:]:
        unverified[_MOST_LINES_SHOWN:] = [f"and {len(hidden)} more, which `gatework readiness` lists"]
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
        recommended_option=(SIGN_THE_RELEASE if is_unattended else _NOT_YET).option,
    )

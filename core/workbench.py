"""The one door to the core, for the CLI, the TUI and other programs alike.

Each method imports what it needs, so that a quick command does not load the pipelines.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ..validators.kinds import STAGES, StageName
from .access import held, reading
from .errors import GateworkError, disk_errors_explained

if TYPE_CHECKING:
    from ..agents.backends.connect import BackendName
    from ..agents.backends.host import Packet
    from ..validators.findings import Finding
    from .cards.gate.verdict import Verdict
    from .cards.landing import Landing
    from .cards.progress import Rerun
    from .cards.reports import HandBack
    from .checking import CheckReport
    from .engine.events import Listener
    from .engine.questions import Answer, Answerer, Question
    from .repairs import Migration
    from .reports import Outcome, ProjectStatus
    from .rstack.runs import Options, RunFolder
    from .spec.brief import Brief
    from .spec.review import ReviewItem
    from .starting import CardJob


class Workbench:
    """One project. `backend` and `budget` (the cap, in dollars) default to the run's, then to your settings.

    `sandbox=False` is your consent to run the project's code, and agents' commands, with your own rights.
    A request that cannot be carried out raises `GateworkError`.
    """

    def __init__(
        self,
        project: str | PathLike[str] = ".",
        *,
        backend: BackendName | None = None,
        budget: float | None = None,
        on_event: Listener | None = None,
        sandbox: bool = True,
    ) -> None:
        if budget is not None and not (math.isfinite(budget) and budget >= 0):
            raise GateworkError("the budget is a number of dollars, zero or more")
        self.project = Path(project).resolve()
        self._backend: BackendName | None = backend
        self._budget, self._on_event, self._sandbox = budget, on_event, sandbox

    async def spec(
        self,
        brief: str | PathLike[str] | None = None,
        *,
        idea: str | None = None,
        through: StageName = "qa",
        answer: Answerer | None = None,
        yes: bool = False,
        fresh: bool = False,
        wait: bool = False,
    ) -> Outcome:
        """Takes a brief file, or an `idea` in words, through the stages. With neither, goes on from the set.

        `answer` is called with each question. `yes` takes each recommendation instead, and leaves drafts.
        With neither, the run stops as waiting. `wait` keeps it open while `host` packets are out.
        An unfinished run on the same brief is continued; `fresh` sets aside any unfinished run.
        """
        from .starting import spec_run

        if through not in STAGES:
            raise GateworkError(f"there is no stage '{through}'; choose from {', '.join(STAGES)}")
        given, options = await self._brief(brief, idea), self._options(yes)
        with held(self.project):
            folder = spec_run(self.project, given, options, fresh=fresh)
            folder.options.through = through
            return await self._drive(folder, answer, yes, wait)

    async def plan(self, *, answer: Answerer | None = None, yes: bool = False, wait: bool = False) -> Outcome:
        """Splits what no card covers yet into cards, and asks a `Preview` of all that are not begun."""
        from .starting import CardJob

        return await self._start_cards(CardJob("plan"), answer, yes, wait)

    async def build(
        self, *cards: str, answer: Answerer | None = None, yes: bool = False, wait: bool = False
    ) -> Outcome:
        """Builds these cards and what they depend on, or all. It plans first if it must.

        A parked card that is named resumes. `yes` never answers what the gate or a reviewer has sent to a person.
        """
        from .starting import CardJob

        return await self._start_cards(CardJob("build", cards), answer, yes, wait)

    async def run_stage(
        self,
        stage: str,
        target: str,
        *,
        dod: Sequence[str] = (),
        answer: Answerer | None = None,
        yes: bool = False,
        wait: bool = False,
    ) -> Outcome:
        """One stage on a card, a branch, a range, or "diff". `dod` is what a change that has no card must do."""
        from .starting import CardJob

        return await self._start_cards(CardJob("stage", (), stage, target, dod), answer, yes, wait)

    async def cards(self) -> HandBack:
        from .cards.handback import hand_back

        with reading(self.project):
            return await hand_back(self.project)

    async def card_diff(self, card: str) -> str:
        from .cards.handback import code_diff

        with reading(self.project):
            return await code_diff(self.project, card)

    async def steer(self, card: str, note: str) -> None:
        """A note that binds the card's agents. Its current step starts again with it."""
        from ..validators.text import one_line
        from .engine.questions import objection_to_words

        if objection := objection_to_words(one_line(note)):
            raise GateworkError(objection)
        self._order(card=card, kind="steer", note=one_line(note))

    async def rerun(self, card: str, stage: Rerun | None = None) -> None:
        """Takes the card back to a stage, or its current step again. `plan` starts afresh from the card's file."""
        from .cards.progress import Rerun

        if stage not in (None, *get_args(Rerun)):
            raise GateworkError(f"there is no stage '{stage}'; choose from {', '.join(get_args(Rerun))}")
        self._order(card=card, kind="rerun", stage=stage)

    async def park(self, card: str) -> None:
        self._order(card=card, kind="park")

    async def unpark(self, card: str) -> None:
        self._order(card=card, kind="unpark")

    async def verify(self) -> Verdict:
        """Runs every built card's evidence again, and writes nothing."""
        from .cards.verifying import verify

        with reading(self.project):
            return await verify(self.project, self._sandbox)

    async def landing(self) -> Landing:
        """Verifies the finished cards on top of your branch as it now is. Your checkout is not touched."""
        from .cards.landing import propose

        with reading(self.project), held(self.project):
            return await propose(self.project, self._sandbox)

    async def land(self, landing: Landing) -> None:
        """Moves your branch to the commit that `landing` verified."""
        from .cards.landing import land

        with held(self.project):
            await land(self.project, landing)

    async def resume(
        self, *, answer: Answerer | None = None, yes: bool | None = None, wait: bool = False
    ) -> Outcome:
        """Continues the pinned run. `yes` defaults to what the run was started with."""
        from .rstack.runs import RunFolder

        if (self.project / ".rstack").is_dir():
            with held(self.project):
                if folder := RunFolder.pinned(self.project):
                    return await self._drive(folder, answer, yes, wait)
        raise GateworkError(
            f"there is no run to resume in {self.project}; start one with `gatework spec BRIEF`"
        )

    async def gate(
        self,
        card: str | PathLike[str],
        *,
        pinned: str,
        head: str | None = None,
        setup: str | None = None,
        timeout: float | None = None,
        probe: bool = False,
    ) -> Verdict:
        """Judges the work since `pinned` against a card file. With no `head`, that is the working tree."""
        from .cards.gate.alone import judge_alone

        with disk_errors_explained():
            return await judge_alone(
                self.project,
                Path(card),
                pinned,
                head,
                sandbox=self._sandbox,
                setup=setup,
                timeout=timeout,
                probe=probe,
            )

    async def status(self) -> ProjectStatus:
        from .status import project_status

        with reading(self.project):
            return project_status(self.project)

    async def items(self) -> list[ReviewItem]:
        """The artifacts and companion files on disk, with their sources; the doubtful ones first."""
        from .status import stored_items

        with reading(self.project):
            return stored_items(self.project)

    async def check(self, *, strict: bool = False, fail_on: Collection[str] = ()) -> CheckReport:
        from .checking import check_project

        return check_project(self.project, strict, fail_on)

    async def fix(self) -> list[str]:
        """Rebuilds the derived files that are out of date, and gives their paths."""
        from .repairs import fix

        return fix(self.project)

    async def lint(self, file: str | PathLike[str]) -> list[Finding]:
        """The wording rules, on a text file of one requirement per line."""
        from .linting import lint, read_list

        return lint(read_list(Path(file)), str(file))

    async def migration(self) -> Migration:
        """The diff that would upgrade the set's older shapes. It has no changes if there are none."""
        from .repairs import plan_migration

        return plan_migration(self.project)

    async def migrate(self, digest: str, *, unattended: bool = False) -> None:
        """Signs and writes the migration with this digest."""
        from .repairs import migrate
        from .workspace.git import user_name

        migrate(self.project, digest, None if unattended else await user_name(self.project))

    async def packets(self) -> list[Packet]:
        """What the `host` back end waits for. The run first takes up any replies that have come."""
        from .engine.lock import Busy
        from .replies import Replies

        with reading(self.project):
            if Replies(self.project).inbox.has_replies():
                with suppress(Busy):
                    await self.resume()
            return Replies(self.project).packets()

    async def submit(self, step: str, reply: str) -> None:
        """Files a packet's reply, or says in the error why it does not fit."""
        from .replies import Replies

        with reading(self.project):
            Replies(self.project).submit(step, reply)

    async def questions(self) -> dict[str, Question]:
        """What the run waits to hear from a person, by step."""
        from .replies import Replies

        with reading(self.project):
            return Replies(self.project).questions()

    async def answer(self, step: str, answer: Answer) -> None:
        """Files an answer. An open run takes it at once, and a stopped one on `resume`."""
        from .replies import Replies

        with reading(self.project):
            Replies(self.project).answer(step, answer)

    async def _brief(self, path: str | PathLike[str] | None, idea: str | None) -> Brief | None:
        from .sdlc.store import read_set
        from .spec.brief import Brief

        if path is not None and idea is not None:
            raise GateworkError("give a brief or an idea, not both")
        if path is not None:
            return await Brief.read(Path(path))
        if idea is not None:
            return Brief.decode(idea.encode(errors="surrogateescape"))
        if not read_set(self.project).parsed().stages:
            raise GateworkError("there is no spec set here to go on from; give a brief")
        return None

    async def _start_cards(self, wanted: CardJob, answer: Answerer | None, yes: bool, wait: bool) -> Outcome:
        from .starting import card_run, check_ready

        await check_ready(self.project, wanted)
        with held(self.project):
            return await self._drive(card_run(self.project, wanted, self._options(yes)), answer, yes, wait)

    def _options(self, yes: bool) -> Options:
        from ..agents.backends.connect import default_backend
        from .rstack.runs import Options
        from .settings import Settings

        settings = Settings.load()
        return Options(
            backend=self._chosen_backend() or settings.backend or default_backend(),
            budget=settings.budget if self._budget is None else self._budget,
            unattended=yes,
        )

    def _order(self, **order: object) -> None:
        from .cards.orders import give
        from .cards.progress import Order

        with reading(self.project):
            give(self.project, Order.model_validate(order))

    async def _drive(
        self, folder: RunFolder, answer: Answerer | None, yes: bool | None, wait: bool
    ) -> Outcome:
        from .running import FrontEnd, drive
        from .settings import Settings

        options = folder.options
        options.backend = self._chosen_backend() or options.backend
        options.budget = options.budget if self._budget is None else self._budget
        options.unattended = options.unattended if yes is None else yes
        return await drive(
            self.project, folder, Settings.load(), FrontEnd(self._on_event, answer, wait, self._sandbox)
        )

    def _chosen_backend(self) -> BackendName | None:
        from ..agents.backends.connect import BackendName

        if self._backend not in (None, *get_args(BackendName)):
            raise GateworkError(
                f"there is no back end '{self._backend}'; choose from {', '.join(get_args(BackendName))}"
            )
        return self._backend

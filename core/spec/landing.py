"""Takes a signed diff to the disk, checks it there, and offers to commit it."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...validators.artifact import Artifact
from ...validators.findings import Finding
from ...validators.kinds import STAGE_TITLES, StageName
from ...validators.schemas import Meta
from ...validators.text import count
from ..engine.questions import A_RECORDING, Choice, Option, Pick
from ..engine.run import Run
from ..engine.writer import Change, Writer
from ..errors import GateFailed
from ..living.baseline import version_of
from ..living.signed_texts import keep
from ..sdlc.records import SignedAs, SignOffRecord
from ..sdlc.store import Snapshot, read_set
from ..workspace import git
from .proposal import Proposal, findings_through
from .sign_off import Review


@dataclass
class Landing:
    run: Run
    project: Path
    stage: StageName | Literal["change"]

    async def enter(self, key: str, drafted: set[str]) -> Snapshot:
        """The entry gate. A failure is not journalled, so a resumed run reads the disk anew."""

        async def read() -> Snapshot:
            snapshot = await asyncio.to_thread(read_set, self.project)
            spec = snapshot.parsed()
            self._refuse_errors(
                findings_through(spec, self._through), f"{self.stage} cannot go on from this set"
            )
            if taken := sorted(drafted & spec.ids):
                raise GateFailed(
                    f"{taken[0]} appeared on disk while a draft had that ID; renumber it, then resume"
                )
            return snapshot

        return await self.run.effect(f"{self.stage}/{key}", Snapshot, read)

    async def when_signed(self, review: Review) -> tuple[Proposal, SignedAs, list[str]]:
        """Has the diff signed, and writes it. Also gives the paths written."""
        proposal, signed_as = await review.until_signed()
        while not (written := await self._write(review, proposal, signed_as)):
            drafted = {artifact.id for artifact in proposal.new}
            await review.rebase((await self.enter(f"entry-{review.turn}", drafted)).parsed())
            said = "Files under .sdlc changed meanwhile. They are kept; here is the new diff."
            self.run.tell(review.stage.key(review.turn), said)
            proposal, signed_as = await review.until_signed()
        return proposal, signed_as, written

    @property
    def _through(self) -> StageName:
        return "qa" if self.stage == "change" else self.stage

    async def _write(self, review: Review, proposal: Proposal, signed_as: SignedAs) -> list[str]:
        """Gives the paths written: none, if the set on disk is no longer the one that the diff was made from."""
        writer, key = Writer(self.project), f"{self.stage}/write-{review.turn}"
        transaction = f"{self.run.id}/{key}"
        if signed_as == "unattended":
            signer = ""
        elif review.is_played_back:
            signer = A_RECORDING
        else:
            signer = await self.run.effect(f"{key}/signer", str, lambda: git.user_name(self.project))
        changes = [*proposal.changes.values(), _record(self.stage, review, proposal, signed_as, signer)]

        async def write() -> bool:
            if read_set(self.project).files != review.stage.desk.base.files:
                return False
            keep(self.project, _signed(review, proposal))
            writer.write(transaction, changes)
            return True

        async def recover() -> bool | None:
            return writer.was_written(transaction) or None

        written = await self.run.effect(key, bool, write, recover=recover)
        return [change.path for change in changes] if written else []

    async def verify(self) -> list[Finding]:
        async def check_disk() -> list[Finding]:
            findings = findings_through(
                (await asyncio.to_thread(read_set, self.project)).parsed(), self._through
            )
            self._refuse_errors(findings, "the set on disk does not pass")
            return findings

        return await self.run.effect(f"{self.stage}/verify", list[Finding], check_disk)

    async def offer_commit(self, paths: list[str], subject: str) -> str:
        key = f"{self.stage}/commit"
        if not await self.run.effect(f"{key}/repository", bool, lambda: git.is_repository(self.project)):
            return ""
        question = Choice(
            topic="commit",
            prompt="Commit the signed files, now and after each later sign-off of this run?",
            why="Only those files, under .sdlc, are committed. Your other changes, staged or not, stay as they are.",
            options=[Option(label="Commit them"), Option(label="Leave them uncommitted")],
        )
        # One key for every stage, so that it is asked once.
        given = await self.run.ask("signed/commit/question", question)
        if given.unattended or given.answer != Pick(option=1):
            return ""

        async def commit() -> str:
            try:
                what = "a change:" if self.stage == "change" else f"{STAGE_TITLES[self.stage]} for"
                return await git.commit_only(self.project, paths, f"Sign off {what} {subject}")
            except git.GitError as error:
                self.run.tell(key, f"The files are written, but git did not commit them: {error}")
                return ""

        return await self.run.effect(key, str, commit)

    def _refuse_errors(self, findings: list[Finding], why: str) -> None:
        if errors := [finding for finding in findings if finding.severity == "error"]:
            raise GateFailed(f"{why}: it has {count(len(errors), 'error')}; mend them, then resume", errors)


def _signed(review: Review, proposal: Proposal) -> list[Artifact[Meta]]:
    read = {name for part in review.parts for name in part.stage.desk.read}
    return [one for one in proposal.spec.artifacts if one.path in proposal.changes or one.id in read]


def _record(
    kind: StageName | Literal["change"], review: Review, proposal: Proposal, signed_as: SignedAs, signer: str
) -> Change:
    stages, date = [part.stage for part in review.parts], review.stage.desk.date
    record = SignOffRecord(
        stage=kind,
        date=date,
        signed_as=signed_as,
        by=signer,
        drafted_by=review.drafted_by(),
        diff=proposal.digest,
        artifacts={one.id: version_of(one) for one in _signed(review, proposal)},
        considered=list(
            dict.fromkeys(one for stage in stages if stage.name != "requirements" for one in stage.work())
        ),
        retired=sorted(one for stage in stages for one in (*stage.desk.gone, *stage.desk.retiring)),
        findings_on_record=[
            f"{one.id} {one.item} {one.criterion}: {one.problem}"
            for part in review.parts
            for one in part.findings.standing
        ],
        unused=review.stage.unused(),
        cleared=[one for stage in stages for one in stage.desk.cleared],
    )
    return Change(
        path=SignOffRecord.path(f"{date}-{kind}-{proposal.digest[:8]}"), before=None, after=record.text()
    )

"""A stage's dealings with the disk: the entry gate, the one write, the check of it, and the commit."""

import asyncio
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ...validators.artifact import Artifact
from ...validators.findings import Finding
from ...validators.kinds import STAGE_TITLES, StageName
from ...validators.schemas import Meta
from ...validators.specset import SpecSet
from ...validators.text import count
from ..engine.questions import A_RECORDING, Choice, Option, Pick
from ..engine.run import Run
from ..engine.writer import Change, Writer
from ..errors import GateFailed
from ..living.baseline import version_of
from ..living.signed_texts import keep
from ..sdlc.records import SignOffRecord
from ..sdlc.store import Snapshot, read_set
from ..workspace import git
from .proposal import Proposal, findings_through
from .sign_off import Review, Signed


class Written(NamedTuple):
    signed: Signed
    paths: list[str]


class _Attempt(NamedTuple):
    commit: str = ""
    refusal: str = ""


@dataclass
class SpecOnDisk:
    run: Run
    project: Path
    stage: StageName | Literal["change"]

    async def entry_gate(self, key: str = "entry", drafted: Set[str] = frozenset()) -> SpecSet:
        """A failure is not journalled, so a resumed run reads the disk anew."""

        async def read() -> Snapshot:
            snapshot = await asyncio.to_thread(read_set, self.project)
            spec = snapshot.parsed()
            self._checked(spec, f"{self.stage} cannot go on from this set")
            if taken := sorted(drafted & spec.ids):
                raise GateFailed(
                    f"{taken[0]} appeared on disk while a draft had that ID; renumber it, then resume"
                )
            return snapshot

        return (await self.run.effect(f"{self.stage}/{key}", Snapshot, read)).parsed()

    async def write(self, review: Review, signed: Signed) -> Written:
        """If the set has changed on disk meanwhile, the drafts are laid over it and signed again."""
        while not (paths := await self._transact(review, signed)):
            drafted = {artifact.id for artifact in signed.proposal.new}
            await review.rebase(await self.entry_gate(f"entry-{review.turn}", drafted))
            notice = "Files under .sdlc changed meanwhile. They are kept; here is the new diff."
            self.run.tell(review.stage.key(review.turn), notice)
            signed = await review.until_signed()
        return Written(signed, paths)

    async def verify(self) -> list[Finding]:
        async def check_disk() -> list[Finding]:
            snapshot = await asyncio.to_thread(read_set, self.project)
            return self._checked(snapshot.parsed(), "the set on disk does not pass")

        return await self.run.effect(f"{self.stage}/verify", list[Finding], check_disk)

    async def offer_commit(self, written: Written, subject: str) -> str:
        """Gives the commit, if one was made."""
        key = f"{self.stage}/commit"
        if written.signed.signed_as == "unattended":
            return ""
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
        what = "a change:" if self.stage == "change" else f"{STAGE_TITLES[self.stage]} for"
        return await self._commit(key, written.paths, f"Sign off {what} {subject}")

    async def _commit(self, key: str, paths: list[str], message: str) -> str:
        """A hook or a missing identity can refuse it, and the person can mend that meanwhile."""

        async def attempt() -> _Attempt:
            try:
                return _Attempt(commit=await git.commit_only(self.project, paths, message))
            except git.GitError as error:
                return _Attempt(refusal=str(error))

        turn = 1
        while refusal := (tried := await self.run.effect(f"{key}/attempt-{turn}", _Attempt, attempt)).refusal:
            question = Choice(
                topic="commit",
                prompt="The files are written, but git did not commit them.",
                facts=[("Git said", refusal)],
                options=[
                    Option(label="Try again", consequence="Mend the cause in another terminal first."),
                    Option(label="Leave them uncommitted", consequence="They are yours to commit."),
                ],
                recommended_option=1 if turn == 1 else 2,
            )
            if (await self.run.ask(f"{key}/refused-{turn}", question)).answer != Pick(option=1):
                break
            turn += 1
        return tried.commit

    def _checked(self, spec: SpecSet, refusal: str) -> list[Finding]:
        findings = findings_through(spec, "qa" if self.stage == "change" else self.stage)
        if errors := [finding for finding in findings if finding.severity == "error"]:
            raise GateFailed(
                f"{refusal}: it has {count(len(errors), 'error')}; mend them, then resume", errors
            )
        return findings

    async def _transact(self, review: Review, signed: Signed) -> list[str]:
        """Gives the paths written: none, if the set on disk is no longer the one that the diff was made from."""
        writer, key = Writer(self.project), f"{self.stage}/write-{review.turn}"
        transaction = f"{self.run.id}/{key}"
        record = self._record(review, signed, await self._signer(key, signed))
        changes = [*signed.proposal.changes.values(), record]

        async def write() -> bool:
            if read_set(self.project).files != review.stage.desk.base.files:
                return False
            keep(self.project, _signed_artifacts(review, signed.proposal))
            writer.write(transaction, changes)
            return True

        async def recover() -> bool | None:
            return writer.was_written(transaction) or None

        was_written = await self.run.effect(key, bool, write, recover=recover)
        return [change.path for change in changes] if was_written else []

    async def _signer(self, key: str, signed: Signed) -> str:
        if signed.signed_as == "unattended":
            return ""
        if signed.is_played_back:
            return A_RECORDING
        return await self.run.effect(f"{key}/signer", str, lambda: git.user_name(self.project))

    def _record(self, review: Review, signed: Signed, signer: str) -> Change:
        proposal, date = signed.proposal, review.stage.desk.date
        stages = [part.stage for part in review.parts]
        considered = (name for stage in stages if stage.name != "requirements" for name in stage.work())
        versions = {artifact.id: version_of(artifact) for artifact in _signed_artifacts(review, proposal)}
        record = SignOffRecord(
            stage=self.stage,
            date=date,
            signed_as=signed.signed_as,
            by=signer,
            drafted_by=review.drafted_by(),
            diff=proposal.digest,
            artifacts=versions,
            accepted=[name for name in signed.accepted if name in versions],
            considered=list(dict.fromkeys(considered)),
            retired=sorted(name for stage in stages for name in (*stage.desk.gone, *stage.desk.retiring)),
            findings_on_record=[
                f"{finding.id} {finding.item} {finding.criterion}: {finding.problem}"
                for finding in review.standing_findings
            ],
            unused=review.stage.unused(),
            cleared=[cleared for stage in stages for cleared in stage.desk.cleared],
        )
        path = SignOffRecord.path(f"{date}-{self.stage}-{proposal.digest[:8]}")
        return Change(path=path, before=None, after=record.text())


def _signed_artifacts(review: Review, proposal: Proposal) -> list[Artifact[Meta]]:
    read = {name for part in review.parts for name in part.stage.desk.read}
    return [one for one in proposal.spec.artifacts if one.path in proposal.changes or one.id in read]

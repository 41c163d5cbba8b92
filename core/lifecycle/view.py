"""Everything that the lifecycle reads, read once."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from ...validators.fingerprint import fingerprint
from ...validators.kinds import ROOT
from ...validators.specset import SpecSet
from ..cards.card import Card
from ..cards.integration import Integration
from ..cards.records import Evidence, cards_in, evidence_in
from ..engine.files import digest
from ..engine.inbox import Inbox, Slip
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from ..sdlc.store import read_set
from ..spec.history import History
from ..workspace.repository import Repository
from .release.records import Readiness, ReleaseRecord


@dataclass(frozen=True)
class View:
    """`spec` is on disk. `built` and `code` are at `commit`: the integration branch, or HEAD once that has landed.

    Git is asked, and there is a `repository`, only if the project has cards.
    """

    project: Path
    folder: RunFolder | None
    spec: SpecSet
    built: SpecSet
    repository: Repository | None = None
    commit: str | None = None
    code: dict[str, str] = field(default_factory=dict[str, str])

    @classmethod
    async def of(cls, project: Path, folder: RunFolder | None = None) -> Self:
        spec = read_set(project).parsed()
        view = cls(project, folder or RunFolder.current(project), spec, built=spec)
        repository = None
        with suppress(GateworkError):
            repository = await Repository.of(project) if cards_in(spec) else None
        if repository is None:
            return view
        integration = Integration(repository)
        tip = await integration.tip()
        commit = tip or await repository.find("HEAD")
        return replace(
            view,
            repository=repository,
            built=await integration.spec_at(tip) if tip else spec,
            commit=commit,
            code=await _code_at(repository, commit) if commit else {},
        )

    @cached_property
    def history(self) -> History:
        return History(self.spec)

    @cached_property
    def cards(self) -> dict[str, Card]:
        """A card file that cannot be read is for `cards` and `build` to report, and hides nothing else."""
        with suppress(GateworkError):
            return cards_in(self.spec)
        return {}

    @cached_property
    def evidence(self) -> dict[str, Evidence]:
        return evidence_in(self.spec) | evidence_in(self.built)

    @cached_property
    def releases(self) -> list[ReleaseRecord]:
        return sorted(ReleaseRecord.all_in(self.spec), key=lambda record: record.at)

    @cached_property
    def own_cards(self) -> list[str]:
        """Those that no other run has released."""
        others = (record for record in self.releases if not self.folder or record.run != self.folder.id)
        released = {card for record in others for card in record.readiness.cards}
        return [card for card in self.cards if card not in released]

    @cached_property
    def own_evidence(self) -> list[Evidence]:
        return [self.evidence[card] for card in self.own_cards if card in self.evidence]

    @cached_property
    def state(self) -> str:
        """A release is of this: the content of the code and of the spec, whichever commits hold it."""
        fingerprints = {artifact.id: fingerprint(artifact) for artifact in self.spec.artifacts}
        return digest(json.dumps([self.code, fingerprints, list(self.cards)], sort_keys=True))[:16]

    @cached_property
    def signed_release(self) -> ReleaseRecord | None:
        """The latest release of the code and the spec as they now stand."""
        return next(
            (record for record in reversed(self.releases) if record.readiness.state == self.state), None
        )

    @cached_property
    def readiness(self) -> Readiness | None:
        """As this run last assessed it, or else as the last release did."""
        if self.folder and self.folder.readiness_path.exists():
            readiness = Readiness.read(self.folder.readiness_path)
        elif self.releases:
            readiness = self.releases[-1].readiness
        else:
            return None
        return readiness.model_copy(update={"is_stale": readiness.state != self.state})

    def waiting(self) -> list[Slip]:
        return Inbox(self.folder.path).waiting() if self.folder else []


async def _code_at(repository: Repository, commit: str) -> dict[str, str]:
    files = await repository.files(commit)
    not_code = (f"{ROOT}/", ".rstack/", "../")
    return {path: entry.blob for path, entry in files.items() if not path.startswith(not_code)}

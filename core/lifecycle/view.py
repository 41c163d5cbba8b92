"""Everything that the lifecycle reads, read once."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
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

    Git is asked only if the project `is_building`: it has cards, and a repository.
    """

    project: Path
    folder: RunFolder | None
    spec: SpecSet
    built: SpecSet
    is_building: bool
    commit: str | None
    code: dict[str, str]

    @classmethod
    async def of(cls, project: Path, folder: RunFolder | None = None) -> Self:
        spec, repository = read_set(project).parsed(), None
        built, commit, code = spec, None, dict[str, str]()
        with suppress(GateworkError):
            repository = await Repository.of(project) if cards_in(spec) else None
        if repository:
            tip = await Integration(repository).tip()
            built = await Integration(repository).spec_at(tip) if tip else spec
            if commit := tip or await repository.find("HEAD"):
                files = (await repository.files(commit)).items()
                code = {
                    path: one.blob
                    for path, one in files
                    if not path.startswith((f"{ROOT}/", ".rstack/", "../"))
                }
        return cls(project, folder or RunFolder.current(project), spec, built, bool(repository), commit, code)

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
        others = (one for one in self.releases if not self.folder or one.run != self.folder.id)
        released = {card for record in others for card in record.readiness.cards}
        return [one for one in self.cards if one not in released]

    @cached_property
    def state(self) -> str:
        """A release is of this: the content of the code and of the spec, whichever commits hold it."""
        said = {one.id: fingerprint(one) for one in self.spec.artifacts}
        return digest(json.dumps([self.code, said, list(self.cards)], sort_keys=True))[:16]

    @cached_property
    def readiness(self) -> Readiness | None:
        path = self.folder and self.folder.readiness_path
        found = Readiness.read(path) if path and path.exists() else None
        found = found or next((record.readiness for record in reversed(self.releases)), None)
        return found and found.model_copy(update={"is_stale": found.state != self.state})

    def waiting(self, fits: Callable[[Slip], bool] = lambda slip: True) -> list[Slip]:
        return [slip for slip in Inbox(self.folder.path).waiting() if fits(slip)] if self.folder else []

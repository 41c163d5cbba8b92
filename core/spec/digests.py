"""The short forms in which agents see artifacts."""

from collections.abc import Collection

from ...agents.contracts.common import RequirementDigest
from ...agents.contracts.design import ComponentDigest, InterfaceDigest
from ...validators.artifact import Artifact
from ...validators.kinds import reading_order
from ...validators.schemas import Component, Interface, Requirement
from ...validators.specset import SpecSet
from ..sdlc import front_matter
from .history import History


def without_proof(spec: SpecSet, path: str) -> str:
    """Without its links to tests and code, which cards renew, and which no author or critic can mend."""
    text = spec.text(path)
    if any(artifact.path == path for artifact in spec.artifacts):
        for keys in (("traces_to", "tests"), ("traces_to", "code")):
            if front_matter.get(text, keys):
                text = front_matter.put(text, keys, [])
    return text


def requirements_among(spec: SpecSet, ids: Collection[str]) -> list[Artifact[Requirement]]:
    return sorted(
        (one for one in spec.live(Requirement) if one.id in ids), key=lambda one: reading_order(one.id)
    )


def requirement_digests(history: History, ids: Collection[str]) -> list[RequirementDigest]:
    return [requirement_digest(history, one) for one in requirements_among(history.spec, ids)]


def requirement_digest(history: History, requirement: Artifact[Requirement]) -> RequirementDigest:
    sidecar = history.sidecars.get(requirement.id)
    fields = {key: getattr(requirement.meta, key) for key in RequirementDigest.model_fields if key != "topic"}
    return RequirementDigest(**fields, topic=sidecar.topic if sidecar else "")


def component_digests(spec: SpecSet) -> list[ComponentDigest]:
    return [
        ComponentDigest(
            id=one.id,
            title=one.meta.title,
            responsibility=one.meta.responsibility,
            boundary=one.meta.boundary,
            serves=one.meta.traces_from,
        )
        for one in spec.live(Component)
    ]


def interface_digests(spec: SpecSet) -> list[InterfaceDigest]:
    return [
        InterfaceDigest(
            id=one.id,
            title=one.meta.title,
            provider=one.meta.provider,
            operations=[operation.name for operation in one.meta.operations],
        )
        for one in spec.live(Interface)
    ]

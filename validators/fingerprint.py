"""One fingerprint for links, approvals and evidence."""

import hashlib
import json

from pydantic import JsonValue

from .schemas import Meta
from .specset import Artifact


def fingerprint(artifact: Artifact[Meta]) -> str:
    """Changes with what an artifact says, not with line ends, wrapping, key order, status or traces_to.

    Stored sidecars and sign-offs hold these values, so the recipe is part of the file format.
    """
    fields = artifact.meta.model_dump(exclude={"status", "traces_to"}, exclude_defaults=True)
    for links in ("traces_from", "depends_on"):
        fields.get(links, []).sort()
    said = json.dumps(_unwrapped([fields, artifact.body]), sort_keys=True)
    return hashlib.sha256(said.encode()).hexdigest()[:16]


def _unwrapped(value: JsonValue) -> JsonValue:
    match value:
        case str():
            return " ".join(value.split())
        case list():
            return [_unwrapped(item) for item in value]
        case dict():
            return {key: _unwrapped(item) for key, item in value.items()}
        case _:
            return value

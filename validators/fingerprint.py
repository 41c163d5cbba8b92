"""One fingerprint for links, approvals and evidence."""

import codecs
import hashlib
import json
from typing import Any, cast

import msgspec

from .artifact import Artifact
from .schemas import Meta


def fingerprint(artifact: Artifact[Meta]) -> str:
    """Changes with what an artifact says, not with line ends, wrapping, key order, status or traces_to.

    Stored sidecars and sign-offs hold these values, so the recipe is part of the file format.
    """
    fields: dict[str, Any] = msgspec.to_builtins(artifact.meta)
    del fields["status"], fields["traces_to"]
    if fields.get("scope") == "project":
        del fields["scope"]
    for links in ("traces_from", "depends_on"):
        fields.get(links, []).sort()
    content = json.dumps(_unwrapped([fields, artifact.body]), sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def file_fingerprint(data: bytes) -> str:
    """For code and tests, where indentation counts, but a byte-order mark and the ends of lines do not."""
    lines = (line.rstrip() for line in data.removeprefix(codecs.BOM_UTF8).rstrip().splitlines())
    return hashlib.sha256(data if b"\0" in data else b"\n".join(lines)).hexdigest()[:16]


def _unwrapped(value: object) -> object:
    match value:
        case str():
            return " ".join(value.split())
        case list():
            return [_unwrapped(item) for item in cast("list[object]", value)]
        case dict():
            return {key: _unwrapped(item) for key, item in cast("dict[str, object]", value).items()}
        case _:
            return value

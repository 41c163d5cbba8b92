"""Upgrades the shapes that earlier versions of Groundwork wrote. Bytes that need no change stay as they are."""

from contextlib import suppress
from typing import Any

from ...validators.bodies import CHARACTERISTIC_HEADING
from ...validators.companions import DEFINITION_OF_DONE
from ...validators.document import Unparseable, parse, section, section_span
from ...validators.kinds import REQUIREMENTS
from ...validators.older_shapes import OLD_DEFINITION_OF_DONE, older_characteristic
from ...validators.schemas import Requirement
from ...validators.specset import SpecSet
from . import front_matter
from .derived import new_definition, rebuilt


def migrated(spec: SpecSet) -> dict[str, str | None]:
    """The new text of each file that changes; None for one that goes."""
    before = {path: spec.text(path) for path in spec.files}
    files = dict(before)
    for broken in spec.broken:
        with suppress(Unparseable):
            if broken.text and broken.problems[0].rule == "older-shape":
                files[broken.path] = _upgraded(broken.text)
    _turn_bounds_round(spec, files)
    for nfr in spec.of(Requirement, "non_functional"):
        files[nfr.path] = _with_new_characteristic(files[nfr.path])
    old_definition = files.pop(OLD_DEFINITION_OF_DONE, None)
    if old_definition is not None and DEFINITION_OF_DONE not in files:
        files[DEFINITION_OF_DONE] = new_definition(SpecSet(files), old_definition)
    if files != before and not any(broken.text is None for broken in spec.broken):
        files |= rebuilt(SpecSet(files))
    paths = sorted(files.keys() | before.keys())
    return {path: files.get(path) for path in paths if files.get(path) != before.get(path)}


def _with_new_characteristic(text: str) -> str:
    if not (older := older_characteristic(section(text, CHARACTERISTIC_HEADING))):
        return text
    start, _ = section_span(text, CHARACTERISTIC_HEADING) or (0, 0)
    return text[:start] + text[start:].replace(*older, 1)


def _upgraded(text: str) -> str:
    fields = parse(text).fields
    if fields["type"] == "test_strategy":
        mode = "test" if "test_level" in fields else "inspection"
        return front_matter.put(text, ["verification_mode"], mode)
    operations: list[Any] = fields["operations"] if isinstance(fields.get("operations"), list) else []
    for position, operation in enumerate(operations):
        if isinstance(operation, dict) and "interaction" not in operation:
            text = front_matter.put(text, ["operations", position, "interaction"], fields["interaction"])
    return front_matter.remove(text, ["interaction"]) if operations else text


def _turn_bounds_round(spec: SpecSet, files: dict[str, str]) -> None:
    """A constraint or rule once listed what it bounds. Now each of those lists it."""
    for limit in (*spec.of(Requirement, "constraint"), *spec.of(Requirement, "business_rule")):
        for key in ("design", "tests", "code"):
            targets: list[str] = getattr(limit.meta.traces_to, key)
            for target in [name for name in targets if name in spec.by_id and spec.has(name, *REQUIREMENTS)]:
                files[limit.path] = front_matter.discard(files[limit.path], ["traces_to", key], target)
                path = spec.by_id[target].path
                files[path] = front_matter.add(files[path], ["traces_from"], [limit.id])

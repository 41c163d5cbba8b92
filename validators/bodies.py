"""The parts of an artifact's body that rules and projections read."""

import re

from .document import section
from .kinds import REQUIREMENT_ID, REQUIREMENTS, id_pattern

CHARACTERISTIC_HEADING = "## ISO 25010 Characteristic"
SCENARIO_HEADING = "## Quality Attribute Scenario"
NFR_HEADINGS = (CHARACTERISTIC_HEADING, SCENARIO_HEADING)
ADR_HEADINGS = (
    "## Context and Problem Statement",
    "## Decision Drivers",
    "## Considered Options",
    "## Decision Outcome",
    "### Consequences",
)
MERMAID_FENCE = re.compile(r"^```mermaid[ \t]*\n(.*?)^```[ \t]*$", re.MULTILINE | re.DOTALL)

_SCENARIO_PART = re.compile(r"^-\s+\*\*([^*:]+):\*\*(.*?)(?=^-\s+\*\*|^#|\Z)", re.MULTILINE | re.DOTALL)
_DECLARED_DRIVER = re.compile(
    rf"^[ \t]*(?:[-*+]|\d+[.)])\s+[*_`\[\"']*({id_pattern(*REQUIREMENTS)})(?![A-Za-z0-9])", re.MULTILINE
)


def scenario_parts(body: str) -> dict[str, str]:
    return {label: " ".join(text.split()) for label, text in _SCENARIO_PART.findall(body)}


def characteristic(body: str) -> str:
    return " ".join(re.split("→|->|:", section(body, CHARACTERISTIC_HEADING))[0].split())


def declared_drivers(body: str) -> list[str]:
    return list(dict.fromkeys(_DECLARED_DRIVER.findall(section(body, "## Decision Drivers"))))


def mentioned_drivers(body: str) -> list[str]:
    return list(dict.fromkeys(REQUIREMENT_ID.findall(section(body, "## Decision Drivers"))))

"""The stages, the kinds of artifact in each, and their IDs."""

import re
from typing import Literal, NamedTuple

StageName = Literal["requirements", "design", "qa"]
STAGES: tuple[StageName, ...] = ("requirements", "design", "qa")
STAGE_TITLES: dict[StageName, str] = {"requirements": "Requirements", "design": "Design", "qa": "QA"}
ROOT = ".sdlc"
_STAGE_FOLDERS: dict[str, StageName] = {f"{ROOT}/{stage}/": stage for stage in STAGES}


class Kind(NamedTuple):
    type: str
    stage: StageName
    folder: str
    noun: str


KINDS = {
    "FR": Kind("functional", "requirements", "functional", "functional requirement"),
    "NFR": Kind("non_functional", "requirements", "non-functional", "non-functional requirement"),
    "CON": Kind("constraint", "requirements", "constraints", "constraint"),
    "BR": Kind("business_rule", "requirements", "business-rules", "business rule"),
    "UC": Kind("use_case", "requirements", "use-cases", "use case"),
    "CMP": Kind("component", "design", "components", "component"),
    "IF": Kind("interface", "design", "interfaces", "interface"),
    "ADR": Kind("adr", "design", "adr", "decision record"),
    "DIA": Kind("diagram", "design", "diagrams", "diagram"),
    "TS": Kind("test_strategy", "qa", "strategy", "test strategy"),
}
REQUIREMENTS = tuple(prefix for prefix, kind in KINDS.items() if kind.stage == "requirements")
DESIGNS = tuple(prefix for prefix, kind in KINDS.items() if kind.stage == "design")


def id_pattern(*prefixes: str) -> str:
    return rf"(?:{'|'.join(prefixes)})(?:-[A-Z0-9]+)*-[0-9]{{3,}}"


ANY_ID = re.compile(rf"(?<!\w){id_pattern(*KINDS)}(?!\w)")
QUESTION_ID = re.compile(r"\bQ-\d+\b")
REQUIREMENT_ID = re.compile(rf"(?<!\w){id_pattern(*REQUIREMENTS)}(?!\w)")


def prefix_of(artifact_id: str) -> str:
    return artifact_id.partition("-")[0]


def number_of(numbered_id: str) -> int:
    return int(numbered_id.rpartition("-")[2])


def reading_order(artifact_id: str) -> tuple[int, str]:
    """Sorts FRs before the constraints on them, and components before their interfaces."""
    return list(KINDS).index(prefix_of(artifact_id)), artifact_id


def stage_of(path: str) -> StageName | None:
    end_of_folder = path.find("/", len(ROOT) + 1) + 1
    return _STAGE_FOLDERS.get(path[:end_of_folder])

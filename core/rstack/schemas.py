"""RStack's files, as far as we fill them in."""

from typing import Any, Literal

from pydantic import BaseModel

from ..engine.files import Versioned

TaskStatus = Literal["PENDING", "READY", "IN_PROGRESS", "PASS", "FAIL", "BLOCKED", "NEEDS_CONTEXT"]
CheckStatus = Literal["PASS", "FAIL", "WARN"]
ApprovalStatus = Literal["APPROVED", "REJECTED", "PENDING"]
Advice = Literal["none", "retry_builder", "ask_user", "block"]


class Task(BaseModel):
    id: str
    title: str
    status: TaskStatus
    output_dir: str
    stage_artifacts: list[dict[str, str]] = []
    description: str = ""
    acceptance_criteria: list[str] = []
    validation_checks: list[str] = []
    depends_on: list[str] = []
    specialists: list[str] = []


class Tasks(Versioned):
    run_id: str
    tasks: list[Task]


class Claim(Versioned):
    """builder.json. It is the builder's word, and decides nothing."""

    task_id: str
    status: Literal["PASS", "FAIL", "BLOCKED", "DONE_WITH_CONCERNS"]
    summary: str
    files_modified: list[str]
    tests_run: list[Any]
    risks: list[Any] = []
    next_steps: list[Any] = []


class Checked(BaseModel):
    name: str
    status: CheckStatus
    evidence: str


class Validation(Versioned):
    task_id: str
    validator: str
    status: Literal["PASS", "FAIL"]
    checks: list[Checked]
    issues: list[Checked]
    retry_recommendation: Advice


class ApprovalEntry(Versioned):
    """`state` is ours, and finer than `status`."""

    id: str
    artifact: str
    status: ApprovalStatus
    approver: str
    timestamp: str
    comments: str
    run_id: str
    state: str
    artifact_sha256: str | None = None


class Traceability(Versioned):
    run_id: str
    mappings: list[dict[str, Any]]

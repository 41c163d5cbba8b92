"""A recording: one YAML file, to be read, diffed and annotated."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from ...validators.problems import describe_all
from ...validators.text import one_line
from ..engine.files import Versioned, replace
from ..engine.questions import Answer, Words
from ..errors import GateworkError


def _within_a_project(path: str) -> str:
    parts = PurePosixPath(path).parts
    if not parts or {"/", "..", ".git", ".rstack"} & {part.lower() for part in parts}:
        raise ValueError("is not a path among a project's files")
    return path


ProjectPath = Annotated[str, AfterValidator(_within_a_project)]


class _Step(BaseModel):
    """`staged` says what was arranged at this step, and `note` narrates it. Both are added by hand."""

    model_config = ConfigDict(extra="forbid")

    step: str
    staged: Words = ""
    note: Words = ""


class RecordedReply(_Step):
    """`files` are what a role that writes left behind, with None for one that it removed."""

    reply: dict[str, JsonValue]
    files: dict[ProjectPath, str | bytes | None] | None = None
    executable: list[str] = []


class RecordedAnswer(_Step):
    """`question` and `said` are for the reader."""

    question: str = ""
    said: str = ""
    answer: Answer = Field(discriminator="kind")
    unattended: bool = False


class Recording(Versioned):
    """`starts_with` are files that the project had beforehand. `cards` holds each card's title."""

    model_config = ConfigDict(extra="forbid")

    written_by: Words
    brief: str = ""
    starts_with: dict[ProjectPath, str] = {}
    cards: dict[str, str] = {}
    answers: list[RecordedAnswer] = []
    replies: list[RecordedReply] = []

    @property
    def credit(self) -> str:
        """Stands wherever a model's name would."""
        staged = " and staged in places" if any(reply.staged for reply in self.replies) else ""
        return f"a recording, written by {self.written_by}{staged}"

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            data = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            return cls.model_validate(data)
        except OSError as error:
            raise GateworkError(f"the recording {path} cannot be read: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise GateworkError(f"{path}:{line} is not YAML: {error.problem}") from None
        except yaml.YAMLError as error:
            raise GateworkError(f"{path} is not YAML: {one_line(str(error))}") from None
        except ValidationError as error:
            raise GateworkError(f"{path} is not a recording: {describe_all(error)[0]}") from None

    def write(self, path: Path) -> None:
        data = {"format": self.format} | self.model_dump(exclude_defaults=True)
        for written, recorded in zip(data.get("answers", ()), self.answers, strict=True):
            written["answer"] = {"kind": recorded.answer.kind} | written["answer"]
        replace(path, yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110))


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as it would stand in its own file."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return yaml.ScalarNode(tag, value, style="|" if "\n" in value else style)

"""A role: a prompt file, a typed input, a typed output, and a check of one against the other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ValidationError

from ..validators.document import Document, parse
from ..validators.problems import describe_all

Slot = Literal["weak", "mid", "strong", "strong_alt"]
In = TypeVar("In", bound=BaseModel)
Out = TypeVar("Out", bound=BaseModel)

PROMPTS = Path(__file__).parent / "prompts"


class UnfitReply(ValueError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("; ".join(problems))
        self.problems = problems


@dataclass(frozen=True)
class Role(Generic[In, Out]):
    name: str
    input: type[In]
    output: type[Out]
    check: Callable[[In, Out], Iterable[str]] = lambda task, reply: ()
    folder: str = "."
    # Stands in for the prompt file's text, once a project has had its say.
    briefing: str = ""

    @property
    def _prompt(self) -> Document:
        return _parsed(f"{self.folder}/{self.name}")

    @property
    def slot(self) -> Slot:
        return self._prompt.fields["slot"]

    @property
    def post(self) -> str:
        """Whose job this is: the planner also checks coverage, and replans."""
        return self._prompt.fields.get("part_of", self.name)

    @cached_property
    def instructions(self) -> str:
        shared = (
            _read(name if "/" in name else f"shared/{name}") for name in self._prompt.fields["includes"]
        )
        return self.briefing or "\n\n".join(part.strip() for part in (self._prompt.body, *shared))

    @property
    def reply_schema(self) -> dict[str, Any]:
        return _schema_of(self.output)

    def with_instructions(self, instructions: str) -> Self:
        return replace(self, briefing=instructions)

    def accept(self, task: In, reply: str) -> Out:
        """The reply as typed output, or `UnfitReply` with every reason why not."""
        try:
            output = self.output.model_validate_json(reply)
        except ValidationError as error:
            raise UnfitReply(describe_all(error)) from None
        if problems := list(self.check(task, output)):
            raise UnfitReply(problems)
        return output


AnyRole = Role[Any, Any]


@cache
def _schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema()


@cache
def _parsed(name: str) -> Document:
    return parse(_read(name))


def _read(name: str) -> str:
    return (PROMPTS / f"{name}.md").read_text(encoding="utf-8")

"""What the registry holds: each asset's front matter, its text, and its entry in RStack's shape."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from ...validators.text import one_line, slug
from .domains import domain, domains_in

Kind = Literal["agent", "skill", "prompt", "plugin"]
Origin = Literal["package", "project"]
ROUTING_KEYS = {"roles", "domains", "keywords", "always"}


def short_name(name: str) -> str:
    return slug(name, 64)


def asset_id(kind: Kind, name: str) -> str:
    return f"{kind}.{short_name(name)}"


def _as_list(value: object) -> object:
    return value.split(",") if isinstance(value, str) else value or []


def _tidied(names: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (one_line(name).lower() for name in names))))


_Line = Annotated[
    str, BeforeValidator(lambda value: "" if value is None else value), AfterValidator(one_line)
]
_Names = Annotated[list[str], BeforeValidator(_as_list), AfterValidator(_tidied)]
_Places = Annotated[list[str], BeforeValidator(_as_list)]


class Front(BaseModel):
    """Keys that other tools read, such as `model` and `tools`, are passed over."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)

    name: _Line = ""
    description: _Line = ""
    roles: _Names = []
    domains: _Names = []
    keywords: _Names = []
    always: bool = False
    includes: _Names = []

    def replacing(self, earlier: "Front") -> "Front":
        """A role keeps its ground rules and a skill its routing, unless the replacement gives its own."""
        given = self.model_fields_set
        kept = {"description", "includes"} - given
        if given.isdisjoint(ROUTING_KEYS):
            kept |= ROUTING_KEYS
        return self.model_copy(update=earlier.model_dump(include=kept))


class Manifest(Front):
    """A plugin.json. Its routing keys stand for any member that does not give its own."""

    agents: _Places | None = None
    skills: _Places | None = None
    commands: _Places | None = None


class RegistryEntry(BaseModel):
    """`replaces` is the path of the asset that this one stands in for; `why`, the reason it was routed."""

    model_config = ConfigDict(frozen=True, defer_build=True, serialize_by_alias=True)

    id: str
    name: str
    kind: Kind
    path: str
    description: str
    domains: list[str]
    stage_affinity: list[str] = Field(serialization_alias="stageAffinity")
    origin: Origin
    plugin: str = ""
    replaces: str = ""
    why: str = ""


class Problem(BaseModel):
    """Why a file, or a line of one, was left out."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    path: str
    line: int = 1
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Asset:
    kind: Kind
    path: str
    origin: Origin
    front: Front
    text: str = ""
    plugin: str = ""
    replaces: str = ""

    @cached_property
    def name(self) -> str:
        return short_name(self.front.name)

    @cached_property
    def id(self) -> str:
        return asset_id(self.kind, self.front.name)

    @cached_property
    def domains(self) -> list[str]:
        return self.front.domains or domains_in(f"{self.front.name}. {self.front.description}")

    @cached_property
    def item(self) -> RegistryEntry:
        domains = self.domains or ["general"]
        return RegistryEntry(
            id=self.id,
            name=self.front.name,
            kind=self.kind,
            path=self.path,
            description=self.front.description,
            domains=[*domains, self.origin],
            stage_affinity=list(dict.fromkeys(stage for one in domains for stage in domain(one).stages)),
            origin=self.origin,
            plugin=self.plugin,
            replaces=self.replaces,
        )

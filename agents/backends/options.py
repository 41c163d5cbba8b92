"""What a person can set for the back ends that need telling where to go."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

PresetName = Literal["claude", "codex", "opencode"]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class OpenAIOptions(Section):
    base_url: str = ""
    api_key: SecretStr | None = None
    api_key_env: str = ""
    model: str = ""
    max_tokens: Annotated[int, Field(gt=0)] = 16_000
    structured_output: bool = True

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, text: str) -> str:
        if text and not is_web_address(text):
            raise ValueError("must begin with http:// or https://, and name a host")
        return text


class CommandOptions(Section):
    """`run` is a whole command line, for a program that has no preset."""

    preset: PresetName | None = None
    run: list[str] = []
    read_only: list[str] = []
    may_write: list[str] = []
    model: str = ""
    timeout: Positive = 1800
    step_budget: Positive = 1.5

    @model_validator(mode="after")
    def _names_one_program(self) -> Self:
        if self.preset and self.run:
            raise ValueError("give preset or run, not both")
        return self

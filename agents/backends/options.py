"""What a person can set for the back ends that need telling where to go."""

import os
from dataclasses import dataclass, field
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

from .base import BackendError
from .connect import PresetName

_OPENAI = "https://api.openai.com/v1"
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


@dataclass(frozen=True)
class Endpoint:
    address: str = field(repr=False)
    key: str = field(repr=False)
    key_source: str

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc.rpartition("@")[2]


class OpenAIOptions(Section):
    base_url: str = ""
    """The server. With none: `OPENAI_BASE_URL`, else OpenAI's own."""
    api_key: SecretStr | None = None
    """The key. A local server needs none."""
    api_key_env: str = ""
    """The variable that holds the key."""
    model: str = ""
    """For every slot that `models` leaves out."""
    max_tokens: Annotated[int, Field(gt=0)] = 16_000
    """The longest reply."""
    structured_output: bool = True
    """False for a server that refuses a JSON schema."""

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, text: str) -> str:
        if text and not is_web_address(text):
            raise ValueError("must begin with http:// or https://, and name a host")
        return text

    def endpoint(self) -> Endpoint:
        """OPENAI_API_KEY is meant for the environment's server, so one named here gets it only if asked."""
        address = self.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI
        if not is_web_address(address):
            raise BackendError("OPENAI_BASE_URL must begin with http:// or https://, and name a host")
        if self.api_key:
            key, source = self.api_key.get_secret_value(), "openai.api_key"
        elif self.api_key_env:
            key, source = os.environ.get(self.api_key_env, ""), "the variable that openai.api_key_env names"
        elif self.base_url and self.base_url.rstrip("/") != _OPENAI:
            key, source = "", "openai.api_key or openai.api_key_env"
        else:
            key, source = os.environ.get("OPENAI_API_KEY", ""), "OPENAI_API_KEY"
        endpoint = Endpoint(address, key.strip(), source)
        if not (endpoint.key.isascii() and endpoint.key.isprintable()):
            raise BackendError(f"{source} holds a character that no key has; paste it again")
        if not endpoint.key and (self.api_key_env or address.rstrip("/") == _OPENAI):
            raise BackendError(
                f"there is no key for {endpoint.host}; set {source}, or another openai.base_url"
            )
        return endpoint


class CommandOptions(Section):
    preset: PresetName | None = None
    """Needed only if several are on `PATH`."""
    run: list[str] = []
    """A whole command line, for a program that has no preset."""
    read_only: list[str] = []
    """More arguments, for the roles that may not write."""
    may_write: list[str] = []
    """More arguments, for the test author and the builder."""
    model: str = ""
    """For every slot that `models` leaves out. With none, the CLI's own."""
    timeout: Positive = 1800
    """Seconds for a step."""
    step_budget: Positive = 1.5
    """Dollars for a step, where the CLI reports cost."""

    @model_validator(mode="after")
    def _names_one_program(self) -> Self:
        if self.preset and self.run:
            raise ValueError("give preset or run, not both")
        return self

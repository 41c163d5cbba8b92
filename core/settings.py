"""Personal settings. They never come from the project, so a cloned repository cannot change them."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from platformdirs import user_config_path
from pydantic import ConfigDict, Field, SecretStr, ValidationError, field_validator

from ..agents.backends.connect import PAID, BackendName
from ..agents.backends.options import CommandOptions, OpenAIOptions, Section
from ..agents.role import Slot
from ..agents.roster import CARD_ROLES, ROSTER
from ..validators.document import Unparseable, line_at, load_mapping
from ..validators.problems import describe_all
from .engine.budget import Dollars, Price
from .engine.files import Versioned
from .errors import GateworkError

# With no space after the colon, YAML reads a secret as part of its key, which a fault would name.
_JOINED_TO_ITS_KEY = re.compile(r":\S+(?= is not a known key)")


def settings_path() -> Path:
    return user_config_path("gatework") / "config.yaml"


def place_of_setting(*keys: str | int) -> str:
    return f"{settings_path()}:{line_at(_settings_text(), keys)}"


def _settings_text() -> str:
    return settings_path().read_text(encoding="utf-8-sig") if settings_path().exists() else ""


class NotifyOptions(Section):
    slack: SecretStr | None = None
    """An incoming webhook."""
    teams: SecretStr | None = None
    """A Workflows webhook."""
    discord: SecretStr | None = None
    """A channel's webhook."""
    webhook: SecretStr | None = None
    """Anything that takes JSON."""
    after: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 30
    """Seconds for which a question waits before it is sent."""


class WorkbenchOptions(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    bell: bool = True
    """Rings the terminal's bell when a run needs you."""
    title: bool = True
    """Says in the terminal's title when a run needs you."""
    keys: dict[str, str] = {}
    """Keys of your own, [by action](keys.md)."""


class Settings(Versioned):
    model_config = ConfigDict(extra="forbid")

    backend: BackendName | None = None
    """Stands in for `--backend`. With neither: `anthropic` if you have a credential, else `offline`."""
    budget: Dollars = 5.0
    """The [cap](spend.md) on a run, in dollars."""
    token_cap: Annotated[int, Field(gt=0)] = 2_000_000
    """The cap on a run's tokens, for models with no price."""
    models: dict[str, str] = {}
    """The [model](spend.md#models-and-prices) for a slot (`weak`, `mid`, `strong`, `strong_alt`) or a role."""
    prices: dict[str, Price] = {}
    """By model, in dollars per million tokens."""
    autonomy: Literal["ask", "bump_ok"] = "ask"
    """With `bump_ok`, a card may go one slot up unasked."""
    sandbox: Literal["required", "optional"] = "required"
    """With `optional`, a run goes on without a sandbox where there is none."""
    commands: dict[str, str] = {}
    """By name, the sources that a team's extra checks may use."""
    openai: OpenAIOptions = OpenAIOptions()
    """The [`openai` back end](backends.md#openai)."""
    command: CommandOptions = CommandOptions()
    """The [`command` back end](backends.md#command)."""
    notify: NotifyOptions = NotifyOptions()
    """The [channels](notify.md) that hear about runs."""
    workbench: WorkbenchOptions = WorkbenchOptions()
    """The [workbench](workbench.md)."""

    @field_validator("models")
    @classmethod
    def _names_a_slot_or_role(cls, models: dict[str, str]) -> dict[str, str]:
        roles = {post.role for posts in ROSTER.values() for post in posts if post.played_by == "model"}
        if unknown := sorted(models.keys() - {*get_args(Slot), *roles, *CARD_ROLES}):
            raise ValueError(f"'{unknown[0]}' is neither a slot (weak, mid, strong, strong_alt) nor a role")
        return models

    @classmethod
    def load(cls) -> Self:
        path = settings_path()
        try:
            return cls.model_validate(load_mapping(_settings_text()))
        except UnicodeDecodeError:
            raise GateworkError(f"{path} is not UTF-8 text; save it as UTF-8") from None
        except Unparseable as error:
            raise GateworkError(error.in_file(path)) from None
        except ValidationError as error:
            fault = _JOINED_TO_ITS_KEY.sub(":… (with no space after its colon)", describe_all(error)[0])
            raise GateworkError(f"{place_of_setting(*error.errors()[0]['loc'])}: {fault}") from None

    def route(self, backend: BackendName, post: str, slot: Slot) -> tuple[BackendName, str]:
        """Who plays a post, in a run on this back end. With no model, the back end's default does."""
        if backend not in PAID:
            return backend, ""
        model = self.models.get(post) or self.models.get(slot, "")
        prefix, _, rest = model.partition(":")
        return (prefix, rest) if prefix in PAID else (backend, model)

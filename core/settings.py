"""Personal settings. They never come from the project, so a cloned repository cannot change them."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_config_path
from pydantic import ConfigDict, Field, SecretStr, ValidationError, field_validator

from ..agents.backends.connect import BackendName
from ..agents.backends.options import CommandOptions, OpenAIOptions, Section
from ..agents.role import AnyRole, Slot
from ..agents.roster import CARD_ROLES, ROSTER
from ..validators.document import Unparseable, load_mapping
from ..validators.problems import describe_all
from .engine.budget import Dollars, Price
from .engine.files import Versioned
from .errors import GateworkError

_SLOTS = {"weak": "claude-haiku-5-5", "mid": "claude-sonnet-5-6", "strong": "claude-opus-5-6"}


def settings_path() -> Path:
    return user_config_path("gatework") / "config.yaml"


class NotifyOptions(Section):
    """`after` is the seconds for which a question waits before it is told of."""

    slack: SecretStr | None = None
    teams: SecretStr | None = None
    discord: SecretStr | None = None
    webhook: SecretStr | None = None
    after: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 30


class Settings(Versioned):
    model_config = ConfigDict(extra="forbid")

    backend: BackendName | None = None
    budget: Dollars = 5.0
    token_cap: Annotated[int, Field(gt=0)] = 2_000_000
    models: dict[str, str] = {}
    prices: dict[str, Price] = {}
    autonomy: Literal["ask", "bump_ok"] = "ask"
    sandbox: Literal["required", "optional"] = "required"
    commands: dict[str, str] = {}
    openai: OpenAIOptions = OpenAIOptions()
    command: CommandOptions = CommandOptions()
    notify: NotifyOptions = NotifyOptions()

    @field_validator("models")
    @classmethod
    def _names_a_slot_or_role(cls, models: dict[str, str]) -> dict[str, str]:
        roles = {post.role for posts in ROSTER.values() for post in posts if post.played_by == "model"}
        if unknown := sorted(models.keys() - {*_SLOTS, "strong_alt", *roles, *CARD_ROLES}):
            raise ValueError(f"'{unknown[0]}' is neither a slot (weak, mid, strong, strong_alt) nor a role")
        return models

    @classmethod
    def load(cls) -> Self:
        path = settings_path()
        try:
            return cls.model_validate(
                load_mapping(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
            )
        except UnicodeDecodeError:
            fault = f"{path} is not UTF-8 text; save it as UTF-8"
        except Unparseable as error:
            fault = error.in_file(path)
        except ValidationError as error:
            fault = f"{path}: {describe_all(error)[0]}"
        # A slip of the colon turns a webhook's address into a key, which the fault would name.
        raise GateworkError(re.sub(r"https?://\w\S*", "[address removed]", fault))

    def model_for(self, role: AnyRole, slot: Slot) -> str:
        return self.models.get(role.post) or self.models.get(slot) or _SLOTS[slot]

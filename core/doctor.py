"""Checks what Gatework needs of a machine. It uses no network, and runs none of the project's programs."""

import asyncio
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, computed_field

from ..agents.backends.base import BackendError
from ..agents.backends.connect import (
    PAID,
    BackendName,
    Player,
    anthropic_credential,
    coding_clis,
)
from ..agents.role import Slot
from ..validators.kinds import ROOT
from ..validators.team import TEAM_SETTINGS, TeamSettings
from .cards.team import team_settings
from .engine.budget import PRICES
from .errors import GateworkError
from .notifying import channels
from .running.usual import usual_backend
from .running.wiring import player_for
from .settings import Settings, settings_path
from .workspace.git import GitError, git
from .workspace.repository import Repository
from .workspace.sandbox import why_no_sandbox

Grade = Literal["ok", "warn", "fail"]

OLDEST_GIT = (2, 38)
_SLOTS: tuple[Slot, ...] = ("weak", "mid", "strong")
# The runners whose results the gate can read, and the files that show a project to use one.
_RUNNERS = {
    "pytest": ("pytest.ini", "pyproject.toml", "setup.py", "requirements.txt"),
    "node": ("package.json",),
}
_PROGRAM = re.compile(r"\s*(?:\w+=\S*\s+)*(?!(?:cd|export|set|source|if|for)\s)(\w[\w.+-]*)(?:\s|$)")


class MachineCheck(BaseModel):
    name: str
    status: Grade
    found: str
    mend: str = ""


class Checkup(BaseModel):
    """Only what stops this project's next run is a failure. What cards alone need is a warning until it has some."""

    checks: list[MachineCheck]

    @computed_field
    @property
    def ok(self) -> bool:
        return all(check.status != "fail" for check in self.checks)


async def examine(project: Path, backend: BackendName | None = None) -> Checkup:
    if not project.is_dir():
        raise GateworkError(f"the project {project} is not a folder")
    for_cards: Grade = "fail" if any(project.glob(f"{ROOT}/gatework/cards/*.yaml")) else "warn"
    (settings, personal), (team, shared) = _personal_settings(), _team_settings(project)
    return Checkup(
        checks=[
            personal,
            shared,
            *(_back_end(project, settings, backend) if settings else ()),
            await _git(project, for_cards),
            await asyncio.to_thread(_sandbox, settings or Settings(), for_cards),
            _runners(project, team),
            *(_channels(settings) if settings else ()),
        ]
    )


def _personal_settings() -> tuple[Settings | None, MachineCheck]:
    name, path = "settings", settings_path()
    try:
        settings = Settings.load()
    except (GateworkError, OSError) as error:
        return None, MachineCheck(
            name=name, status="fail", found=str(error), mend="Correct the file, or move it away."
        )
    if not path.exists():
        return settings, MachineCheck(name=name, status="ok", found=f"the defaults; there is no {path}")
    holds_secrets = settings.openai.api_key or any(
        one.source.startswith("notify.") for one in channels(settings)
    )
    if holds_secrets and path.stat().st_mode & 0o044:
        found = f"{path} holds a secret, and others may read it"
        return settings, MachineCheck(name=name, status="warn", found=found, mend=f"chmod 600 {path}")
    return settings, MachineCheck(name=name, status="ok", found=str(path))


def _team_settings(project: Path) -> tuple[TeamSettings, MachineCheck]:
    name = "team settings"
    try:
        team = team_settings((project / TEAM_SETTINGS).read_text(encoding="utf-8"))
    except FileNotFoundError:
        return TeamSettings(), MachineCheck(
            name=name, status="ok", found=f"the defaults; there is no {TEAM_SETTINGS}"
        )
    except (GateworkError, OSError, UnicodeDecodeError) as error:
        found = (
            str(error) if isinstance(error, GateworkError) else f"{TEAM_SETTINGS} is not a UTF-8 text file"
        )
        return TeamSettings(), MachineCheck(name=name, status="fail", found=found, mend="Correct the file.")
    return team, MachineCheck(name=name, status="ok", found=TEAM_SETTINGS)


def _back_end(project: Path, settings: Settings, asked: BackendName | None) -> Iterator[MachineCheck]:
    name, chosen = "back end", asked or settings.backend
    backend = asked or usual_backend(project, settings)
    if backend == "offline" and not chosen:
        offers = "".join(f" Or have `{cli}` draft, with {_how_to_choose(cli)}." for cli in coding_clis())
        found = "offline: there is no Anthropic credential, so no model will draft"
        yield MachineCheck(name=name, status="warn", found=found, mend=f"Set ANTHROPIC_API_KEY.{offers}")
        return
    others = [] if backend == "command" else coding_clis()
    offer = f"; --backend command could use {' or '.join(others)}" if others else ""
    yield MachineCheck(name=name, status="ok", found=backend + offer)
    if backend in PAID:
        yield from _models(settings, backend)


def _how_to_choose(cli: str) -> str:
    preset = f" and `command: {{preset: {cli}}}` in your settings" if len(coding_clis()) > 1 else ""
    return f"--backend command{preset}"


def _models(settings: Settings, backend: BackendName) -> Iterator[MachineCheck]:
    try:
        players = {slot: player_for(settings, backend, slot, slot) for slot in _SLOTS} | {
            post: player_for(settings, backend, post, "mid") for post in settings.models
        }
    except BackendError as error:
        yield _blocked("models", error)
        return
    found = ", ".join(f"{post}: {player.name}" for post, player in players.items())
    priced = PRICES.keys() | settings.prices.keys()
    if unpriced := sorted(
        {one.name for one in players.values() if not (one.step_budget or one.name in priced)}
    ):
        mend = (
            f"Give {' and '.join(unpriced)} an entry in prices, or the cap is {settings.token_cap:,} tokens."
        )
        yield MachineCheck(name="models", status="warn", found=found, mend=mend)
    else:
        yield MachineCheck(name="models", status="ok", found=found)
    for player in {one.backend: one for one in players.values()}.values():
        try:
            yield MachineCheck(
                name="credential", status="ok", found=f"{player.backend}: {_credential(settings, player)}"
            )
        except BackendError as error:
            yield _blocked("credential", error)


def _credential(settings: Settings, player: Player) -> str:
    if player.backend == "command":
        return f"{player.name.partition('/')[0]} uses its own login, which was not tried"
    if player.backend == "openai":
        endpoint = settings.openai.endpoint()
        return f"{endpoint.host}, with {endpoint.key_source if endpoint.key else 'no key'}; not tried"
    if source := anthropic_credential():
        return f"from {source}; not tried"
    raise BackendError("there is no Anthropic credential; set ANTHROPIC_API_KEY, or use another back end")


def _blocked(name: str, error: BackendError) -> MachineCheck:
    found, _, mend = str(error).partition("; ")
    return MachineCheck(name=name, status="fail", found=found, mend=mend and f"{mend[0].upper()}{mend[1:]}.")


async def _git(project: Path, if_missing: Grade) -> MachineCheck:
    name, install = "git", "Cards need git {}.{} or later; install it.".format(*OLDEST_GIT)
    try:
        version = await git(project, "--version")
    except GitError as error:
        return MachineCheck(name=name, status=if_missing, found=str(error), mend=install)
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        return MachineCheck(name=name, status=if_missing, found=version, mend=install)
    try:
        await Repository.of(project)
    except GateworkError as error:
        return MachineCheck(
            name=name, status=if_missing, found=f"{version}, but cards need a repository", mend=str(error)
        )
    return MachineCheck(name=name, status="ok", found=version)


def _sandbox(settings: Settings, if_missing: Grade) -> MachineCheck:
    name = "sandbox"
    if os.environ.get("GATEWORK_NO_SANDBOX") == "1":
        found = "turned off, so a project's code runs with your own rights"
        return MachineCheck(name=name, status="warn", found=found, mend="Unset GATEWORK_NO_SANDBOX.")
    if (reason := why_no_sandbox()) is None:
        return MachineCheck(name=name, status="ok", found="bubblewrap")
    mend = (
        "On Linux, install bubblewrap and allow unprivileged user namespaces. "
        "Elsewhere, --no-sandbox or `sandbox: optional` runs a project's code with your own rights."
    )
    status = "warn" if settings.sandbox == "optional" else if_missing
    return MachineCheck(name=name, status=status, found=reason, mend=mend)


def _runners(project: Path, team: TeamSettings) -> MachineCheck:
    """Never a failure, since a card's own set-up may install what is missing."""
    commands = [team.setup] if team.setup else [team.tests, *team.checks]
    needed = {program[1] for program in map(_PROGRAM.match, commands) if program}
    if not team.setup:
        needed |= {
            name for name, marks in _RUNNERS.items() if any((project / mark).exists() for mark in marks)
        }
    present = sorted(filter(shutil.which, needed | _RUNNERS.keys()))
    if missing := sorted(needed - set(present)) or ([] if present else list(_RUNNERS)):
        mend = f"Put what you need on PATH, or install it with `setup` in {TEAM_SETTINGS}."
        return MachineCheck(
            name="runners", status="warn", found=f"not on PATH: {', '.join(missing)}", mend=mend
        )
    return MachineCheck(name="runners", status="ok", found=", ".join(present))


def _channels(settings: Settings) -> Iterator[MachineCheck]:
    found = channels(settings)
    if faults := [channel.fault for channel in found if channel.fault]:
        yield MachineCheck(
            name="notify", status="warn", found="; ".join(faults), mend="Paste the whole address again."
        )
    elif found:
        names = ", ".join(channel.name for channel in found)
        yield MachineCheck(name="notify", status="ok", found=f"{names}; `gatework notify --test` tries them")

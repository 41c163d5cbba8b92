"""Gives a run the back ends that it was asked for, importing only those in use."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ...agents.backends.base import Backend, BackendError
from ...agents.backends.connect import BackendName, Player
from ...agents.role import Slot
from ..engine.budget import PRICES, Meter
from ..engine.dispatch import Dispatcher
from ..engine.events import Event
from ..engine.inbox import Inbox
from ..engine.journal import Journal
from ..rstack.runs import Options
from ..settings import Settings

if TYPE_CHECKING:
    from ..recording.replay import Replay

_CLAUDE_MODELS = {"weak": "claude-haiku-5-5", "mid": "claude-sonnet-5-6", "strong": "claude-opus-5-6"}


def dispatcher_for(
    journal: Journal,
    inbox: Inbox,
    emit: Callable[[Event], None],
    options: Options,
    settings: Settings,
    patient: bool,
    replay: "Replay | None",
) -> Dispatcher:
    backend = options.backend
    in_use = {backend, *(settings.route(backend, post, "mid")[0] for post in settings.models)}
    return Dispatcher(
        journal,
        inbox,
        Meter(journal, PRICES | settings.prices, options.budget, settings.token_cap),
        emit,
        backend,
        (lambda post, slot: replay.player) if replay else partial(player_for, settings, backend),
        (lambda name: replay) if replay else partial(_connect, settings),
        patient,
        has_own_tools=not in_use.isdisjoint(("host", "command")),
    )


def player_for(settings: Settings, run_on: BackendName, post: str, slot: Slot) -> Player:
    """Raises `BackendError` for one that could not even start."""
    backend, model = settings.route(run_on, post, slot)
    match backend:
        case "anthropic":
            model = model or _CLAUDE_MODELS.get(slot, _CLAUDE_MODELS["strong"])
            return Player(backend, model, name=model)
        case "openai":
            if find_spec("openai") is None:
                raise BackendError(
                    "the openai package is missing; install Gatework with its extra, gatework[openai]"
                )
            if not (model := model or settings.openai.model):
                raise BackendError(
                    "the openai back end has no model; name one as openai.model in your settings"
                )
            return Player(backend, model, name=model, max_tokens=settings.openai.max_tokens)
        case "command":
            from ...agents.backends.command.program import program_for

            program, model = program_for(settings.command), model or settings.command.model
            name = f"{program.name}/{model}" if model else program.name
            step_budget = settings.command.step_budget if program.dialect.reports_cost else None
            return Player(backend, model, name, step_budget=step_budget)
        case _:
            return Player(backend)


def _connect(settings: Settings, name: BackendName) -> Backend:
    match name:
        case "anthropic":
            from ...agents.backends.anthropic import AnthropicBackend

            return AnthropicBackend()
        case "openai":
            from ...agents.backends.openai import OpenAIBackend

            return OpenAIBackend(settings.openai)
        case "command":
            from ...agents.backends.command.backend import CommandBackend
            from ..workspace.process import run

            return CommandBackend(settings.command, run)
        case _:
            from ...agents.backends.offline.backend import OfflineBackend

            return OfflineBackend()

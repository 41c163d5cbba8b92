"""Gives a run the back end that it was asked for."""

from collections.abc import Callable

from .engine.budget import PRICES, Meter
from .engine.dispatch import Dispatcher
from .engine.events import Event
from .engine.inbox import Inbox
from .engine.journal import Journal
from .rstack.runs import Options
from .settings import Settings


def dispatcher_for(
    journal: Journal,
    inbox: Inbox,
    emit: Callable[[Event], None],
    options: Options,
    settings: Settings,
    patient: bool,
) -> Dispatcher:
    meter = Meter(journal, PRICES | settings.prices, options.budget, settings.token_cap)
    return Dispatcher(journal, inbox, meter, emit, options.backend, settings.model_for, patient)

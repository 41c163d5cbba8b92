"""Takes up the `workbench` part of a person's settings. A broken part is reported, and not used."""

from typing import Any

from textual.app import App

from ..core.errors import GateworkError
from ..core.settings import Settings, WorkbenchOptions, place_of_setting
from .attention import Attention
from .keys import keymap
from .text import complain


def apply_preferences(app: App[Any], attention: Attention) -> None:
    try:
        options = Settings.load().workbench
    except GateworkError as error:
        options = WorkbenchOptions()
        complain(app, str(error), "Your settings cannot be read")
    faults = [
        f"{place_of_setting('workbench', 'keys', action)}: {fault}"
        for action, fault in keymap.faults(options.keys)
    ]
    if faults:
        complain(app, "\n".join(faults), "Your keys are not used")
    keymap.use(app, {} if faults else options.keys)
    attention.allow(bell=options.bell, title=options.title)

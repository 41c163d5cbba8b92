"""The one door to the core, for the CLI, the TUI and other programs alike.

Each method imports what it needs, so that a quick command does not load the pipelines.
"""

from .cards import Cards
from .checks import Checks
from .lifecycle import Lifecycle
from .living import Living
from .reporting import Reporting
from .runs import Runs
from .services import Services
from .specs import Specs


class Workbench(Specs, Checks, Cards, Living, Reporting, Lifecycle, Services, Runs):
    """One project. `backend` and `budget` (the cap, in dollars) default to the run's, then to your settings.

    `sandbox=False` is your consent to run the project's code, and agents' commands, with your own rights.
    `recording` is a file for the `replay` back end, and chooses it.
    A request that cannot be carried out raises `GateworkError`.
    """

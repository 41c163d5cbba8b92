"""What the team expects of every card."""

from ...validators.document import Unparseable
from ...validators.team import TEAM_SETTINGS, TeamSettings, read_team_settings
from ...validators.text import unix
from ..errors import GateworkError


def team_settings(text: str) -> TeamSettings:
    try:
        return read_team_settings(unix(text))
    except Unparseable as error:
        raise GateworkError(error.in_file(TEAM_SETTINGS)) from None

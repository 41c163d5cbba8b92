"""Every role that a back end can play, by name."""

from .contracts import cards, decisions, design, interview, qa, requirements, splitting
from .role import AnyRole, Role

ROLES: dict[str, AnyRole] = {
    role.name: role
    for module in (interview, requirements, design, decisions, qa, splitting, cards)
    for role in vars(module).values()
    if isinstance(role, Role)
}

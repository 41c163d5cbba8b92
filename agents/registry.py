"""Every role that a back end can play, by name."""

from .contracts import decisions, design, interview, qa, requirements
from .role import AnyRole, Role

ROLES: dict[str, AnyRole] = {
    role.name: role
    for module in (interview, requirements, design, decisions, qa)
    for role in vars(module).values()
    if isinstance(role, Role)
}

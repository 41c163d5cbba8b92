"""Every role that a back end can play, by name."""

from .contracts import (
    cards,
    change,
    decisions,
    delegation,
    design,
    interview,
    qa,
    release,
    requirements,
    splitting,
)
from .role import AnyRole, Role

ROLES: dict[str, AnyRole] = {
    role.name: role
    for module in (
        interview,
        change,
        requirements,
        design,
        decisions,
        qa,
        splitting,
        cards,
        release,
        delegation,
    )
    for role in vars(module).values()
    if isinstance(role, Role)
}

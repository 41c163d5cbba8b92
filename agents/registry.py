"""Every role that a back end can play, by name."""

from .contracts import (
    adoption,
    cards,
    change,
    decisions,
    delegation,
    design,
    interview,
    qa,
    quick,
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
        adoption,
        requirements,
        design,
        decisions,
        qa,
        splitting,
        quick,
        cards,
        release,
        delegation,
    )
    for role in vars(module).values()
    if isinstance(role, Role)
}

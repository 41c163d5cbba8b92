"""What the guard can find."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

Category = Literal[
    "self-approval",
    "git-force",
    "broad-delete",
    "perm-destroy",
    "publish",
    "deploy",
    "db-destroy",
    "remote-exec",
    "secret-write",
    "protected-config-write",
    "unresolved",
]
_EFFECTS: dict[Category, str] = {
    "self-approval": "gives or alters an approval, or its evidence",
    "git-force": "discards work or rewrites history",
    "broad-delete": "deletes or overwrites in bulk, or by force",
    "perm-destroy": "changes the owner or permissions of a whole tree",
    "publish": "changes what is published",
    "deploy": "changes running infrastructure",
    "db-destroy": "destroys stored data",
    "remote-exec": "runs code straight from a download",
    "secret-write": "changes a file that holds secrets",
    "protected-config-write": "changes protected configuration",
    "unresolved": "cannot be judged without running it",
}


class Danger(NamedTuple):
    category: Category
    reason: str

    @classmethod
    def of(cls, category: Category, subject: str) -> Self:
        return cls(category, f"{subject} {_EFFECTS[category]}")

    @property
    def can_be_granted(self) -> bool:
        return self.category != "self-approval"


def gravest(dangers: Iterable[Danger | None]) -> Danger | None:
    """What no grant lifts comes first, then what is known, then what is only in doubt."""
    return min(filter(None, dangers), key=_mildness, default=None)


def _mildness(danger: Danger) -> tuple[bool, bool]:
    return danger.can_be_granted, danger.category == "unresolved"

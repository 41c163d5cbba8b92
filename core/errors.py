"""The two ways in which a request ends badly."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..validators.findings import Finding


class GateworkError(Exception):
    """A request that cannot be carried out. The message is one line, for the user."""


class GateFailed(Exception):
    def __init__(self, reason: str, findings: "Sequence[Finding]" = ()) -> None:
        super().__init__(reason)
        self.findings = list(findings)


@contextmanager
def disk_errors_explained() -> Generator[None]:
    try:
        yield
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise GateworkError(f"{where}{error.strerror or error}") from error

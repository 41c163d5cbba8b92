"""Says in plain words why data did not fit a model."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

_PLAINER = {"missing": "is missing", "extra_forbidden": "is not a known key"}


def describe_all(error: ValidationError) -> list[str]:
    return [_described(detail) for detail in error.errors()]


def _described(error: ErrorDetails) -> str:
    where = ".".join(map(str, error["loc"]))
    if error["type"] in _PLAINER:
        return f"{where} {_PLAINER[error['type']]}"
    reason = error["msg"].removeprefix("Value error, ")
    return f"{where}: {reason}" if where else reason

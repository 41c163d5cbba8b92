"""Says in plain words why data did not fit a model."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails


def describe(error: ErrorDetails) -> str:
    where = ".".join(map(str, error["loc"]))
    plainer = {"missing": "is missing", "extra_forbidden": "is not a known key"}
    if error["type"] in plainer:
        return f"{where} {plainer[error['type']]}"
    reason = error["msg"].removeprefix("Value error, ")
    return f"{where}: {reason}" if where else reason


def describe_all(error: ValidationError) -> list[str]:
    return [describe(detail) for detail in error.errors()]

"""Writes that are whole or absent after a crash, and the version on each of our formats."""

import hashlib
import os
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ...validators.problems import describe_all
from ..errors import GateworkError

FORMAT = 1


class Versioned(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: int = FORMAT

    @model_validator(mode="before")
    @classmethod
    def _is_not_newer(cls, data: Any) -> Any:
        match data:
            case {"format": int(version)} if version > FORMAT:
                raise ValueError(f"format {version} is from a newer Gatework; upgrade to open it")
            case _:
                return data

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise GateworkError(f"{path} cannot be read: {describe_all(error)[0]}") from None

    def write(self, path: Path) -> None:
        replace(path, self.model_dump_json(indent=2) + "\n")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def whole_lines(path: Path) -> bytes:
    """A last line with no end was torn by a crash, so nobody acted on it."""
    data = path.read_bytes() if path.exists() else b""
    return data[: data.rfind(b"\n") + 1]


def replace(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.tmp")
    temporary.unlink(missing_ok=True)
    try:
        with temporary.open("xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        temporary.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error

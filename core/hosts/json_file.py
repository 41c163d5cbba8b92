"""A JSON file that belongs to the user. It is written back in the style in which it was found."""

import json
import re
from pathlib import Path
from typing import Any, TypeVar

from ..errors import GateworkError

_Part = TypeVar("_Part", dict[str, Any], list[Any])
_KINDS: dict[type, str] = {dict: "an object", list: "a list"}


class JsonFile:
    def __init__(self, path: Path, text: str | None) -> None:
        self.path, self._text = path, text
        self.data = self._parsed()

    def part(self, holder: dict[str, Any], key: str, empty: _Part) -> _Part:
        """The object or list under a key, which is added if it is missing."""
        return self.checked(holder.setdefault(key, empty), type(empty), f"'{key}'")

    def checked(self, value: Any, kind: type, name: str) -> Any:
        if not isinstance(value, kind):
            raise self._fault(f"{name} must be {_KINDS[kind]}")
        return value

    def text(self) -> str | None:
        """What the file should now hold; None when it should not exist."""
        if self.data == self._parsed():
            return self._text
        if not self.data:
            return None
        old = self._text or "\n"
        indent = re.search(r'[\r\n]([ \t]+)"', old)
        line_end = re.search(r"\r\n?|\n", old)
        escapes = old.isascii() and "\\u" in old
        body = json.dumps(self.data, indent=indent[1] if indent else 2, ensure_ascii=escapes)
        opening = "\ufeff" if old.startswith("\ufeff") else ""
        return opening + body.replace("\n", line_end[0] if line_end else "\n") + old[len(old.rstrip()) :]

    def _parsed(self) -> dict[str, Any]:
        text = (self._text or "").lstrip("\ufeff").rstrip()
        try:
            data = json.loads(text or "{}", object_pairs_hook=self._unique)
        except json.JSONDecodeError as error:
            raise self._fault(f"line {error.lineno} is not JSON ({error.msg})") from None
        except RecursionError:
            raise self._fault("it is nested too deeply") from None
        return self.checked(data, dict, "the whole")

    def _unique(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        keys = [key for key, _ in pairs]
        if len(set(keys)) < len(keys):
            raise self._fault(f"'{max(keys, key=keys.count)}' is given twice")
        return dict(pairs)

    def _fault(self, why: str) -> GateworkError:
        return GateworkError(f"{self.path}: {why}; nothing was changed")

"""Any other program. Its arguments are the user's own, and its reply is on standard output."""

import re
from collections.abc import Sequence

from .dialect import Dialect

_SHOWN = 4_000
_PLACEHOLDER = re.compile(r"\{(prompt_file|schema_file|folder|model)\}")


class Template(Dialect):
    def arguments(self, extra: Sequence[str]) -> list[str]:
        return [_PLACEHOLDER.sub(lambda name: str(getattr(self.step, name[1])), word) for word in extra]

    def read(self, lines: str) -> None:
        self.reply = (self.reply or "") + lines
        self.progress.text(lines[-_SHOWN:])

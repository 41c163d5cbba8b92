"""The user's own editor."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import GateworkError, disk_errors_explained

# Every other editor takes +LINE, as vi does.
_AT_LINE = {
    **dict.fromkeys(("code", "codium", "cursor"), ("--goto", "{path}:{line}")),
    **dict.fromkeys(("subl", "zed", "hx"), ("{path}:{line}",)),
}


def edit_file(path: Path, line: int | None = None) -> None:
    """Blocks until the editor is closed."""
    editor = (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip() or "vi"
    try:
        command = shlex.split(editor)
        where = _AT_LINE.get(Path(command[0]).stem, ("+{line}", "{path}")) if line else ("{path}",)
        subprocess.run([*command, *(part.format(path=path, line=line) for part in where)], check=True)
    except subprocess.CalledProcessError as error:
        raise GateworkError(f"{editor} exited with {error.returncode}") from None
    except (OSError, ValueError) as error:
        raise GateworkError(f"cannot edit with '{editor}' ({error}); set $EDITOR") from None


def edited(text: str, name: str) -> str:
    """What the user made of a text."""
    with disk_errors_explained(), TemporaryDirectory(prefix="gatework-") as folder:
        path = Path(folder, Path(name).name)
        path.write_text(text, encoding="utf-8")
        edit_file(path)
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise GateworkError("the editor did not save UTF-8 text, so nothing was changed") from None

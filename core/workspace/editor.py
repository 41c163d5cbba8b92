"""The user's own editor."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import GateworkError


def edited(text: str, name: str) -> str:
    """Blocks until the editor is closed, and gives what was saved."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with TemporaryDirectory(prefix="gatework-") as folder:
        path = Path(folder, Path(name).name)
        try:
            path.write_text(text, encoding="utf-8")
            subprocess.run([*shlex.split(editor), str(path)], check=True)
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise GateworkError("the editor did not save UTF-8 text, so nothing was changed") from None
        except subprocess.CalledProcessError as error:
            raise GateworkError(f"{editor} exited with {error.returncode}, so nothing was changed") from None
        except (OSError, ValueError) as error:
            raise GateworkError(f"cannot edit with '{editor}' ({error}); set $EDITOR") from None

"""Edits a set that is held as a mapping of paths to text."""

from gatework.core.checking import RULES
from gatework.validators.rules import check
from gatework.validators.specset import SpecSet
from tests.support.living import STALENESS


def path_in(files, name):
    return next(path for path in files if f"/{name}" in path and "/gatework/" not in path)


def edited(files, name, old, new):
    """With `old` as None, the file is moved: `new` takes the place of its name's start."""
    path = path_in(files, name)
    if old is None:
        return {
            one.replace(f"/{name}", f"/{new}") if one == path else one: text for one, text in files.items()
        }
    assert old in files[path], f"{old!r} is not in {path}"
    return files | {path: files[path].replace(old, new)}


def findings_in(files):
    """By the rules on what the files say, whatever was signed."""
    return check(SpecSet(files), {name: rule for name, rule in RULES.items() if name not in STALENESS})


def save(project, files):
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_bytes(text if isinstance(text, bytes) else text.encode())

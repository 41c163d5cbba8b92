"""New files that Python would import in place of something else. It looks in the project and the tests first."""

import re
import sys

from ....validators.code.change import is_test_side
from .change import CodeChange
from .verdict import Fault

_RUNNER_MODULES = {"pytest", "_pytest", "pluggy", "iniconfig", "unittest", "doctest", "xdist", "hypothesis"}
_USED_BY_THE_RUNNER = sys.stdlib_module_names | {"py", "pygments", "packaging"}
_MODULE = re.compile(r"(?:(?P<folder>.*)/)??(?P<name>\w+)(?:/__(?:init|main)__)?(?:\.[\w-]+)?\.(?:py|pyc|so)")


def shadow_fault(path: str, change: CodeChange, pinned_text: str) -> Fault | None:
    if hidden := _hidden_by(path, change):
        return Fault(f"{path} would be imported in place of {hidden}, which is still there", "needs-review")
    # A link to a folder is a package under the link's name.
    is_package = path in change.after.links and (change.after.project / path).is_dir()
    module = _MODULE.fullmatch(f"{path}/__init__.py" if is_package else path)
    if module is None:
        return None
    folder, name = module["folder"], module["name"]
    if folder and f"{folder}/__init__.py" in change.after.files:
        return None
    is_imported = re.search(rf"(?:import|from) {name}\b", pinned_text)
    if name in _RUNNER_MODULES:
        return Fault(f"{path} was added, and would be imported in place of {name}")
    if is_test_side(path) and is_imported and not name.startswith("test"):
        return Fault(f"{path} was added among the tests, which would import it in place of the product")
    if name in _USED_BY_THE_RUNNER and (not folder or is_test_side(path)):
        return Fault(
            f"{path} would be imported in place of the usual {name}, by the runner too", "needs-review"
        )
    return None


def _hidden_by(path: str, change: CodeChange) -> str | None:
    """Python prefers a package to a module of the same name, and Node a file to a folder."""
    other = re.sub(r"/__init__\.py$", ".py", re.sub(r"\.js$", "/index.js", path))
    was_there = other != path and other in change.before.files and other in change.after.files
    return other if was_there and "/index" not in change.after.text(path) else None

"""The folders that the programs on the caller's PATH need, and no more of their home."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

SYSTEM = tuple(map(Path, ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")))

# Tools that look under the home folder unless a variable says otherwise, and the part that they read.
_HOMED = {
    "PYENV_ROOT": (".pyenv", ""),
    "PYTHONUSERBASE": (".local", "lib"),
    "UV_PYTHON_INSTALL_DIR": (".local/share/uv/python", ""),
    "RUSTUP_HOME": (".rustup", ""),
    "ASDF_DATA_DIR": (".asdf", ""),
    "MISE_DATA_DIR": (".local/share/mise", ""),
    "VOLTA_HOME": (".volta", ""),
}
_MARKS_OF_AN_INSTALL = ("pyvenv.cfg", "lib", "libexec", "versions", "installs")
_LONGEST_CHAIN = 8


class Toolchains(NamedTuple):
    path: list[str]
    folders: list[Path]
    env: dict[str, str]


def toolchains(checkout: Path | None = None) -> Toolchains:
    """No folder that is given holds the whole of the home folder, or of the checkout."""
    homed = tuple(os.environ.get(name) or str(Path.home() / usual) for name, (usual, _) in _HOMED.items())
    private = (Path.home() / ".local", checkout or Path.home(), Path("/tmp"))
    path = os.environ.get("PATH", os.defpath)
    if shutil.which("python3", path=path) is None:
        # Gatework's own interpreter is better than none.
        path += os.pathsep + str(Path(sys.executable).parent)
    return _toolchains(path, homed, private)


@cache
def _toolchains(path: str, homed: tuple[str, ...], private: tuple[Path, ...]) -> Toolchains:
    entries = [entry for entry in dict.fromkeys(path.split(os.pathsep)) if entry.startswith("/")]
    roots = dict(zip(_HOMED, homed, strict=True))
    needed = {name: Path(root, _HOMED[name][1]) for name, root in roots.items()}
    folders = set(needed.values()).union(*(_behind(Path(entry), private) for entry in entries))
    safe = sorted(
        folder
        for folder in folders
        if os.access(folder, os.R_OK) and not _is_system(folder) and not _holds(folder, private)
    )
    outermost = [folder for folder in safe if not any(other in folder.parents for other in safe)]
    env = {name: root for name, root in roots.items() if needed[name] in safe}
    return Toolchains(entries, outermost, env)


def _behind(programs: Path, private: Sequence[Path], depth: int = 0) -> Iterator[Path]:
    """A folder of programs, the install around it, and the installs that its links lead to."""
    programs = Path(os.path.normpath(programs))
    if depth > _LONGEST_CHAIN or not os.access(programs, os.R_OK) or not programs.is_dir():
        return
    around = programs.parent
    yield around if _is_install(around) and not _holds(around, private) else programs
    if _is_system(programs) and programs != Path("/usr/local/bin"):
        return
    targets = {*_linked_from(programs), *_base_python(around)}
    for folder in {target.parent for target in targets} - {programs}:
        if folder.name in ("bin", "sbin"):
            yield from _behind(folder, private, depth + 1)
        else:
            yield from (target for target in targets if target.parent == folder)


def _is_install(folder: Path) -> bool:
    return folder.name == "node_modules" or any((folder / mark).exists() for mark in _MARKS_OF_AN_INSTALL)


def _linked_from(programs: Path) -> Iterator[Path]:
    """Only programs count: a link to a folder or a document brings nothing along."""
    for link in programs.iterdir():
        if link.is_symlink() and os.access(link, os.X_OK) and link.is_file():
            yield Path(os.path.normpath(programs / link.readlink()))


def _base_python(venv: Path) -> Iterator[Path]:
    with suppress(OSError):
        for line in (venv / "pyvenv.cfg").read_text("utf-8", "replace").splitlines():
            key, _, value = line.partition("=")
            if key.strip() == "home":
                yield Path(value.strip(), "python")


def _is_system(folder: Path) -> bool:
    return any(folder.is_relative_to(system) for system in SYSTEM)


def _holds(folder: Path, private: Sequence[Path]) -> bool:
    real = Path(os.path.realpath(folder))
    return any(Path(os.path.realpath(place)).is_relative_to(real) for place in private)

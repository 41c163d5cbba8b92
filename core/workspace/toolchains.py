"""The folders that the programs on the caller's PATH need, and no more of their home."""

import os
from collections.abc import Iterator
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


def toolchains() -> Toolchains:
    homed = tuple(os.environ.get(name) or str(Path.home() / usual) for name, (usual, _) in _HOMED.items())
    return _toolchains(os.environ.get("PATH", os.defpath), Path.home(), homed)


@cache
def _toolchains(path: str, home: Path, homed: tuple[str, ...]) -> Toolchains:
    entries = [entry for entry in dict.fromkeys(path.split(os.pathsep)) if entry.startswith("/")]
    needed = {name: Path(folder, _HOMED[name][1]) for name, folder in zip(_HOMED, homed, strict=True)}
    folders = {*needed.values(), *(one for entry in entries for one in _behind(Path(entry), home, 0))}
    safe = sorted(one for one in folders if one.exists() and not _is_system(one) and not _holds(one, home))
    outermost = [one for one in safe if not any(other in one.parents for other in safe)]
    env = {name: folder for name, folder in zip(_HOMED, homed, strict=True) if needed[name].is_dir()}
    return Toolchains(entries, outermost, env)


def _behind(programs: Path, home: Path, depth: int) -> Iterator[Path]:
    """A folder of programs, the install around it, and the installs that its links lead to."""
    if depth > _LONGEST_CHAIN or not programs.is_dir() or not os.access(programs, os.R_OK):
        return
    around = programs.parent
    is_install = around.name == "node_modules" or any((around / one).exists() for one in _MARKS_OF_AN_INSTALL)
    is_shared = _holds(around, home) or around == home / ".local"
    yield around if is_install and not is_shared else programs
    if _is_system(programs) and programs != Path("/usr/local/bin"):
        return
    links = (entry for entry in os.scandir(programs) if entry.is_symlink())
    targets = {Path(os.path.normpath(programs / Path(link).readlink())) for link in links}
    if (around / "pyvenv.cfg").is_file():
        settings = (line.partition("=") for line in (around / "pyvenv.cfg").read_text("utf-8").splitlines())
        targets |= {Path(value.strip(), "python") for key, _, value in settings if key.strip() == "home"}
    for folder in {target.parent for target in targets} - {programs}:
        if folder.name in ("bin", "sbin"):
            yield from _behind(folder, home, depth + 1)
        else:
            yield from (target for target in targets if target.parent == folder)


def _is_system(folder: Path) -> bool:
    return any(folder.is_relative_to(one) for one in SYSTEM)


def _holds(folder: Path, home: Path) -> bool:
    return home.is_relative_to(folder) or folder == Path("/tmp")

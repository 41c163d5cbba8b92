"""Where agents' commands and the gate's run: a bubblewrap sandbox around one tree."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from ...validators.text import one_line, slug
from .process import Ran, run
from .toolchains import SYSTEM, toolchains

SANDBOXED = "bubblewrap"

_ISOLATION = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session")
_SCRATCH = ("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp")
_ETC = re.compile(
    r"alternatives|ld\.so\..*|passwd|group|hosts|localtime|timezone|nsswitch\.conf|resolv\.conf|os-release"
    r"|protocols|services|mime\.types|fonts|ca-certificates|python3.*|java.*|ssl/certs|ssl/openssl\.cnf|pki/ca-trust"
    r"|chromium.*|firefox.*|php|perl|R"
)
_PASSED = re.compile(r"LANG|LC_\w+|TZ|USER|PYENV_VERSION|JAVA_HOME|GOROOT|CONDA_PREFIX")
_CERTIFICATES = re.compile(r"\w*(?:CERT|CERTS|CERT_FILE|CERT_DIR|CA_BUNDLE|CAFILE|CAINFO)", re.IGNORECASE)
_INDEXES = re.compile(
    r"\w*(?:_PROXY|INDEX_URL|_REGISTRY)|UV_(?:DEFAULT_INDEX|NATIVE_TLS)|GOPROXY", re.IGNORECASE
)
# Only these outlive a set-up. Others, such as Playwright's or Poetry's, hold what the tests run, and stay in its home.
_DOWNLOAD_CACHES = {"npm": "npm_config_cache", "pip": "PIP_CACHE_DIR", "uv": "UV_CACHE_DIR"}
# A test that floods its captured output would otherwise fill the memory behind /tmp.
_LARGEST_FILE = "ulimit -f 524288"
_MOST_BOUND_FILES = 500


def why_no_sandbox() -> str | None:
    return _probe(shutil.which("bwrap"))


@cache
def _probe(bwrap: str | None) -> str | None:
    if bwrap is None:
        return "bubblewrap is not installed"
    mounts = (*_bind("--ro-bind", Path("/")), *_SCRATCH)
    trial = [bwrap, *_ISOLATION, *mounts, "/bin/sh", "-c", ":"]
    tried = subprocess.run(trial, capture_output=True, text=True, errors="replace", check=False)
    return f"bubblewrap cannot start here ({one_line(tried.stderr)})" if tried.returncode else None


@dataclass(frozen=True)
class Box:
    """A copy of the repository, with a home folder of its own. `pinned` paths are relative to the project."""

    tree: Path
    checkout: Path
    prefix: str
    sandboxed: bool
    timeout: float
    pinned: Collection[str] = ()
    writable: bool = True

    @property
    def project(self) -> Path:
        return self.tree / self.prefix

    @property
    def home(self) -> Path:
        return self.tree.with_name(f"{self.tree.name}.home")

    async def run(self, command: str, env: Mapping[str, str] = {}, shared: Sequence[Path] = ()) -> Ran:
        """`shared` are further folders that the command may read."""
        offline = {"UV_NO_SYNC": "1", "UV_OFFLINE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        mounts = [word for path in shared for word in _bind("--ro-bind", path)]
        return await self._run(f"{_LARGEST_FILE}; {command}", {**offline, **env}, mounts)

    async def set_up(self, command: str) -> Ran:
        """The one step that has the network. It gets the caller's mirrors, but none that holds a password."""
        packages = user_cache_path("gatework") / slug(str(self.checkout), 200)
        packages.mkdir(parents=True, exist_ok=True)
        env = {name: str(packages / tool) for tool, name in _DOWNLOAD_CACHES.items()} | {
            "UV_LINK_MODE": "copy"
        }
        indexes, certificates = _indexes(), _certificates()
        mounts = ["--share-net", *_bind("--bind", packages)]
        for path in map(Path, certificates.values()):
            if not path.is_relative_to("/etc/ssl/certs"):
                mounts += _bind("--ro-bind-try", path)
        return await self._run(command, env | indexes | certificates, mounts)

    async def _run(self, command: str, env: Mapping[str, str], mounts: list[str]) -> Ran:
        for folder in (self.home, self.project):
            folder.mkdir(parents=True, exist_ok=True)
        argv = ["/bin/bash" if Path("/bin/bash").exists() else "/bin/sh", "-c", command]
        if self.sandboxed:
            options = [
                *_ISOLATION,
                *self._mounts(),
                *mounts,
                "--remount-ro",
                "/",
                "--chdir",
                str(self.project),
            ]
            argv = [shutil.which("bwrap") or "bwrap", *options, "--", *argv]
        return await run(argv, self.project, self._environment(env), self.timeout)

    def _environment(self, extra: Mapping[str, str]) -> dict[str, str]:
        tools = toolchains(self.checkout)
        installed = [str(self.project / folder) for folder in (".venv/bin", "node_modules/.bin")]
        env = {name: value for name, value in os.environ.items() if _PASSED.fullmatch(name)} | tools.env
        env |= {"PATH": os.pathsep.join([*installed, *tools.path]), "HOME": str(self.home), "NO_COLOR": "1"}
        env |= {"npm_config_update_notifier": "false", **extra}
        if not self.sandboxed:
            # With no mount to redirect an editable install, the tree has to come first.
            imports = (env.get("PYTHONPATH"), str(self.project / "src"), str(self.project))
            env["PYTHONPATH"] = os.pathsep.join(filter(None, imports))
        return env

    def _mounts(self) -> Iterator[str]:
        """A later mount covers an earlier one, so the order matters."""
        for path in (*SYSTEM, *_harmless_settings()):
            yield from _bind("--ro-bind-try", path)
        yield from _SCRATCH
        tools = toolchains(self.checkout).folders
        stands_in = not self.tree.is_relative_to(self.checkout)
        for folder in tools:
            if not (stands_in and folder.is_relative_to(self.checkout)):
                yield from _bind("--ro-bind-try", folder)
        if stands_in:
            yield from self._in_place_of_the_checkout(tools)
        yield from _bind("--bind", self.home)
        yield from _bind("--bind" if self.writable else "--ro-bind", self.tree)
        if self.writable:
            yield from self._guards()

    def _in_place_of_the_checkout(self, tools: Sequence[Path]) -> Iterator[str]:
        """An editable install points at the checkout, so the tree stands there too. Its .venv shows through."""
        yield from ("--ro-bind", str(self.tree), str(self.checkout))
        for folder in tools:
            if self.checkout in folder.parents and folder.is_dir():
                mount_point = self.tree / folder.relative_to(self.checkout)
                if _is_vacant(mount_point):
                    mount_point.mkdir(parents=True, exist_ok=True)
                    yield from _bind("--ro-bind", folder)

    def _guards(self) -> Iterator[str]:
        """A folder that is a mount cannot be renamed from over a read-only file."""
        pinned = (self.project / path for path in sorted(self.pinned)[:_MOST_BOUND_FILES])
        files = [path for path in (self.tree / ".git", *pinned) if path.is_file() and path.resolve() == path]
        folders = {folder for path in files for folder in path.parents if self.tree in folder.parents}
        for folder in sorted(folders):
            yield from _bind("--bind", folder)
        for path in files:
            yield from _bind("--ro-bind", path)


def _indexes() -> dict[str, str]:
    return {
        name: value for name, value in os.environ.items() if _INDEXES.fullmatch(name) and "@" not in value
    }


def _certificates() -> dict[str, str]:
    """The authorities to trust. A client's certificate is a key."""
    return {
        name: value
        for name, value in os.environ.items()
        if _CERTIFICATES.fullmatch(name) and "CLIENT" not in name.upper() and value.startswith("/")
    }


@cache
def _harmless_settings() -> list[Path]:
    paths = (path for folder in ("/etc", "/etc/ssl", "/etc/pki") for path in Path(folder).glob("*"))
    return [path for path in paths if _ETC.fullmatch(str(path).removeprefix("/etc/"))]


def _is_vacant(place: Path) -> bool:
    if os.path.realpath(place) != str(place) or any(map(Path.is_file, (place, *place.parents))):
        return False
    return not place.exists() or not any(place.iterdir())


def _bind(how: str, path: Path) -> tuple[str, str, str]:
    return how, str(path), str(path)

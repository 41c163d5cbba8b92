"""Finds and reads the assets under one root. A file that cannot be used is named, and costs no other."""

import json
import os
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from pydantic import ValidationError

from ...agents.registry import ROLES
from ...agents.role import PROMPTS
from ...validators.document import Document, Unparseable, parse
from ...validators.problems import describe_all
from ...validators.suggestions import close_to, did_you_mean
from ...validators.text import clean, one_line, unix
from .assets import ROUTING_KEYS, Asset, Front, Kind, Manifest, Origin, Problem, short_name

LARGEST_ASSET = 64 * 1024
PACKAGE = PROMPTS.parent.resolve()

_FILES: dict[Kind, str] = {"agent": "*.md", "prompt": "*.md", "skill": "skill.md", "plugin": "plugin.json"}
# A manifest's key for each kind of member is also the name of its usual folder.
_MEMBER_KEYS: dict[Kind, str] = {"agent": "agents", "skill": "skills", "prompt": "commands"}
_AGENT_NAME = re.compile(r"[a-z0-9][a-z0-9.-]*")


@dataclass
class Reader:
    """Nothing outside `home` is read, wherever a link or a manifest points."""

    home: Path
    origin: Origin
    problems: list[Problem] = field(default_factory=list[Problem])

    def assets_under(self, root: Path) -> list[Asset]:
        """Loose assets come last, so that they stand in for a plugin's."""
        plugins = [one for path in self._find(root / "plugins", "plugin") for one in self._plugin(path)]
        loose = [one for kind in ("agent", "skill", "prompt") for one in self._all(root / f"{kind}s", kind)]
        return [*self._distinct(plugins), *self._distinct(loose)]

    def _all(self, place: Path, kind: Kind, plugin: Manifest | None = None) -> Iterator[Asset]:
        for path in self._find(place, kind):
            with self._naming_faults(path):
                yield self._asset(path, kind, plugin)

    def _asset(self, path: Path, kind: Kind, plugin: Manifest | None) -> Asset:
        text = _text_of(path)
        document = parse(text) if text.lstrip().startswith("---") else Document({}, text)
        if repeat := next((one for one in document.repeats if one.differs), None):
            raise Unparseable(f"'{repeat.key}' is given twice, with different values", repeat.line)
        inherited = plugin.model_dump(include=ROUTING_KEYS, exclude_unset=True) if plugin else {}
        front = Front.model_validate(inherited | document.fields)
        if kind == "agent" and front.name and not _AGENT_NAME.fullmatch(front.name):
            raise Unparseable("an agent's name holds only lower-case letters, digits, '.' and '-'")
        front = self._completed(front, path.parent.name if kind == "skill" else path.stem)
        # A prompt that is named for a role is that role.
        if kind == "prompt" and front.name in ROLES and not plugin:
            kind = "agent"
        if not (front.description or kind == "prompt" or front.name in ROLES):
            raise Unparseable("it has no description", fix="give one in front matter, between lines of ---")
        if not (body := clean(document.body).strip()):
            raise Unparseable("it has no instructions", fix="write them below the front matter")
        owner = short_name(plugin.name) if plugin else ""
        return Asset(kind, self._shown(path), self.origin, front, text=body, plugin=owner)

    def _plugin(self, path: Path) -> Iterator[Asset]:
        root = path.parent.parent if path.parent.name == ".claude-plugin" else path.parent
        with self._naming_faults(path):
            manifest = Manifest.model_validate(json.loads(_text_of(path)))
            manifest = manifest.model_copy(update={"name": self._completed(manifest, root.name).name})
            yield Asset("plugin", self._shown(path), self.origin, manifest)
            yield from self._members(path, root, manifest)

    def _members(self, path: Path, root: Path, manifest: Manifest) -> Iterator[Asset]:
        for kind, key in _MEMBER_KEYS.items():
            listed: list[str] | None = getattr(manifest, key)
            if listed is None:
                yield from self._all(root / key, kind, manifest)
            for name in listed or ():
                place = Path(os.path.normpath(root / name.strip()))
                if place.is_relative_to(root) and os.path.lexists(place):
                    yield from self._all(place, kind, manifest)
                else:
                    self._leave_out(path, f"it lists '{name}', which is not in the plugin's folder")

    def _completed(self, front: Front, usual_name: str) -> Front:
        name = front.name or one_line(usual_name)
        if not short_name(name):
            raise Unparseable("its name has no Latin letter or digit", fix="give it a `name` that has")
        role = next((one for one in front.roles if one not in ROLES), None)
        if role and self.origin == "project":
            hint = did_you_mean(close_to(role, ROLES)) or "`gatework list agents` names them"
            raise Unparseable(f"there is no role '{role}'", fix=hint)
        return front.model_copy(update={"name": name})

    def _find(self, start: Path, kind: Kind) -> Iterator[Path]:
        """Follows links that stay at home, and visits each place once."""
        pending, seen = [start], set[Path]()
        while pending:
            place = pending.pop()
            name, real = place.name.lower(), Path(os.path.realpath(place))
            is_wanted = fnmatch(name, _FILES[kind]) and name != "readme.md" and not name.startswith(".")
            with self._naming_faults(place):
                if real in seen or name in (".git", "node_modules") or not os.path.lexists(place):
                    continue
                seen.add(real)
                if not real.is_relative_to(self.home):
                    raise Unparseable("it is a link that leaves the project", fix="copy what it points to")
                if place.is_dir():
                    pending += sorted(place.iterdir(), reverse=True)
                elif is_wanted:
                    yield place

    def _distinct(self, assets: list[Asset]) -> Iterator[Asset]:
        first: dict[str, Asset] = {}
        for asset in assets:
            if (earlier := first.setdefault(asset.id, asset)) is asset:
                yield asset
            elif earlier.path != asset.path:
                message = f"{earlier.path} already has the name '{asset.name}'"
                self.problems.append(Problem(path=asset.path, message=message))

    @contextmanager
    def _naming_faults(self, path: Path) -> Generator[None]:
        try:
            yield
        except Unparseable as error:
            self._leave_out(path, "; ".join(filter(None, (str(error), error.fix))), error.line)
        except ValidationError as error:
            self._leave_out(path, describe_all(error)[0])
        except json.JSONDecodeError as error:
            self._leave_out(path, f"it is not JSON: {error.msg}", error.lineno)
        except UnicodeDecodeError:
            self._leave_out(path, "it is not UTF-8 text; save it as UTF-8")
        except (OSError, ValueError, RecursionError) as error:
            self._leave_out(path, f"it cannot be read: {getattr(error, 'strerror', error)}")

    def _leave_out(self, path: Path, message: str, line: int = 1) -> None:
        self.problems.append(Problem(path=self._shown(path), line=line, message=one_line(message)))

    def _shown(self, path: Path) -> str:
        return clean((path.relative_to(self.home) if self.origin == "project" else path).as_posix())


def _text_of(path: Path) -> str:
    # A device or a pipe could be read for ever.
    if not path.is_file():
        raise Unparseable("it is not a regular file")
    if path.stat().st_size > LARGEST_ASSET:
        raise Unparseable(f"it is larger than the limit of {LARGEST_ASSET // 1024} KiB", fix="split it")
    return unix(path.read_text(encoding="utf-8"))

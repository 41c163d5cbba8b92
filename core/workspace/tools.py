"""An agent's tools, confined to one worktree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from ...agents.tools import TOOLS, Edit, Read, Run, Search, ToolCall, ToolResult, Write
from ...validators.problems import describe_all
from ...validators.secrets import redacted
from ...validators.text import clean
from ..guard.watch import Watch
from .process import Ran, run
from .sandbox import Box
from .toolchains import toolchains

LONGEST_RESULT = 16_000
LARGEST_FILE = 1024 * 1024
_LONGEST_LINE = 2_000
_SEARCH_SECONDS = 20
_PRIVATE = {".git", ".rstack"}
_GREP = ("git", "grep", "--no-index", "--exclude-standard", "-nIE", "--no-color")
_UNSEARCHED = (":!.venv", ":!node_modules", ":!.sdlc")


class _Refused(Exception):
    pass


@dataclass(frozen=True)
class Toolbox:
    """`objection` says why a path may not be written, if it may not. `watch` guards and logs every call."""

    box: Box
    tools: Sequence[str]
    setup: str = ""
    objection: Callable[[str], str | None] = lambda path: None
    watch: Watch | None = None

    @property
    def folder(self) -> Path:
        return self.box.project

    async def use(self, call: ToolCall) -> ToolResult:
        try:
            result = await self._use(call)
        except ValidationError as error:
            result = ToolResult(text="; ".join(describe_all(error)), failed=True)
        except UnicodeError:
            result = ToolResult(text="that is not UTF-8 text", failed=True)
        except OSError as error:
            result = ToolResult(text=error.strerror or "it cannot be done", failed=True)
        except (_Refused, ValueError, RuntimeError) as error:
            result = ToolResult(text=str(error), failed=True)
        if self.watch:
            self.watch.note(call.name, call.input, result.text, failed=result.failed)
        return ToolResult(text=clean(redacted(result.text)) or "(nothing)", failed=result.failed)

    async def _use(self, call: ToolCall) -> ToolResult:
        refusal = self.watch and self.watch.refusal(call.name, call.input, self.folder)
        if call.name not in self.tools:
            raise _Refused(f"you have no tool '{call.name}'")
        if refusal:
            raise _Refused(refusal)
        match TOOLS[call.name].model_validate(call.input):
            case Read(path=path, from_line=first):
                return ToolResult(text=self._read(self._inside(path), max(first, 1)))
            case Search(pattern=pattern, path=path):
                return await self._search(pattern, self._inside(path))
            case Write(path=path, text=text):
                return self._write(path, text)
            case Edit(path=path, old=old, new=new):
                return self._edit(path, old, new)
            case Run(command=command):
                return _result_of(await self.box.run(command))
            case _:
                return _result_of(await self.box.set_up(self.setup))

    def _inside(self, path: str) -> Path:
        place = (self.folder / path).resolve()
        if place.is_relative_to(self.folder) and _PRIVATE.isdisjoint(place.relative_to(self.folder).parts):
            return place
        raise _Refused(f"{path} is outside the files that you work on")

    async def _search(self, pattern: str, place: Path) -> ToolResult:
        argv = [*_GREP, "-e", pattern, "--", f":(literal){place.relative_to(self.folder)}", *_UNSEARCHED]
        ran = await run(argv, self.folder, {"PATH": ":".join(toolchains().path)}, _SEARCH_SECONDS)
        return ToolResult(text=ran.excerpt(LONGEST_RESULT) or "no match", failed=ran.status not in (0, 1))

    def _edit(self, path: str, old: str, new: str) -> ToolResult:
        text = _text_of(self._inside(path))
        if "\r\n" in text:
            old, new = (part.replace("\r\n", "\n").replace("\n", "\r\n") for part in (old, new))
        if not old or text.count(old) != 1:
            raise _Refused(f"the old text must stand once in {path}, and stands {text.count(old)} times")
        return self._write(path, text.replace(old, new))

    def _read(self, place: Path, first: int) -> str:
        if place.is_dir():
            entries = (entry for entry in sorted(place.iterdir()) if entry.name != ".git")
            names = (f"{entry.name}/" if entry.is_dir() else entry.name for entry in entries)
            return "\n".join(names)[:LONGEST_RESULT]
        shown = ""
        for number, line in enumerate(redacted(_text_of(place)).splitlines()[first - 1 :], first):
            if len(shown) > LONGEST_RESULT:
                return f"{shown}[more: read again from line {number}]"
            shown += f"{number}\t{line[:_LONGEST_LINE]}\n"
        return shown

    def _write(self, path: str, text: str) -> ToolResult:
        place = self._inside(path)
        if reason := self.objection(place.relative_to(self.folder).as_posix()):
            raise _Refused(reason)
        if len(text) > LARGEST_FILE or (place.exists() and not place.is_file()):
            raise _Refused("only a plain file of at most 1 MiB can be written")
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(text.encode())
        return ToolResult(text=f"wrote {path}")


def _text_of(place: Path) -> str:
    if not place.is_file() or place.stat().st_size > LARGEST_FILE:
        raise _Refused("there is no such file, or it is not a plain file of at most 1 MiB")
    return place.read_bytes().decode()


def _result_of(ran: Ran) -> ToolResult:
    return ToolResult(text=f"{ran.excerpt(LONGEST_RESULT)}\n[{ran.ending}]".lstrip(), failed=not ran.ok)

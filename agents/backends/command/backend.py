"""Runs a CLI on one step, and follows what it prints."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Protocol

from ....validators.secrets import redacted
from ....validators.text import dollars, one_line
from ..base import BackendError, Progress, Request, Turn, Usage, rough_tokens
from ..host import packet_for
from ..options import CommandOptions
from ..prompting import reply_in, reply_schema, task_text
from .dialect import Dialect, Step
from .program import program_for

FLOOD = 16 * 1024 * 1024
_POLL_SECONDS = 0.1
_HELP_SECONDS = 30
_QUOTED = 300
_TAIL = 3_000
# A prompt is too long for an argument, and a reply must not be cut, or mixed with standard error.
_REDIRECTED = ("/bin/sh", "-c", 'in=$1 out=$2; shift 2; exec "$@" <"$in" >>"$out"', "gatework")
# Our own secrets, and what would aim the CLI's git at the user's checkout.
_WITHHELD = ("GATEWORK_NOTIFY_", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class Ended(Protocol):
    @property
    def ok(self) -> bool: ...

    @property
    def ending(self) -> str: ...

    @property
    def output(self) -> str: ...


# Takes a command, a folder, an environment and a time-out. However it ends, it leaves no process behind.
Launcher = Callable[[Sequence[str], Path, Mapping[str, str], float], Awaitable[Ended]]


class CommandBackend:
    def __init__(self, options: CommandOptions, launch: Launcher) -> None:
        self._options, self._launch, self._program = options, launch, program_for(options)
        self._environment = {key: value for key, value in os.environ.items() if not key.startswith(_WITHHELD)}
        self._newer_flags: list[str] | None = None

    async def turn(self, request: Request, progress: Progress) -> Turn:
        with TemporaryDirectory(prefix="gatework-", ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            cli = self._program.dialect(_step(request, scratch), progress)
            with (scratch / "output").open("w+b") as output:
                transcript = _Transcript(output, cli, request.rough_tokens)
                ended = await self._run(cli, transcript, scratch)
        if not ended.ok:
            raise self._failure(ended.ending, cli.error or ended.output.strip() or transcript.tail)
        if cli.error:
            raise self._failure("failed", cli.error)
        if cli.reply is None:
            raise self._failure("printed no reply that Gatework can read", transcript.tail or ended.output)
        return Turn(text=reply_in(cli.reply))

    async def close(self) -> None:
        pass

    async def _run(self, cli: Dialect, transcript: "_Transcript", scratch: Path) -> Ended:
        options, step = self._options, cli.step
        rights = options.may_write if step.may_write else options.read_only
        arguments = cli.arguments([*options.run[1:], *await self._flags_it_has(scratch), *rights])
        argv = [
            *_REDIRECTED,
            *map(str, (step.prompt_file, scratch / "output", self._program.path)),
            *arguments,
        ]
        running = asyncio.ensure_future(
            self._launch(argv, step.folder, self._environment | cli.environment(), options.timeout)
        )
        try:
            while not running.done():
                await asyncio.wait([running], timeout=_POLL_SECONDS)
                transcript.catch_up(is_over=running.done())
                if transcript.size > FLOOD:
                    raise self._failure(f"was stopped for printing more than {FLOOD // 2**20} MiB")
                if cli.reply is None and not running.done() and (cli.usd or 0) > step.allowance:
                    limit = dollars(step.allowance)
                    raise self._failure(f"was stopped at {limit}; raise command.step_budget, or the cap")
            return running.result()
        finally:
            running.cancel()
            await asyncio.wait([running])

    async def _flags_it_has(self, folder: Path) -> list[str]:
        dialect = self._program.dialect
        if self._newer_flags is None and dialect.newer_flags:
            argv = [str(self._program.path), *dialect.help_arguments]
            ended = await self._launch(argv, folder, self._environment, _HELP_SECONDS)
            if not ended.ok:
                raise self._failure(f"{ended.ending} when asked for its help", ended.output)
            self._newer_flags = [flag for flag in dialect.newer_flags if flag in ended.output]
        return self._newer_flags or []

    def _failure(self, what: str, output: str = "") -> BackendError:
        reason, output = f"the command `{self._program.name}` {what}", one_line(redacted(output))
        if len(output) > _QUOTED:
            output = f"{output[: _QUOTED // 2]} … {output[-_QUOTED // 2 :]}"
        return BackendError(f"{reason}: {output}" if output else reason)


class _Transcript:
    """Hands whole lines to the dialect, and meters them. Until the CLI counts its tokens, they are estimated."""

    def __init__(self, file: BinaryIO, cli: Dialect, rough_input: int) -> None:
        self._file, self._cli = file, cli
        self._unfinished = b""
        self._estimate, self._metered = Usage(input=rough_input), (Usage(), cli.usd)
        self.size, self.tail = 0, ""

    def catch_up(self, *, is_over: bool) -> None:
        cli, fresh = self._cli, self._file.read(FLOOD + 1)
        self.size += len(fresh)
        if self.size <= FLOOD:
            data = self._unfinished + fresh
            end = len(data) if is_over else data.rfind(b"\n") + 1
            lines, self._unfinished = data[:end].decode(errors="replace"), data[end:]
            if lines:
                self.tail = (self.tail + lines)[-_TAIL:]
                self._estimate += Usage(output=rough_tokens(lines))
                cli.read(lines)
        if (reading := (cli.usage or self._estimate, cli.usd)) != self._metered:
            self._metered = reading
            cli.progress.usage(*reading)


def _step(request: Request, scratch: Path) -> Step:
    """A role with no worktree gets an empty folder."""
    workplace = request.workplace
    step = Step(
        folder=workplace.folder if workplace else scratch / "empty",
        tools=workplace.tools if workplace else (),
        model=request.model,
        allowance=request.allowance,
        prompt_file=scratch / "prompt.md",
        schema_file=scratch / "schema.json",
    )
    packet = packet_for("", request.role, request.task, workplace)
    prompt = "\n\n".join([packet.instructions, reply_schema(request), task_text(request)])
    step.folder.mkdir(parents=True, exist_ok=True)
    step.prompt_file.write_text(prompt, encoding="utf-8")
    step.schema_file.write_text(json.dumps(packet.reply_schema), encoding="utf-8")
    return step

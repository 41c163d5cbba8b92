"""Gets a fitting reply from whoever plays a role, and accounts for it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NoReturn

from ...agents.backends.base import Backend, BackendError, Request, Turn, Usage
from ...agents.backends.connect import PAID, BackendName, Player
from ...agents.backends.host import packet_for
from ...agents.role import AnyRole, In, Out, Role, Slot, UnfitReply
from ...agents.tools import Workplace
from ...validators.text import clean, one_line, shorten
from .budget import Meter
from .events import AgentFinished, AgentRejected, AgentStarted, AgentStreamed, AgentWaiting, Event, ToolUsed
from .files import digest
from .inbox import Inbox, Slip
from .journal import Call, Journal, Record
from .stops import Paused, Waiting
from .tool_loop import ToolLoop, subject_of

ATTEMPTS = 3
LONGEST_SENT_BACK = 128_000
CALLS_AT_ONCE_PER_ROLE = 4
# With less than this left under the cap, a coding CLI could not finish a step.
LEAST_ALLOWANCE = 0.10


@dataclass
class Dispatcher:
    """`backend_name` is the run's own. On a paid one, settings may give a slot or a role to another."""

    journal: Journal
    inbox: Inbox
    meter: Meter
    emit: Callable[[Event], None]
    backend_name: BackendName
    player_for: Callable[[str, Slot], Player]
    connect: Callable[[BackendName], Backend]
    patient: bool
    # Whether any role works with tools that are not ours, and so outside our sandbox.
    has_own_tools: bool
    # The call that gave each accepted reply, by key. A run may be resumed on another back end.
    accepted_calls: dict[str, Call] = field(default_factory=dict[str, Call])

    def __post_init__(self) -> None:
        self._backends: dict[BackendName, Backend] = {}
        self._connecting = asyncio.Lock()
        self._calls_at_once = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(CALLS_AT_ONCE_PER_ROLE)
        )

    @property
    def is_paid(self) -> bool:
        return self.backend_name in PAID

    def player(self, role: AnyRole, slot: Slot) -> Player:
        try:
            return self.player_for(role.post, slot)
        except BackendError as error:
            raise Paused(str(error)) from None

    async def dispatch(
        self, key: str, role: Role[In, Out], task: In, workplace: Workplace | None, slot: Slot | None
    ) -> Out:
        slot = slot or role.slot
        player = self.player(role, slot)
        request = Request(
            role, task, player.model, player.max_tokens, slot=slot, workplace=workplace, key=key
        )
        if workplace and player.backend in ("anthropic", "openai"):
            return await ToolLoop(self, key, workplace, player).run(role, task, request, ATTEMPTS)
        input_hash = digest(task.model_dump_json())
        steps = [key, *(f"{key}/attempt-{number}" for number in range(2, ATTEMPTS + 1))]
        problems: list[str] = []
        for step in steps:
            turn, call = await self.turn(step, input_hash, request, player)
            try:
                return self.accepted(key, step, role, task, turn, call)
            except UnfitReply as unfit:
                problems = unfit.problems
            request = replace(request, rejected=Turn(text=turn.text[:LONGEST_SENT_BACK], problems=problems))
        return self.give_up(steps, role, player, problems)

    async def turn(self, step: str, input_hash: str, request: Request, player: Player) -> tuple[Turn, Call]:
        record = self.journal.result(step, input_hash)
        if record is None and player.backend == "host":
            record = await self._hand_out(step, input_hash, request)
        elif record is None:
            call = Call(role=request.role.name, backend=player.backend, model=player.name, slot=request.slot)
            at_most = partial(self._at_most, call, request, player)
            async with self._calls_at_once[request.role.name], self.meter.reserve(at_most) as reserved:
                allowed = replace(request, allowance=reserved.usd or 0)
                record = await self._call(step, input_hash, allowed, player, _Watch(self, step, call))
        assert record.call, "every turn is journalled with its call"
        return Turn.model_validate(record.result), record.call

    def accepted(self, key: str, step: str, role: Role[In, Out], task: In, turn: Turn, call: Call) -> Out:
        try:
            if turn.problems:
                raise UnfitReply(turn.problems)
            output = role.accept(task, turn.text)
        except UnfitReply as unfit:
            self.emit(AgentRejected(step=step, role=role.name, problems=unfit.problems))
            raise
        self.accepted_calls[key] = call
        self.emit(AgentFinished(step=step, role=role.name, seconds=call.seconds, tokens=call.usage.tokens))
        return output

    def give_up(self, steps: list[str], role: AnyRole, player: Player, problems: list[str]) -> NoReturn:
        """These steps are taken again on resume."""
        self.journal.supersede(steps)
        why = shorten("; ".join(problems), 300)
        who = f"{role.name} on {player.name}" if player.name else role.name
        raise Paused(f"{who} gave {ATTEMPTS} replies that did not fit; the last: {why}")

    async def close(self) -> None:
        for backend in self._backends.values():
            await backend.close()

    def _at_most(self, call: Call, request: Request, player: Player) -> Call:
        if player.backend not in PAID:
            return call
        usage = Usage(cache_write=request.rough_tokens, output=request.max_tokens)
        allowance = player.step_budget and min(player.step_budget, max(self.meter.left, LEAST_ALLOWANCE))
        return self.meter.priced(call, usage, allowance)

    async def _call(
        self, step: str, input_hash: str, request: Request, player: Player, watch: "_Watch"
    ) -> Record:
        shown = "recorded" if player.backend == "replay" else player.name
        self.emit(AgentStarted(step=step, role=request.role.name, model=shown))
        try:
            turn = await (await self._connected(player.backend)).turn(request, watch)
        except (BackendError, asyncio.CancelledError) as error:
            # What a broken stream used is billed all the same.
            if (call := watch.stop()).usage.tokens or call.usd:
                self.journal.append(Record(kind="spend", key=step, call=call))
            if isinstance(error, BackendError):
                raise Paused(clean(str(error))) from None
            raise
        result = turn.model_copy(update={"text": clean(turn.text)})
        record = self.journal.append(
            Record(kind="step", key=step, input=input_hash, result=result, call=watch.stop())
        )
        self.emit(self.meter.reading())
        return record

    async def _connected(self, name: BackendName) -> Backend:
        async with self._connecting:
            if name not in self._backends:
                self._backends[name] = await asyncio.to_thread(self.connect, name)
            return self._backends[name]

    async def _hand_out(self, step: str, input_hash: str, request: Request) -> Record:
        role = request.role
        packet = packet_for(step, role, request.task, request.workplace)
        slip = Slip(step=step, input=input_hash, kind="packet", content=packet.model_dump())
        if (reply := await self.inbox.reply(slip)) is None:
            self.inbox.open(slip)
            self.emit(AgentWaiting(step=step, role=role.name))
            if not self.patient:
                raise Waiting
            reply = await self.inbox.wait_for(slip)
        call = Call(role=role.name, backend="host", slot=request.slot)
        record = self.journal.append(
            Record(kind="step", key=step, input=input_hash, result=Turn(text=reply), call=call)
        )
        self.inbox.close(slip)
        return record


class _Watch:
    """Follows one call as it streams."""

    def __init__(self, dispatcher: Dispatcher, step: str, call: Call) -> None:
        self._meter, self._emit = dispatcher.meter, dispatcher.emit
        self._step, self._call, self._began = step, call, time.monotonic()
        self._tools = 0

    def text(self, fragment: str) -> None:
        tokens = self._call.usage.tokens
        self._emit(AgentStreamed(step=self._step, role=self._call.role, text=fragment, tokens=tokens))

    def usage(self, so_far: Usage, usd: float | None = None) -> None:
        self._call = self._meter.in_flight[self._step] = self._meter.priced(self._call, so_far, usd)
        self._emit(self._meter.reading())

    def tool(self, name: str, given: Any) -> None:
        self._tools += 1
        step, role = f"{self._step}/tool-{self._tools}", self._call.role
        self._emit(
            ToolUsed(step=step, role=role, tool=one_line(name), subject=subject_of(given), state="done")
        )

    def stop(self) -> Call:
        self._meter.in_flight.pop(self._step, None)
        return self._call.model_copy(update={"seconds": round(time.monotonic() - self._began, 2)})

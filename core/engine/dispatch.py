"""Gets a fitting reply from whoever plays a role, and accounts for it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NoReturn

from ...agents.backends.base import Backend, BackendError, Request, Turn, Usage
from ...agents.backends.connect import BackendName, connect
from ...agents.backends.host import packet_for
from ...agents.role import AnyRole, In, Out, Role, Slot, UnfitReply
from ...agents.tools import Workplace
from ...validators.text import clean, shorten
from .budget import Meter
from .events import AgentFinished, AgentRejected, AgentStarted, AgentStreamed, AgentWaiting, Event
from .files import digest
from .inbox import Inbox, Slip
from .journal import Call, Journal, Record
from .stops import Paused, Waiting
from .tool_loop import ToolLoop

ATTEMPTS = 3
MAX_TOKENS = 32_000
CALLS_AT_ONCE_PER_ROLE = 4


@dataclass
class Dispatcher:
    journal: Journal
    inbox: Inbox
    meter: Meter
    emit: Callable[[Event], None]
    backend_name: BackendName
    model_for: Callable[[AnyRole, Slot], str]
    patient: bool
    # Who gave each accepted reply. A run may be resumed on another back end.
    players: dict[str, Call] = field(default_factory=dict[str, Call])

    def __post_init__(self) -> None:
        self._backend: Backend | None = None
        self._connecting = asyncio.Lock()
        self._slots = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(CALLS_AT_ONCE_PER_ROLE))

    @property
    def is_paid(self) -> bool:
        return self.backend_name == "anthropic"

    async def dispatch(
        self, key: str, role: Role[In, Out], task: In, workplace: Workplace | None, slot: Slot | None
    ) -> Out:
        slot = slot or role.slot
        request = Request(
            role, task, self.model_for(role, slot) if self.is_paid else "", MAX_TOKENS, slot=slot
        )
        if workplace and self.is_paid:
            return await ToolLoop(self, key, workplace).run(role, task, request, ATTEMPTS)
        input_hash = digest(task.model_dump_json())
        steps = [key, *(f"{key}/attempt-{number}" for number in range(2, ATTEMPTS + 1))]
        for step in steps:
            turn, call = await self.turn(step, input_hash, request, workplace)
            try:
                return self.accepted(key, step, role, task, turn, call)
            except UnfitReply as unfit:
                request = replace(request, rejected=Turn(text=turn.text, problems=unfit.problems))
        return self.give_up(steps, role, request.rejected.problems if request.rejected else [])

    async def turn(
        self, step: str, input_hash: str, request: Request, workplace: Workplace | None = None
    ) -> tuple[Turn, Call]:
        record = self.journal.result(step, input_hash)
        if record is None and self.backend_name == "host":
            record = await self._hand_out(step, input_hash, request, workplace)
        elif record is None:
            call = Call(
                role=request.role.name, backend=self.backend_name, model=request.model, slot=request.slot
            )
            worst = Usage(cache_write=request.rough_tokens, output=MAX_TOKENS)
            at_most = self.meter.priced(call, worst) if self.is_paid else call
            async with self._slots[request.role.name], self.meter.reserve(at_most):
                record = await self._call(step, input_hash, request, _Watch(self, step, call))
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
        self.players[key] = call
        self.emit(AgentFinished(step=step, role=role.name, seconds=call.seconds, tokens=call.usage.tokens))
        return output

    def give_up(self, steps: list[str], role: AnyRole, problems: list[str]) -> NoReturn:
        """These steps are taken again on resume."""
        self.journal.supersede(steps)
        why = shorten("; ".join(problems), 300)
        raise Paused(f"{role.name} gave {ATTEMPTS} replies that did not fit; the last: {why}")

    async def close(self) -> None:
        if self._backend:
            await self._backend.close()

    async def _call(self, step: str, input_hash: str, request: Request, watch: "_Watch") -> Record:
        self.emit(AgentStarted(step=step, role=request.role.name, model=request.model))
        try:
            turn = await (await self._connected()).turn(request, watch)
        except (BackendError, asyncio.CancelledError) as error:
            # What a broken stream used is billed all the same.
            if (call := watch.stop()).usage.tokens:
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

    async def _connected(self) -> Backend:
        async with self._connecting:
            self._backend = self._backend or await asyncio.to_thread(connect, self.backend_name)
            return self._backend

    async def _hand_out(
        self, step: str, input_hash: str, request: Request, workplace: Workplace | None
    ) -> Record:
        role = request.role
        packet = packet_for(step, role, request.task, workplace)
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

    def text(self, fragment: str) -> None:
        tokens = self._call.usage.tokens
        self._emit(AgentStreamed(step=self._step, role=self._call.role, text=fragment, tokens=tokens))

    def usage(self, so_far: Usage) -> None:
        self._call = self._meter.in_flight[self._step] = self._meter.priced(self._call, so_far)
        self._emit(self._meter.reading())

    def stop(self) -> Call:
        self._meter.in_flight.pop(self._step, None)
        return self._call.model_copy(update={"seconds": round(time.monotonic() - self._began, 2)})

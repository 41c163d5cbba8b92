"""A role at work in a repository: turns and tool calls, each journalled, until it gives a reply that fits."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ...agents.backends.base import Exchange, Request
from ...agents.backends.connect import Player
from ...agents.role import In, Out, Role, UnfitReply
from ...agents.tools import ToolCall, ToolResult, Workplace
from ...validators.text import one_line, shorten
from .events import ToolUsed
from .files import digest
from .journal import Record

if TYPE_CHECKING:
    from .dispatch import Dispatcher

MOST_TURNS = 60


def subject_of(given: Any) -> str:
    """A tool's first argument, which says what it was used on."""
    first = next(iter(given.values()), "") if hasattr(given, "values") else given
    return shorten(one_line(str(first)), 160)


@dataclass
class ToolLoop:
    agents: "Dispatcher"
    key: str
    workplace: Workplace
    player: Player

    async def run(self, role: Role[In, Out], task: In, request: Request, attempts: int) -> Out:
        # Thinking blocks are bound to their model, so another model starts afresh.
        input_hash = digest(self.player.name + task.model_dump_json())
        history: list[Exchange] = []
        steps: list[str] = []
        while True:
            steps.append(step := f"{self.key}/turn-{len(steps) + 1}")
            may_call = len(steps) < MOST_TURNS
            asked = replace(request, tools=self.workplace.tools, history=tuple(history), may_call=may_call)
            turn, call = await self.agents.turn(step, input_hash, asked, self.player)
            if turn.calls and may_call:
                results = [await self._use(f"{step}/{one.id}", role.name, one) for one in turn.calls]
                history.append(Exchange(turn, results))
                continue
            try:
                return self.agents.accepted(self.key, step, role, task, turn, call)
            except UnfitReply as unfit:
                attempts -= 1
                if not attempts:
                    self.agents.give_up(steps[-1:], role, self.player, unfit.problems)
                if turn.blocks and not turn.calls:
                    history.append(Exchange(turn, [], unfit.problems))

    async def _use(self, step: str, role: str, call: ToolCall) -> ToolResult:
        journal, input_hash = self.agents.journal, digest(call.model_dump_json())
        used = ToolUsed(step=step, role=role, tool=call.name, subject=subject_of(call.input))
        if (record := journal.result(step, input_hash)) is None:
            self.agents.emit(used)
            result = await self.workplace.use(call)
            record = journal.append(Record(kind="step", key=step, input=input_hash, result=result))
        result = ToolResult.model_validate(record.result)
        self.agents.emit(used.model_copy(update={"state": "failed" if result.failed else "done"}))
        return result

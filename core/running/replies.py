"""Replies from outside the run: an agent's to a packet, and a person's to a question. Neither needs the lock."""

from pathlib import Path

from ...agents.backends.host import Packet, unfenced
from ...agents.registry import ROLES
from ...agents.role import UnfitReply
from ...validators.text import clean, one_line
from ..cards.preview import Preview
from ..engine.inbox import Inbox, Slip
from ..engine.questions import Answer, Choice, Given, Question
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from ..spec.review import SignOff


class Replies:
    def __init__(self, project: Path, folder: RunFolder | None = None) -> None:
        self.inbox = Inbox((folder or RunFolder.pinned(project) or RunFolder.chosen(project, None)).path)

    def packets(self) -> list[Packet]:
        return [Packet.model_validate(slip.content) for slip in self.inbox.waiting() if slip.kind == "packet"]

    def questions(self) -> dict[str, Question]:
        return {slip.step: _question(slip) for slip in self.inbox.waiting() if slip.kind == "question"}

    def submit(self, step: str, reply: str) -> None:
        slip = self._slip(step)
        if slip.kind != "packet":
            raise GateworkError(f"{step} is a question for a person, which no agent can answer")
        packet, reply = Packet.model_validate(slip.content), unfenced(clean(reply))
        role = ROLES[packet.role]
        try:
            role.accept(role.input.model_validate(packet.input), reply)
        except UnfitReply as unfit:
            problems = "".join(f"\n- {one_line(problem)}" for problem in unfit.problems)
            raise GateworkError(f"the reply to {step} does not fit:{problems}") from None
        self.inbox.post(slip, reply)

    def answer(self, step: str, answer: Answer, *, unattended: bool = False) -> None:
        slip = self._slip(step)
        if slip.kind != "question":
            raise GateworkError(f"{step} is a packet; reply with `gatework agent submit`")
        if objection := _question(slip).objection(answer):
            raise GateworkError(objection)
        self.inbox.post(slip, Given(answer=answer, unattended=unattended).model_dump_json())

    def _slip(self, step: str) -> Slip:
        waiting = {slip.step: slip for slip in self.inbox.waiting()}
        if step not in waiting:
            others = f"these are: {', '.join(waiting)}" if waiting else "none is"
            raise GateworkError(f"the step {one_line(step)} is not waiting; {others}")
        return waiting[step]


def _question(slip: Slip) -> Question:
    kinds: dict[str, type[Question]] = {"choice": Choice, "sign_off": SignOff, "preview": Preview}
    return kinds[slip.content["kind"]].model_validate(slip.content)

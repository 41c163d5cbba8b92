"""The end of a run: what its record holds that is worth keeping, and the one question about it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from ....validators.specset import SpecSet
from ....validators.text import count
from ...cards.events import CardMoved
from ...cards.records import Evidence, evidence_in
from ...engine.questions import Answer, Choice, Option, Pick, Say
from ...engine.run import Run
from ...errors import GateworkError
from .learnings import Learning, Source
from .store import LEARNINGS, Memory

MOST_PROPOSED = 12
_TRIES = 3
_BY_WORTH: tuple[Source, ...] = ("steering", "decision", "diagnosis", "mended blocker", "should-fix")
_DECISION = re.compile(r"(?P<question>.+?) (?P<who>A person|Unattended): ")
_NUMBERS = re.compile(r"(?:(?P<drop>drop|not|all but)|keep|only)?(?:[ ,]|and|\d{1,3}(?:-\d{1,3})?(?!\d))+\.?")
_HOW_TO_TRIM = "To keep only some, answer with their numbers, as in “1 3-4” or “drop 2”."


async def propose_learnings(run: Run, project: Path, spec: SpecSet, key: str) -> None:
    """Asks nothing when there is nothing new. A memory that cannot be used is told of, and fails no run."""
    memory = Memory(project)

    async def gather() -> list[Learning]:
        seen = memory.declined() | {learning.id for learning in memory.read().learnings}
        candidates = _candidates(spec, _mended_blockers(project))
        new = {learning.id: learning for learning in candidates if learning.id not in seen}
        return sorted(new.values(), key=lambda learning: _BY_WORTH.index(learning.source))[:MOST_PROPOSED]

    try:
        proposed = await run.effect(f"{key}/proposed", list[Learning], gather)
    except GateworkError as error:
        run.tell(key, f"No learnings were proposed. {error}")
        return
    if not proposed:
        return
    numbers, unattended = await _ask(run, f"{key}/keep", proposed)

    async def write() -> str:
        marks = {"run_id": run.id, "unattended": unattended}
        try:
            memory.keep(proposed[number - 1].model_copy(update=marks) for number in sorted(numbers))
            memory.decline(learning for number, learning in enumerate(proposed, 1) if number not in numbers)
        except GateworkError as error:
            return f"No learnings were kept. {error}"
        kept = f"Kept {len(numbers)} of {count(len(proposed), 'learning')}"
        return f"{kept}, unattended." if unattended else f"{kept}."

    run.tell(key, await run.effect(f"{key}/kept", str, write))


async def _ask(run: Run, key: str, proposed: list[Learning]) -> tuple[set[int], bool]:
    """The numbers of those to keep, and whether nobody was there to say so."""
    why = f"They go in {LEARNINGS}, and are quoted to later agents whose work they bear on."
    for attempt in range(_TRIES):
        question = Choice(
            topic="memory",
            prompt=f"Keep {count(len(proposed), 'learning')} for later runs?",
            why=f"{'That did not name any of them.' if attempt else why} {_HOW_TO_TRIM}",
            facts=[
                (f"{number}. {learning.source}", learning.learning)
                for number, learning in enumerate(proposed, 1)
            ],
            options=[
                Option(label="Keep all"),
                Option(label="Keep none", consequence="They are not proposed again."),
            ],
            # The last time, only an option will do.
            takes_words=attempt < _TRIES - 1,
        )
        given = await run.ask(key, question)
        if (numbers := _chosen(given.answer, len(proposed))) is not None:
            return numbers, given.unattended or given.recorded
    raise AssertionError("a question that takes no words is answered by an option")


def _chosen(answer: Answer, total: int) -> set[int] | None:
    """The numbers to keep, or None if the words cannot be understood."""
    everything = set(range(1, total + 1))
    if not isinstance(answer, Say):
        return everything if answer == Pick(option=1) else set()
    if not (selection := _NUMBERS.fullmatch(answer.text.lower())):
        return None
    spans = re.findall(r"(\d+)(?:-(\d+))?", answer.text)
    named = {number for first, last in spans for number in range(int(first), int(last or first) + 1)}
    if not (named and named <= everything):
        return None
    return everything - named if selection["drop"] else named


def _candidates(spec: SpecSet, blockers: list[CardMoved]) -> Iterator[Learning]:
    """The latest card first. Each names its card, so that it makes sense alone and is recalled for like work."""
    for card_id, evidence in reversed(evidence_in(spec).items()):
        texts: list[tuple[Source, str]] = [
            *_owners_words(evidence),
            *(("diagnosis", diagnosis) for diagnosis in evidence.diagnoses),
            *(("mended blocker", move.why) for move in blockers if move.card == card_id),
            *(("should-fix", finding) for finding in evidence.review.of_kind("should-fix")),
        ]
        for source, text in texts:
            text = re.sub(r"\[(?:blocking|should-fix)] ", "", text)
            yield Learning(learning=f"{evidence.card.title}: {text}", source=source)


def _owners_words(evidence: Evidence) -> Iterator[tuple[Source, str]]:
    """The answer to a planner's doubt is steering too, but it is the owner's only if a person gave it."""
    asked = list(filter(None, map(_DECISION.match, evidence.decisions)))
    for note in evidence.steering:
        who = next((match["who"] for match in asked if note.startswith(match["question"])), None)
        if who != "Unattended":
            yield "decision" if who else "steering", note


def _mended_blockers(project: Path) -> list[CardMoved]:
    """Evidence holds only the last review, so the blockers that sent a card back are read from the logs."""
    moves: list[CardMoved] = []
    logs = sorted(path for path in project.glob(".rstack/runs/*/events.jsonl") if path.is_file())
    for line in chain.from_iterable(log.read_bytes().splitlines() for log in logs):
        if b"[blocking] " in line:
            with suppress(ValidationError):
                moves.append(CardMoved.model_validate_json(line))
    return [move for move in moves if move.stage == "replan"]

"""The end of a run: what its record holds that is worth keeping, and the one question about it."""

import re
from collections.abc import Iterator
from contextlib import suppress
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
        seen = memory.declined() | {one.id for one in memory.read().learnings}
        found = {one.id: one for one in _candidates(spec, _mended_blockers(project)) if one.id not in seen}
        return sorted(found.values(), key=lambda one: _BY_WORTH.index(one.source))[:MOST_PROPOSED]

    try:
        proposed = await run.effect(f"{key}/proposed", list[Learning], gather)
    except GateworkError as error:
        return run.tell(key, f"No learnings were proposed. {error}")
    if not proposed:
        return None
    numbers, unattended = await _ask(run, f"{key}/keep", proposed)

    async def write() -> str:
        marks = {"run_id": run.id, "unattended": unattended}
        try:
            memory.keep(proposed[number - 1].model_copy(update=marks) for number in sorted(numbers))
            memory.decline(one for number, one in enumerate(proposed, 1) if number not in numbers)
        except GateworkError as error:
            return f"No learnings were kept. {error}"
        return f"Kept {len(numbers)} of {count(len(proposed), 'learning')}{', unattended' * unattended}."

    return run.tell(key, await run.effect(f"{key}/kept", str, write))


async def _ask(run: Run, key: str, proposed: list[Learning]) -> tuple[set[int], bool]:
    """The numbers of those to keep, and whether nobody was there to say so."""
    why = f"They go in {LEARNINGS}, and are quoted to later agents whose work they bear on."
    for attempt in range(_TRIES):
        question = Choice(
            topic="memory",
            prompt=f"Keep {count(len(proposed), 'learning')} for later runs?",
            why=f"{'That did not name any of them.' if attempt else why} {_HOW_TO_TRIM}",
            facts=[(f"{number}. {one.source}", one.learning) for number, one in enumerate(proposed, 1)],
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
    everything = set(range(1, total + 1))
    if not isinstance(answer, Say):
        return everything if answer == Pick(option=1) else set()
    said = _NUMBERS.fullmatch(answer.text.lower())
    spans = re.findall(r"(\d+)(?:-(\d+))?", answer.text) if said else []
    named = {number for first, last in spans for number in range(int(first), int(last or first) + 1)}
    if not (said and named and named <= everything):
        return None
    return everything - named if said["drop"] else named


def _candidates(spec: SpecSet, blockers: list[CardMoved]) -> Iterator[Learning]:
    """The latest card first. Each names its card, so that it makes sense alone and is recalled for like work."""
    for card_id, evidence in reversed(evidence_in(spec).items()):
        found: list[tuple[Source, str]] = [
            *_owners_words(evidence),
            *(("diagnosis", one) for one in evidence.diagnoses),
            *(("mended blocker", one.why) for one in blockers if one.card == card_id),
            *(("should-fix", one) for one in evidence.review.of_kind("should-fix")),
        ]
        for source, text in found:
            text = re.sub(r"\[(?:blocking|should-fix)] ", "", text)
            yield Learning(learning=f"{evidence.card.title}: {text}", source=source)


def _owners_words(evidence: Evidence) -> Iterator[tuple[Source, str]]:
    """The answer to a planner's doubt is steering too, but it is the owner's only if a person gave it."""
    asked = [found for found in map(_DECISION.match, evidence.decisions) if found]
    for note in evidence.steering:
        who = next((one["who"] for one in asked if note.startswith(one["question"])), None)
        if who != "Unattended":
            yield "decision" if who else "steering", note


def _mended_blockers(project: Path) -> list[CardMoved]:
    """Evidence holds only the last review, so the blockers that sent a card back are read from the logs."""
    moves: list[CardMoved] = []
    logs = sorted(path for path in project.glob(".rstack/runs/*/events.jsonl") if path.is_file())
    for line in (line for log in logs for line in log.read_bytes().splitlines()):
        if b"[blocking] " in line:
            with suppress(ValidationError):
                moves.append(CardMoved.model_validate_json(line))
    return [move for move in moves if move.stage == "replan"]

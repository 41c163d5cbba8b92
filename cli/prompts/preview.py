"""The plan's preview as plain prompts."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core import Answer, Correct, Drop, Edit, GateworkError, Preview
from ...core.cards.preview import WHOLE_PLAN, Row
from ...core.engine.stops import Waiting
from ...core.workspace.editor import edited
from ...validators.text import count, dollars
from .console import Instruction, tell

_HELP = "show ID · correct ID WORDS · correct plan WORDS · edit ID · drop ID · accept · quit"


class Line(NamedTuple):
    text: str
    style: str = ""


def show(preview: Preview) -> None:
    for line in (*lines_of(preview), Line(_HELP, "dim")):
        tell(*line)


def lines_of(preview: Preview) -> Iterator[Line]:
    for wave in dict.fromkeys(row.wave for row in preview.rows):
        yield Line(f"Wave {wave}" if wave else "Dropped", "bold")
        for row in preview.rows:
            if row.wave == wave:
                yield from _row(row)
    if len(preview.rows) == 1:
        yield from (Line(f"      {line.id} {line.text}") for line in preview.rows[0].card.dod)
    for criterion, why in preview.left_out.items():
        yield Line(f"Left out: {criterion}: {why}", "yellow")
    yield from map(Line, (f"{preview.coverage.capitalize()}.", *preview.flags, preview.estimate))
    yield Line(preview.prompt, "bold")


def interpret(preview: Preview, typed: str) -> Answer | None:
    verb, name, words = Instruction.parse(typed)
    match verb:
        case "accept":
            return preview.recommended
        case "quit" | "/quit":
            raise Waiting
        case "show":
            tell(_named(preview, name).text)
        case "drop":
            return Drop(item=_named(preview, name).card.id)
        case "correct":
            return Correct(item=name if name == WHOLE_PLAN else _named(preview, name).card.id, text=words)
        case "edit":
            row = _named(preview, name)
            return Edit(item=row.card.id, text=edited(row.text, f"{row.card.id}.yaml"))
        case _:
            tell(_HELP)
    return None


def _row(row: Row) -> Iterator[Line]:
    card = row.card
    cost = f", about {dollars(row.usd)}" if row.usd else ""
    yield Line(
        f"  {card.id}  {card.title}  [{card.size}, {card.risk} risk, {count(len(card.dod), 'DoD line')}{cost}]"
    )
    players = ", ".join(f"{player.role} {player.slot} ({player.model})" for player in row.players)
    for detail in (f"owns {', '.join(card.files_owned)}", players, *row.waits_because):
        yield Line(f"      {detail}", "dim")
    for flag in row.flags:
        yield Line(f"      ! {flag}", "yellow")


def _named(preview: Preview, name: str) -> Row:
    if row := preview.row(name) or preview.row(name.capitalize()):
        return row
    raise GateworkError(f"there is no card '{name}'")

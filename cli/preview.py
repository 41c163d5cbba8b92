"""The plan's preview as plain prompts."""

from collections.abc import Callable

from rich.text import Text

from ..core.cards.preview import WHOLE_PLAN, Preview, Row
from ..core.engine.questions import Answer, Correct, Drop, Edit
from ..core.engine.stops import Waiting
from ..core.errors import GateworkError
from ..core.workspace.editor import edited
from ..validators.text import count, dollars, visible

_HELP = "show ID · correct ID WORDS · correct plan WORDS · edit ID · drop ID · accept · quit"


def shown(preview: Preview) -> Text:
    lines: list[tuple[str, str]] = []
    for wave in dict.fromkeys(row.wave for row in preview.rows):
        lines.append((f"Wave {wave}" if wave else "Dropped", "bold"))
        lines += (line for row in preview.rows if row.wave == wave for line in _row(row))
    if len(preview.rows) == 1:
        lines += ((f"      {line.id} {line.text}", "") for line in preview.rows[0].card.dod)
    lines += ((f"Left out: {criterion}: {why}", "yellow") for criterion, why in preview.left_out.items())
    lines += ((flag, "") for flag in (f"{preview.coverage.capitalize()}.", *preview.flags, preview.estimate))
    lines += [(preview.prompt, "bold"), (_HELP, "dim")]
    return Text("\n").join(Text(visible(text), style) for text, style in lines)


def decision(preview: Preview, typed: str, show: Callable[[str], None]) -> Answer | None:
    verb, name, words = [*typed.split(maxsplit=2), "", "", ""][:3]
    match verb.lower():
        case "accept":
            return preview.recommended
        case "quit" | "/quit":
            raise Waiting
        case "show":
            show(_named(preview, name).text)
        case "drop":
            return Drop(item=_named(preview, name).card.id)
        case "correct":
            return Correct(item=name if name == WHOLE_PLAN else _named(preview, name).card.id, text=words)
        case "edit":
            row = _named(preview, name)
            return Edit(item=row.card.id, text=edited(row.text, f"{row.card.id}.yaml"))
        case _:
            show(_HELP)
    return None


def _row(row: Row) -> list[tuple[str, str]]:
    card = row.card
    cost = f", about {dollars(row.usd)}" if row.usd else ""
    players = ", ".join(f"{one.role} {one.slot} ({one.model})" for one in row.players)
    return [
        (
            f"  {card.id}  {card.title}  [{card.size}, {card.risk} risk, {count(len(card.dod), 'DoD line')}{cost}]",
            "",
        ),
        *(
            (f"      {text}", "dim")
            for text in (f"owns {', '.join(card.files_owned)}", players, *row.waits_because)
        ),
        *((f"      ! {flag}", "yellow") for flag in row.flags),
    ]


def _named(preview: Preview, name: str) -> Row:
    if row := preview.row(name) or preview.row(name.capitalize()):
        return row
    raise GateworkError(f"there is no card '{name}'")

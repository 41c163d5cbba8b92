"""How a plan reads before it is accepted: as a whole, and card by card."""

from ...core.cards.card import DodLine
from ...core.cards.preview import Preview, Row
from ...validators.text import dollars
from ..blocks import DOT, WARNING, Blocks, bullet, fact, facts, heading, section
from ..keys.keymap import key
from ..text import styled, tokens
from .evidence_view import left_out


def summary(preview: Preview) -> Blocks:
    yield styled((f"{preview.coverage}.", "yellow" if preview.left_out else "green"))
    yield styled(preview.estimate)
    yield from (bullet(WARNING, flag) for flag in preview.flags)


def whole_plan(preview: Preview) -> Blocks:
    yield styled((preview.prompt, "bold"), ("  Nothing runs until you do.", "dim"))
    yield from summary(preview)
    yield from left_out(preview.left_out)
    for wave in dict.fromkeys(row.wave for row in preview.rows):
        rows = [row for row in preview.rows if row.wave == wave]
        side_by_side = " ─ side by side" if len(rows) > 1 else ""
        yield heading(f"Wave {wave}{side_by_side}" if wave else "Dropped")
        for row in rows:
            yield styled((f"{row.card.id} ", "bold"), row.card.title, (f"  {_measures(row)}", "dim"))
            yield from (bullet(("  ↳ ", "dim"), (why, "dim")) for why in row.waits_because)
            yield from (bullet(("  ! ", "yellow"), flag) for flag in row.flags)


def one_card(row: Row) -> Blocks:
    card = row.card
    yield styled((f"{card.id} {card.title}", "bold"), (f"  {_measures(row)}", "dim"))
    if row.dropped:
        yield styled((f"Dropped: it will not be built. Press {key('preview.drop')} to bring it back.", "red"))
    yield from (bullet(WARNING, flag) for flag in row.flags)
    if card.objective:
        yield styled(card.objective.strip())
    yield ""
    yield from facts(
        {
            "Wave": "; ".join([str(row.wave), *row.waits_because]) if row.wave else "",
            "Owns": ", ".join(card.files_owned),
            "Must pass": "\n".join(card.acceptance),
            "Set-up": card.setup,
        }
    )
    yield from section("Definition of done", DOT, [_line(line) for line in card.dod])
    yield heading("Roles" + (f" ─ about {tokens(row.tokens)}" if row.usd else ""))
    for player in row.players:
        yield fact(player.role, f"{player.slot:<8}", (player.model, "dim"))


def _measures(row: Row) -> str:
    return f"{row.card.size}, {row.card.risk} risk" + (f", about {dollars(row.usd)}" if row.usd else "")


def _line(line: DodLine) -> str:
    proofs = {"command": line.command, "links in": ", ".join(line.links), "inspection": line.inspect}
    proof = (
        "tests" if line.is_for_tests else "; ".join(f"{how}: {what}" for how, what in proofs.items() if what)
    )
    traces = f"; traces to {', '.join(line.traces)}" if line.traces else ""
    return f"{line.id} {line.text}\nproved by {proof}{traces}"

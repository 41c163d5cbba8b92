"""How evidence reads: DoD lines, gate checks, findings, a diff, the hand-back, a landing."""

import re
from collections.abc import Iterable, Mapping

from rich.console import RenderableType

from ...core.cards.gate.verdict import Check, Proof, Verdict
from ...core.cards.landing import Landing
from ...core.cards.reports import CardReport, HandBack
from ...core.sdlc.front_matter import dump
from ...validators.sentences import first_sentence
from ...validators.text import count, dollars
from ..blocks import DOT, FAILURE, QUERY, WARNING, Blocks, Hanging, bullet, fact, heading, hint, section
from ..dialogs import ReadingDialog
from ..diff import hunks
from ..item_view import file_heading
from ..text import Part, styled, tokens

# In the order in which checks are listed.
MARKS = {"fail": FAILURE, "needs-review": QUERY, "pass": ("✓ ", "green"), "skipped": DOT}
_CARD_MARKS = {"done": MARKS["pass"], "blocked": FAILURE, "needs-input": QUERY, "pending": DOT}
_PATH_IN_HEADER = re.compile(r"^(?:--- a|\+\+\+ b)/(.*?)\t?$", re.MULTILINE)
_YAML_KEY = re.compile(r"[ -]*(?:\w+:(?= |$))?")


def squeezed(output: str) -> str:
    """A runner rules its lines for 80 columns, which a narrower pane would wrap."""
    return re.sub(r"([=_-])\1{11,}|(?<=\S)( ){12,}", r"\1\1\1\2", output)


def lines_met(card: CardReport) -> str:
    return f"{_share_met(card)} DoD met"


def evidence(card: CardReport) -> Blocks:
    yield _title(card)
    if card.worktree:
        yield hint(card.worktree)
    yield heading(f"Definition of done ─ {_share_met(card)} met")
    yield from _proofs(card.dod, is_judged=bool(card.checks))
    yield heading("Gate")
    if not card.checks:
        yield hint("It has not judged this card yet.")
    yield from checks(check for check in card.checks if check.name != "dod")


def findings(card: CardReport) -> Blocks:
    yield _title(card)
    yield from section("Blocking", FAILURE, [*map(squeezed, card.blockers)])
    yield from section("Should fix", WARNING, card.open_should_fix)
    yield from section("Notes", DOT, card.notes)
    if not (card.blockers or card.open_should_fix or card.notes):
        yield hint("\nNo findings." if card.status == "done" else "\nNo findings so far.")


def code(card: CardReport, diff: str | None) -> Blocks:
    """A diff of None is still being read."""
    yield _title(card)
    if diff is None:
        yield hint("\nReading…")
    elif not diff:
        yield hint(
            "\nNo commit to show. Tests show here once they are pinned, and code once it goes to the gate."
        )
    else:
        for patch in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:]:
            yield from _file_diff(patch)


def as_handed_back(card: CardReport) -> Blocks:
    for line in dump(card.model_dump(mode="json")).splitlines():
        label = match[0] if (match := _YAML_KEY.match(line)) else ""
        yield styled((label, "blue"), line.removeprefix(label))


def all_cards(hand_back: HandBack) -> Blocks:
    cards, spend = hand_back.cards, hand_back.spend
    done = sum(card.status == "done" for card in cards)
    yield styled((hand_back.feature, "bold"), (f"  {done} of {count(len(cards), 'card')} done", "dim"))
    if hand_back.unlanded:
        yield fact("To land", hand_back.unlanded)
    if spend.paid_tokens:
        slots = ", ".join(f"{slot} {tokens(used)}" for slot, used in spend.by_slot.items())
        yield fact("Spent", dollars(spend.usd), (f"  {slots}", "dim"))
    if spend.wall_min:
        yield fact("Time", f"{spend.wall_min} min", ("  when the run last stopped", "dim"))
    yield ""
    for card in cards:
        yield from _card_in_brief(card)
    yield from section("Needs you", QUERY, [need.question for need in hand_back.needs_input])
    yield from left_out(hand_back.left_out)


def left_out(reasons: Mapping[str, str]) -> Blocks:
    return section("Left out", WARNING, [f"{item}: {why}" for item, why in reasons.items()])


def checks(unordered: Iterable[Check]) -> Blocks:
    ordered = sorted(unordered, key=lambda check: list(MARKS).index(check.status))
    width = max((len(check.name) for check in ordered), default=0)
    for check in ordered:
        sign, colour = MARKS[check.status]
        if check.status in ("pass", "skipped"):
            yield Hanging(styled((sign, colour), f"{check.name:<{width}}  "), hint(check.evidence))
        else:
            title = (f"{check.name}: {check.status}\n", f"bold {colour}")
            yield bullet((sign, colour), title, squeezed(check.evidence))


def verdict_dialog(verdict: Verdict) -> ReadingDialog:
    blocks = [
        fact("Verdict", _ruling(verdict), f" on {verdict.card}"),
        fact("Sandbox", verdict.sandbox),
        heading("Checks"),
        *checks(verdict.checks),
        heading("Definition of done"),
        *_proofs(verdict.dod, is_judged=True),
    ]
    return ReadingDialog(f"Verify ─ {verdict.verdict}", blocks)


def landing(proposed: Landing) -> Blocks:
    if proposed.objections:
        yield styled(("The merged work does not hold, so it cannot land.\n", "bold red"))
    else:
        yield styled((f"This moves {proposed.branch} to {proposed.commit[:8]}. Nothing is pushed.\n", "bold"))
    # A feature may land in part, and then its coverage is no fault.
    relevant = [
        check for check in proposed.verdict.checks if check.name != "coverage" or not proposed.unbuilt
    ]
    yield fact("Verdict", _ruling(proposed.verdict.model_copy(update={"checks": relevant})))
    yield fact("Cards", ", ".join(proposed.cards))
    if proposed.unbuilt:
        yield fact("Not built", (", ".join(proposed.unbuilt), "yellow"))
    yield fact("Sandbox", proposed.verdict.sandbox)
    yield heading("Checks")
    yield from checks(relevant)
    files = count(len(proposed.files), "file")
    yield from section(f"{files}, and the spec and evidence in .sdlc", "  ", proposed.files)


def _title(card: CardReport) -> RenderableType:
    return styled((f"{card.id} {card.title}", "bold"), (f"  {card.size}, {card.risk} risk", "dim"))


def _share_met(card: CardReport) -> str:
    return f"{sum(bool(line.met) for line in card.dod)} of {len(card.dod)}"


def _ruling(verdict: Verdict) -> Part:
    _, colour = MARKS[verdict.verdict]
    return verdict.verdict, f"bold {colour}"


def _proofs(proofs: Iterable[Proof], *, is_judged: bool) -> Blocks:
    marks = {True: MARKS["pass"], None: QUERY, False: FAILURE if is_judged else DOT}
    for proof in proofs:
        yield bullet(marks[proof.met], (f"{proof.line} ", "bold"), proof.text, (f"\n{proof.evidence}", "dim"))


def _card_in_brief(card: CardReport) -> Blocks:
    remarks = [lines_met(card)]
    if card.replans:
        remarks.append(count(card.replans, "replan"))
    if card.signoff_needed:
        remarks.append("signed off unattended")
    yield bullet(
        _CARD_MARKS[card.status], (f"{card.id} ", "bold"), card.title, (f"  {', '.join(remarks)}", "dim")
    )
    if card.blockers:
        yield bullet(("  ✗ ", "red"), card.blockers[0].partition("\n")[0])
    # The card's own findings have the rest. qa and the reviewer often open with the same words.
    for gist in dict.fromkeys(map(first_sentence, card.open_should_fix)):
        yield bullet(("  ! ", "yellow"), gist)


def _file_diff(patch: str) -> Blocks:
    """One file's part of git's diff. A binary file, or one that only moved, has nothing but a header."""
    header, has_hunks, body = patch.partition("\n@@")
    is_new = "\nnew file" in header
    if paths := _PATH_IN_HEADER.findall(header):
        yield file_heading(paths[-1], is_new=is_new, is_deleted="\ndeleted file" in header)
    else:
        yield styled(f"\n{header.strip()}")
    if has_hunks:
        lines = [line for line in f"@@{body}".rstrip("\n").split("\n") if not line.startswith("\\")]
        # A blank line of context may have lost its leading space.
        signed = (line if line.startswith(("+", "-", " ", "@")) else f" {line}" for line in lines)
        yield from hunks(signed, is_new=is_new)

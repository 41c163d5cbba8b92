"""How evidence reads: DoD lines, gate checks, findings, a diff, the hand-back, a landing."""

import re
from collections.abc import Iterable

from rich.console import RenderableType

from ...core.cards.gate.verdict import Check, Proof, Verdict
from ...core.cards.landing import Landing
from ...core.cards.reports import CardReport, HandBack
from ...core.sdlc.front_matter import dump
from ...validators.text import count, dollars
from ..blocks import Blocks, Hanging, fact, heading, section
from ..diff import hunks
from ..text import styled, tokens

MARKS = {
    "pass": ("✓ ", "green"),
    "fail": ("✗ ", "red"),
    "needs-review": ("? ", "yellow"),
    "skipped": ("· ", "dim"),
}
_STANDINGS = {"done": "pass", "blocked": "fail", "needs-input": "needs-review", "pending": "skipped"}


def squeezed(output: str) -> str:
    """A runner rules its lines for 80 columns, which a narrower pane would wrap."""
    return re.sub(r"([=_-])\1{11,}|(?<=\S)( ){12,}", r"\1\1\1\2", output)


def lines_met(card: CardReport) -> str:
    return f"{sum(bool(line.met) for line in card.dod)} of {len(card.dod)} DoD met"


def evidence(card: CardReport) -> Blocks:
    yield _title(card)
    if card.worktree:
        yield styled((card.worktree, "dim"))
    yield heading(f"Definition of done ─ {lines_met(card).replace(' DoD', '')}")
    yield from _proofs(card.dod, is_judged=bool(card.checks))
    yield heading("Gate")
    if not card.checks:
        yield styled(("It has not judged this card yet.", "dim"))
    yield from checks(check for check in card.checks if check.name != "dod")


def findings(card: CardReport) -> Blocks:
    yield _title(card)
    yield from section("Blocking", MARKS["fail"], [*map(squeezed, card.blockers)])
    yield from section("Should fix", ("! ", "yellow"), card.open_should_fix)
    yield from section("Notes", MARKS["skipped"], card.notes)
    if not (card.blockers or card.open_should_fix or card.notes):
        yield styled(("\nNo findings." if card.status == "done" else "\nNo findings so far.", "dim"))


def code(card: CardReport, diff: str | None) -> Blocks:
    """A diff of None is still being read."""
    yield _title(card)
    if diff is None:
        yield styled(("\nReading…", "dim"))
        return
    if not diff:
        yield styled(
            (
                "\nNo commit to show. Tests show here once they are pinned, and code once it goes to the gate.",
                "dim",
            )
        )
    for file in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:]:
        header, at, body = file.partition("\n@@")
        is_new = "\nnew file" in header
        state = " (new)" if is_new else " (deleted)" * ("\ndeleted file" in header)
        names = re.findall(r"^(?:--- a|\+\+\+ b)/(.*?)\t?$", header, flags=re.MULTILINE)
        yield heading(names[-1] + state) if names else styled(f"\n{header.strip()}")
        lines = (at + body).strip("\n").split("\n") if at else []
        yield from hunks(
            (one if one[:1] in (*"+- @",) else f" {one}" for one in lines if one[:1] != "\\"), is_new=is_new
        )


def as_handed_back(card: CardReport) -> Blocks:
    for line in dump(card.model_dump(mode="json")).splitlines():
        key = re.match(r"[ -]*(?:\w+:(?= |$))?", line)
        label = key[0] if key else ""
        yield styled((label, "blue"), line[len(label) :])


def hand_back(handed: HandBack) -> Blocks:
    done, spend = sum(card.status == "done" for card in handed.cards), handed.spend
    yield styled((handed.feature, "bold"), (f"  {done} of {count(len(handed.cards), 'card')} done", "dim"))
    if handed.unlanded:
        yield fact("To land", handed.unlanded)
    if spend.paid_tokens:
        slots = ", ".join(f"{slot} {tokens(used)}" for slot, used in spend.by_slot.items())
        yield fact("Spent", dollars(spend.usd), (f"  {slots}", "dim"))
    if spend.wall_min:
        yield fact("Time", f"{spend.wall_min} min")
    yield ""
    for card in handed.cards:
        remarks = [lines_met(card), *[count(card.replans, "replan")] * bool(card.replans)]
        remarks += ["signed off unattended"] * card.signoff_needed
        said = styled((f"{card.id} ", "bold"), card.title, (f"  {', '.join(remarks)}", "dim"))
        yield Hanging(styled(MARKS[_STANDINGS[card.status]]), said)
        for blocker in card.blockers[:1]:
            yield Hanging(styled(("  ✗ ", "red")), styled(blocker.partition("\n")[0]))
        yield from (Hanging(styled(("  ! ", "yellow")), styled(one)) for one in card.open_should_fix)
    yield from section("Needs you", MARKS["needs-review"], [one.question for one in handed.needs_input])
    yield from left_out(handed.left_out)


def left_out(reasons: dict[str, str]) -> Blocks:
    yield from section("Left out", ("! ", "yellow"), [f"{one}: {why}" for one, why in reasons.items()])


def checks(shown: Iterable[Check]) -> Blocks:
    """What did not pass comes first."""
    ordered = sorted(shown, key=lambda check: ("fail", "needs-review", "pass", "skipped").index(check.status))
    width = max((len(check.name) for check in ordered), default=0)
    for check in ordered:
        mark = MARKS[check.status]
        if check.status in ("pass", "skipped"):
            yield Hanging(styled(mark, f"{check.name:<{width}}  "), styled((check.evidence, "dim")))
        else:
            said = styled((f"{check.name}: {check.status}\n", f"bold {mark[1]}"), squeezed(check.evidence))
            yield Hanging(styled(mark), said)


def verdict(found: Verdict) -> Blocks:
    yield fact("Verdict", (found.verdict, f"bold {MARKS[found.verdict][1]}"), f" on {found.card}")
    yield fact("Sandbox", found.sandbox)
    yield heading("Checks")
    yield from checks(found.checks)
    yield heading("Definition of done")
    yield from _proofs(found.dod, is_judged=True)


def landing(proposed: Landing) -> Blocks:
    if proposed.objections:
        yield styled(("The merged work does not hold, so it cannot land.\n", "bold red"))
    else:
        yield styled((f"This moves {proposed.branch} to {proposed.commit[:8]}. Nothing is pushed.\n", "bold"))
    # A feature may land in part, and then its coverage is no fault.
    shown = [one for one in proposed.verdict.checks if one.name != "coverage" or not proposed.unbuilt]
    found = proposed.verdict.model_copy(update={"checks": shown})
    yield fact("Verdict", (found.verdict, f"bold {MARKS[found.verdict][1]}"))
    yield fact("Cards", ", ".join(proposed.cards))
    if proposed.unbuilt:
        yield fact("Not built", (", ".join(proposed.unbuilt), "yellow"))
    yield fact("Sandbox", found.sandbox)
    yield heading("Checks")
    yield from checks(shown)
    yield from section(
        f"{count(len(proposed.files), 'file')}, and the spec and evidence in .sdlc", "  ", proposed.files
    )


def _title(card: CardReport) -> RenderableType:
    return styled((f"{card.id} {card.title}", "bold"), (f"  {card.size}, {card.risk} risk", "dim"))


def _proofs(proofs: Iterable[Proof], *, is_judged: bool) -> Blocks:
    for proof in proofs:
        status = {True: "pass", None: "needs-review", False: "fail" if is_judged else "skipped"}[proof.met]
        said = styled((f"{proof.line} ", "bold"), proof.text, (f"\n{proof.evidence}", "dim"))
        yield Hanging(styled(MARKS[status]), said)

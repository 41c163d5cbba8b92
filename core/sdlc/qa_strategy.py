"""The sections of qa-strategy.md that list the test strategies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from ...validators.kinds import prefix_of
from ...validators.schemas import Level, Risk, Strategy
from ...validators.specset import SpecSet
from .markdown import inline, lines_of, with_section

_LISTING = ("- **TS-", "- **UE-", "### ", "  ", "None identified")


def with_strategies(text: str, spec: SpecSet) -> str:
    for heading, content in _projections([artifact.meta for artifact in spec.live(Strategy)]).items():
        prose = [line for line in lines_of(text, heading) if line and not line.startswith(_LISTING)]
        text = with_section(text, heading, "\n\n".join(filter(None, ("\n".join(prose), inline(content)))))
    return text


def ranking(item: Strategy) -> str:
    return f"{item.title} ({item.risk_level}): {item.risk_rationale}"


def bullet(key: str, text: str) -> str:
    return f"- **{key}** — {' '.join(text.split())}"


def _projections(items: Sequence[Strategy]) -> dict[str, str]:
    by_level: dict[str, list[str]] = {level: [] for level in (*get_args(Level), "No test level")}
    by_part = defaultdict[str, list[str]](list)
    for item in items:
        mode = "" if item.test_level else f" ({item.verification_mode})"
        line = bullet(item.id, f"{item.title}{mode}: {item.risk_rationale}")
        by_level[item.test_level or "No test level"].append(line)
        for part in item.traces_from:
            if prefix_of(part) in ("CMP", "IF"):
                by_part[part].append(bullet(item.id, f"{item.title} ({item.level})"))
    by_risk = sorted(items, key=lambda item: get_args(Risk).index(item.risk_level))
    unenforced = [
        f"{item.id} {item.title}: {item.risk_rationale} (covers: {', '.join(item.traces_from)})"
        for item in items
        if item.enforcement == "none"
    ]
    return {
        "Test Levels and Rationale": _groups(by_level.items()),
        "Scope by Component": _groups(sorted(by_part.items())),
        "Risk-Based Prioritisation": "\n".join(bullet(item.id, ranking(item)) for item in by_risk),
        "Declared Unenforced": "\n".join(bullet(f"UE-{n}", line) for n, line in enumerate(unenforced, 1)),
    }


def _groups(groups: Iterable[tuple[str, list[str]]]) -> str:
    return "\n\n".join(f"### {name}\n\n" + "\n".join(lines) for name, lines in groups if lines)

"""A valid set of any size: for every ten FRs, ten test strategies, a component and an interface."""

from pathlib import Path

from gatework.agents.contracts.common import Doubts
from gatework.agents.contracts.design import ComponentItem, InterfaceItem, OperationItem
from gatework.agents.contracts.qa import StrategyItem
from gatework.agents.contracts.requirements import Criterion, Functional
from gatework.core.sdlc import artifacts, companions
from gatework.validators.companions import GATED_HEADINGS
from gatework.validators.specset import SpecSet

SURE = Doubts(confidence="high", doubt="", question="", assumptions=[])
# Each kind is rendered once with this number, which is then replaced.
N = "987654"


def write_set(project: Path, requirements: int) -> None:
    files = {path: companions.current(SpecSet({}), path) for path in GATED_HEADINGS}
    texts = _templates()
    for number in range(1, requirements + 1):
        group = ", ".join(f"FR-{one:03}" for one in range(number * 10 - 9, number * 10 + 1))
        links = {
            "FR": ("traces_from: []", f"traces_from: [{f'FR-{number // 2:03}' * (number > 1)}]"),
            "CMP": ("traces_from: []", f"traces_from: [{group}]"),
            "IF": ("provider: CMP-000", f"provider: CMP-{number + 1:03}"),
        }
        last = {"CMP": requirements // 10, "IF": requirements // 10 - 1}
        for prefix, text in texts.items():
            if number <= last.get(prefix, requirements):
                text = text.replace(*links.get(prefix, ("", "")))
                if number <= last["IF"]:
                    text = text.replace("depends_on: []", f"depends_on: [IF-{N}]")
                files[artifacts.path_of(f"{prefix}-{number:03}", "branch")] = text.replace(N, f"{number:03}")
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text, encoding="utf-8")


def _templates() -> dict[str, str]:
    def stamp(prefix: str) -> artifacts.Stamp:
        return artifacts.Stamp(f"{prefix}-{N}", "2026-01-01", SURE, "")

    common = {"id": "", "doubts": SURE}
    lending = Functional(
        **common,
        title=f"Lend a book at branch {N}",
        description=f"When a member borrows a book at branch {N}, the desk shall record the loan with its due date.",
        rationale=f"The librarians of branch {N} need to know who has each book, and until when.",
        fit_criterion=f"Each loan made at branch {N} can be read back with its due date after a restart.",
        tier="solution",
        priority="must",
        verification_method="test",
        sources=[],
        acceptance_criteria=[
            Criterion(
                name="A loan is kept",
                given=[f"a member at branch {N}"],
                when=["they borrow a book"],
                then=["it is on loan"],
            )
        ],
    )
    proof = StrategyItem(
        **common,
        title=f"Loans at branch {N}",
        description=f"Lends books at branch {N}, restarts the desk and reads the loans back.",
        covers=[f"FR-{N}"],
        verification_mode="test",
        test_level="integration",
        setup="A real store.",
        action="Lend, then restart.",
        observation="The loans are as they were.",
        level_rationale="A fake store would hide a lost write.",
        risk_level="medium",
        risk_rationale="A lost loan is a lost book.",
        enforcement="ci",
    )
    shelf = {
        **common,
        "title": f"Region {N}",
        "description": f"The loans of region {N}.",
        "rationale": "Regions differ.",
        "serves": [],
    }
    store = ComponentItem(
        **shelf, responsibility=f"Keeps the loans of region {N}.", boundary="internal", needs=[]
    )
    lookup = InterfaceItem(
        **shelf,
        provider="CMP-000",
        satisfies=[],
        operations=[
            OperationItem(name="find", summary="Gives the loan of a book.", interaction="synchronous")
        ],
        interaction="The caller waits.",
        error_modes=["The book is not on loan."],
    )
    return {
        "FR": artifacts.requirement(stamp("FR"), lending, []),
        "TS": artifacts.strategy(stamp("TS"), proof, {}),
        "CMP": artifacts.component(stamp("CMP"), store),
        "IF": artifacts.interface(stamp("IF"), lookup),
    }

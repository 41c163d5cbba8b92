"""Every key, read from the bindings themselves."""

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from .bench_screen import BenchScreen
from .browser import PAGING, Rows
from .cards.card_keys import CardKeys
from .cards.preview_pane import PreviewPane
from .cards.screen import CardsScreen
from .choice_view import ChoiceView
from .item_view import Hanging
from .lifecycle.approvals_pane import ApprovalsPane
from .lifecycle.decisions_pane import DecisionsPane
from .lifecycle.readiness_pane import ReadinessPane
from .lifecycle.runs_pane import RunsPane
from .lifecycle.screen import LifecycleScreen
from .lifecycle.timeline_pane import TimelinePane
from .living.doubts_screen import DoubtsScreen
from .living.trace_screen import TraceScreen
from .reader import Reader
from .set_screen import SetScreen
from .sign_off_pane import SignOffPane
from .start_screen import StartScreen
from .text import styled
from .words import Words


class HelpScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,question_mark,f1", "dismiss", "close")]

    def compose(self) -> ComposeResult:
        cards = {
            "Cards": CardsScreen.BINDINGS,
            "The card in hand": CardKeys.BINDINGS,
            "The plan's preview": PreviewPane.BINDINGS,
        }
        spec = {
            "Questions: type at any time, or choose with the arrows": [*Words.BINDINGS, *ChoiceView.BINDINGS],
            "Sign-off": [*Rows.BINDINGS, *PAGING, *SignOffPane.BINDINGS],
            "Panes": BenchScreen.BINDINGS,
            "The set on disk": SetScreen.BINDINGS,
            "A new brief": StartScreen.BINDINGS,
        }
        govern = {
            "Govern": LifecycleScreen.BINDINGS,
            "Runs": RunsPane.BINDINGS,
            "Decisions": DecisionsPane.BINDINGS,
            "Approvals": ApprovalsPane.BINDINGS,
            "Timeline": TimelinePane.BINDINGS,
            "Readiness": ReadinessPane.BINDINGS,
        }
        doubts, trace = {"In doubt": DoubtsScreen.BINDINGS}, {"The trace": TraceScreen.BINDINGS}
        by_screen: dict[type, dict[str, list[BindingType]]] = {
            SetScreen: {"The set on disk": SetScreen.BINDINGS},
            CardsScreen: cards,
            LifecycleScreen: govern,
            DoubtsScreen: doubts,
            TraceScreen: trace,
        }
        here = next(
            (by_screen[type(one)] for one in self.app.screen_stack[::-1] if type(one) in by_screen), spec
        )
        sections = {"Anywhere": self.app.BINDINGS, **here, **spec, **doubts, **trace, **cards, **govern}
        blocks: list[RenderableType] = []
        for title, bindings in sections.items():
            blocks += ["", styled((title, "bold"))]
            for binding in bindings:
                if isinstance(binding, Binding) and binding.description:
                    keys = binding.key.replace("question_mark", "?").replace("slash", "/").replace(",", " ")
                    words = binding.tooltip or binding.description.capitalize()
                    blocks.append(Hanging(styled((f"{keys:<20}", "blue")), styled(words)))
        reader = Reader(*blocks[1:])
        reader.can_focus = True
        with Vertical(classes="card") as card:
            card.border_title, card.border_subtitle = "Keys", "j/k scroll · esc close"
            yield reader

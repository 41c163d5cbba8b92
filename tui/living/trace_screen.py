"""Walks the chain, from a brief's words down to tests and files. It lies over the screen that opened it."""

from collections.abc import Iterator
from functools import partial

from textual.app import ComposeResult
from textual.screen import Screen

from ...core.errors import GateworkError
from ...core.living.chain import Chain, Node
from ...core.spec.review import ReviewItem
from ...core.workbench import Workbench
from ...validators.text import count, shorten
from ..blocks import hint
from ..crash import explained
from ..dialogs import TextDialog
from ..keys.keymap import key
from ..keys.reasons import Explaining, unless
from ..keys.table import GO, TRACE
from ..reloading import in_thread
from ..requests import DoubtsWanted
from ..widgets.key_bar import KeyBar
from ..widgets.panes import Listing
from ..widgets.status_line import Line, StatusLine, failure
from ..widgets.top_bar import TopBar
from . import trace_view
from .trace_view import Place

_STEPS_NAMED = 4
_LONGEST_NAME = 24


class TraceScreen(Explaining, Screen[None]):
    AUTO_FOCUS = "Rows"
    BINDINGS = [*TRACE, GO["doubts"], GO["reload"]]

    def __init__(self, workbench: Workbench, start: str) -> None:
        super().__init__()
        self._workbench = workbench
        self.listing, self._status_line = Listing(), StatusLine()
        self._chain = Chain((), ())
        self._items: dict[str, ReviewItem] = {}
        # The items walked to, the last being the one on show. A name that the chain lacks stands for them all.
        self._trail = [start]
        self._places: list[Place] = []

    @property
    def centre(self) -> Node | None:
        return self._chain.nodes.get(self._trail[-1])

    @property
    def place(self) -> Place | None:
        return self.listing.rows.among(self._places)

    def compose(self) -> ComposeResult:
        yield from (TopBar(self._workbench.project.name), self.listing, self._status_line, KeyBar())

    def on_mount(self) -> None:
        self.listing.entitle("Trace")
        self.action_reload()

    def on_option_list_option_highlighted(self) -> None:
        self._show_place()

    def on_option_list_option_selected(self) -> None:
        self.action_walk()

    def why_not(self, action: str) -> str:
        place = self.place
        reasons = {
            "walk": unless(place and place.node != self.centre, "The chain is already shown from here."),
            "step_back": unless(len(self._trail) > 1, "You have not walked anywhere yet."),
            "everything": unless(self.centre, "Every item is listed."),
            "doubts": unless(place and place.is_in_doubt, "This row is not in doubt.")
            or unless(self.app.check_action("change", ()), "The run on the board must be stopped first."),
        }
        return reasons.get(action, "")

    def action_walk(self) -> None:
        if self.place and self.place.node != self.centre:
            self._go_to(self.place.node.id)

    def action_step_back(self) -> None:
        self._show(in_hand=self._trail.pop())

    def action_everything(self) -> None:
        self._trail.append("")
        self._show(in_hand=self._trail[-2])

    def action_find(self) -> None:
        def find(typed: str | None) -> None:
            try:
                if typed:
                    self._go_to(self._chain.find(typed).id)
            except GateworkError as error:
                self.notify(str(error), severity="warning")

        self.app.push_screen(
            TextDialog("Trace from", "An artifact, a card, a test or a file.", "FR-001"), find
        )

    def action_doubts(self) -> None:
        if place := self.place:
            if place.link and place.link.is_suspect:
                self.post_message(DoubtsWanted(place.link.child, place.link.parent))
            else:
                self.post_message(DoubtsWanted(place.node.id, place.node.path))

    def action_reload(self) -> None:
        self.run_worker(partial(self._load, self.place.node.id if self.place else ""), exclusive=True)

    async def _load(self, in_hand: str) -> None:
        self._status_line.show([("▸ Reading…", "$primary")])
        try:
            self._chain = await in_thread(self._workbench.chain)
            self._items = {item.id: item for item in await in_thread(self._workbench.items)}
        except Exception as error:
            self._status_line.show(failure(explained(error)))
        else:
            self._show(in_hand)

    def _go_to(self, name: str) -> None:
        self._trail.append(name)
        self._show(name)

    def _show(self, in_hand: str) -> None:
        if centre := self.centre:
            above, below = trace_view.around(self._chain, centre)
            self._places = [*above, Place(centre), *below]
            title = f"{_short_name(centre)} ─ ↑ rests on {len(above)} ─ ↓ {len(below)} rest on it"
        else:
            self._places = [*map(Place, self._chain.nodes.values())]
            title = count(len(self._places), "item")
        if in_doubt := sum(place.is_in_doubt for place in self._places):
            title += f" ─ ? {in_doubt} in doubt"
        self.listing.entitle(f"Trace ─ {title}")
        names = [place.node.id for place in self._places]
        position = next((names.index(name) for name in (in_hand, self._trail[-1]) if name in names), 0)
        rows = [trace_view.row(place, is_centre=place.node == centre) for place in self._places]
        self.listing.rows.replace_rows(rows, position)
        self.call_after_refresh(self._centre_the_row)
        self._status_line.show(*self._status())
        self._show_place()

    def _centre_the_row(self) -> None:
        rows = self.listing.rows
        rows.scroll_to(y=rows.position - rows.size.height // 2, animate=False)

    def _show_place(self) -> None:
        if place := self.place:
            self.listing.reader.show(*trace_view.details(self._chain, place, self._items.get(place.node.id)))
        else:
            self.listing.reader.show(hint("There is nothing to trace yet."))
        self.refresh_bindings()

    def _status(self) -> Iterator[Line]:
        if len(self._trail) > 1:
            nodes = map(self._chain.nodes.get, self._trail[-_STEPS_NAMED:])
            text = " ▸ ".join(_short_name(node) if node else "all" for node in nodes)
        elif self.centre:
            text = (
                f"Above ● is what it rests on; below, what rests on it. {key('trace.walk')} walks to a row."
            )
        else:
            text = "Pick where to start."
        yield [(text, "dim")]
        if unreadable := self._chain.unreadable:
            yield [(f"! Links are missing: {', '.join(unreadable)} cannot be read.", "$warning")]


def _short_name(node: Node) -> str:
    name = trace_view.name_of(node)
    return shorten(name if node.kind == "source" else name.rpartition("/")[2], _LONGEST_NAME)

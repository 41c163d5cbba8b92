"""Walks the chain, from a brief's words down to tests and files. It lies over the screen that opened it."""

from functools import partial

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from ...core.errors import GateworkError
from ...core.living.chain import Chain, Node
from ...core.spec.review import ReviewItem
from ...core.workbench import Workbench
from ...validators.text import count, shorten, visible
from ..aside import aside
from ..dialogs import TextDialog
from ..keys.keymap import key
from ..keys.reasons import Explaining, unless
from ..keys.table import GO, TRACE
from ..pauses import in_words
from ..requests import DoubtsWanted
from ..text import Part, content, styled
from ..widgets.key_bar import KeyBar
from ..widgets.panes import Listing
from ..widgets.top_bar import TopBar
from . import trace_view
from .trace_view import Place

_STEPS_NAMED = 4


class TraceScreen(Explaining, Screen[None]):
    AUTO_FOCUS = "Rows"
    BINDINGS = [*TRACE, GO["doubts"], GO["reload"]]

    def __init__(self, workbench: Workbench, start: str) -> None:
        super().__init__()
        self._workbench, self.listing, self._standing = workbench, Listing(), Static(id="standing")
        self._chain, self._items = Chain((), ()), dict[str, ReviewItem]()
        # The items walked to, the last being the one on show. A name that the chain lacks stands for them all.
        self._trail = [start]
        self._places: list[Place] = []

    @property
    def centre(self) -> Node | None:
        return self._chain.nodes.get(self._trail[-1])

    @property
    def place(self) -> Place | None:
        return self._places[self.listing.rows.highlighted or 0] if self._places else None

    def compose(self) -> ComposeResult:
        yield from (TopBar(self._workbench.project.name), self.listing, self._standing, KeyBar())

    def on_mount(self) -> None:
        self.listing.border_title, self.listing.border_subtitle = (
            "Trace",
            f"{key('text.page_down', 'text.page_up')} scroll",
        )
        self.action_reload()

    def on_option_list_option_highlighted(self) -> None:
        self._read()

    def on_option_list_option_selected(self) -> None:
        self.action_walk()

    def why_not(self, action: str) -> str:
        place = self.place
        reasons = {
            "walk": unless(place and place.node != self.centre, "The chain is already shown from here."),
            "step_back": unless(self._trail[1:], "You have not walked anywhere yet."),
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
                self.notify(visible(str(error)), severity="warning", markup=False)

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
        self._standing.update(content(("▸ Reading…", "$primary")))
        try:
            self._chain = await aside(self._workbench.chain)
            self._items = {item.id: item for item in await aside(self._workbench.items)}
        except Exception as error:
            self._standing.update(content((f"✗ {in_words(error)}", "$error")))
        else:
            self._show(in_hand)

    def _go_to(self, name: str) -> None:
        self._trail.append(name)
        self._show(name)

    def _show(self, in_hand: str) -> None:
        if centre := self.centre:
            above, below = trace_view.around(self._chain, centre)
            self._places = [*above, Place(centre), *below]
            title = f"{_short(centre)} ─ ↑ rests on {len(above)} ─ ↓ {len(below)} rest on it"
        else:
            self._places = [*map(Place, self._chain.nodes.values())]
            title = count(len(self._places), "item")
        doubted = sum(one.is_in_doubt for one in self._places)
        self.listing.border_title = content(f"Trace ─ {title}" + f" ─ ? {doubted} in doubt" * bool(doubted))
        names = [one.node.id for one in self._places]
        position = next((names.index(one) for one in (in_hand, self._trail[-1]) if one in names), 0)
        rows = [trace_view.row(one, is_centre=one.node == centre) for one in self._places]
        self.listing.rows.replace_rows(rows, position)
        self.call_after_refresh(self._centre_the_row)
        self._standing.update(content(*self._whereabouts()))
        self._read()

    def _centre_the_row(self) -> None:
        rows = self.listing.rows
        rows.scroll_to(y=(rows.highlighted or 0) - rows.size.height // 2, animate=False)

    def _read(self) -> None:
        if place := self.place:
            self.listing.reader.show(*trace_view.details(self._chain, place, self._items.get(place.node.id)))
        else:
            self.listing.reader.show(styled(("There is nothing to trace yet.", "dim")))
        self.refresh_bindings()

    def _whereabouts(self) -> list[Part]:
        nodes = map(self._chain.nodes.get, self._trail[-_STEPS_NAMED:])
        trail = " ▸ ".join(_short(node) if node else "all" for node in nodes)
        hint = (
            f"Above ● is what it rests on; below, what rests on it. {key('trace.walk')} walks to a row."
            if self.centre
            else "Pick where to start."
        )
        parts: list[Part] = [(trail if self._trail[1:] else hint, "dim")]
        if unreadable := self._chain.unreadable:
            parts.append((f"\n! Links are missing: {', '.join(unreadable)} cannot be read.", "$warning"))
        return parts


def _short(node: Node) -> str:
    return shorten(
        trace_view.name_of(node).rpartition("/")[2] if node.kind != "source" else trace_view.name_of(node), 24
    )

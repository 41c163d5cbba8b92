"""What is in doubt: each change beside the text that rests on it. It lies over the set or the board."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from ...core.living.doubts import Doubt
from ...core.workbench import Workbench
from ...validators.text import count, shorten
from ..cards.evidence_view import verdict
from ..cards.standing import Line, press
from ..dialogs import ReadingDialog
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import DIFF, DOUBTS, GO, PANE, TEXT
from ..pauses import in_words
from ..requests import ChangeWanted, DoubtsWanted, TraceWanted
from ..text import content, styled
from ..widgets.diff_keys import DiffKeys
from ..widgets.key_bar import KeyBar
from ..widgets.panes import Pane
from ..widgets.reader import Reader
from ..widgets.rows import Rows
from ..widgets.top_bar import NARROW_BELOW, TopBar
from . import doubt_view
from .reading_pane import ReadingPane
from .request_dialogs import revision_dialog
from .sign_dialog import SignDoubtsDialog

_OF_THE_SPEC = ("edit", "link")


class DoubtsScreen(DiffKeys, Screen[None]):
    AUTO_FOCUS = "Rows"
    BINDINGS = [
        *DOUBTS,
        GO["trace"],
        GO["reload"],
        replace(PANE["next"], action="app.focus_next"),
        *DIFF,
        *TEXT,
    ]

    def __init__(self, workbench: Workbench, wanted: DoubtsWanted, *, has_model: bool) -> None:
        super().__init__()
        self._workbench, self._has_model = workbench, has_model
        self._wanted: DoubtsWanted | None = wanted
        self._listing, self.rows, self._standing = Pane(), Rows(), Static(id="standing")
        self._cause, self._subject = ReadingPane(), ReadingPane()
        self._doubts: list[Doubt] = []
        self._marked: set[tuple[str, ...]] = set()
        self._is_read, self._doing, self._ending = False, "", Line()

    @property
    def doubt(self) -> Doubt | None:
        return self._doubts[self.rows.highlighted or 0] if self._doubts else None

    def compose(self) -> ComposeResult:
        yield TopBar(self._workbench.project.name)
        with self._listing.add_class("-doubts"):
            yield self.rows
        yield from (Horizontal(self._cause, self._subject, id="beside"), self._standing, KeyBar())

    def on_mount(self) -> None:
        self.action_reload()

    def on_resize(self) -> None:
        self._draw()

    def on_option_list_option_highlighted(self) -> None:
        self._draw()

    @property
    def diff_reader(self) -> Reader:
        return self._cause.reader

    def why_not(self, action: str) -> str:
        if action in ("dismiss", "page"):
            return ""
        if self._doing:
            return f"{self._doing} is not finished yet."
        if (doubt := self.doubt) is None:
            return unless(action == "reload", "Nothing is in doubt.")
        code = f"Changed code cannot be signed. {key('doubts.verify')} runs its evidence again."
        is_any_of_the_spec = any(one.kind in _OF_THE_SPEC for one in self._doubts)
        reasons = {
            "sign": unless(self._chosen(), code),
            "mark": unless(doubt.kind != "code", code) or unless(self._doubts[1:], "It is the only one."),
            "revise": unless(
                doubt.kind in _OF_THE_SPEC and doubt.text, "Only an item of the spec has an author."
            ),
            "verify": unless(doubt.kind == "code", "That is for code that has changed."),
            "build": unless(doubt.kind == "requirement", "That is for a card whose requirement has changed."),
            "follow": unless(is_any_of_the_spec, "No item of the spec is in doubt."),
            "trace": unless(doubt.kind != "baseline", "This is about the whole set, not one item."),
        }
        return reasons.get(action) or super().why_not(action)

    def action_mark(self) -> None:
        if doubt := self.doubt:
            self._marked ^= {doubt.key}
            self._list(min((self.rows.highlighted or 0) + 1, len(self._doubts) - 1))

    def action_sign(self) -> None:
        chosen = self._chosen()

        def sign(note: str | None) -> None:
            if note is not None:
                self._work("Signing", partial(self._sign, chosen, note))

        self.app.push_screen(SignDoubtsDialog(chosen), sign)

    def action_revise(self) -> None:
        if (doubt := self.doubt) is None:
            return

        def send(words: str | None) -> None:
            if words is not None:
                self.post_message(ChangeWanted(words or None, [doubt.subject]))

        self.app.push_screen(revision_dialog(doubt, has_model=self._has_model), send)

    def action_follow(self) -> None:
        def follow(agrees: bool | None) -> None:
            if agrees:
                self.post_message(ChangeWanted())

        how = (
            "An analyst reads each item in doubt, and those that no longer hold go back to their authors."
            if self._has_model
            else "With no model to judge them, the items in doubt are taken to hold, and marked for you to read."
        )
        said = styled(f"{how} Nothing is written until you sign the diff.")
        self.app.push_screen(ReadingDialog("Follow every edit through?", [said], "go", is_long=False), follow)

    def action_verify(self) -> None:
        self._work("Running the evidence again", self._verify)

    def action_build(self) -> None:
        self.app.call_later(self.app.run_action, "cards('build')")

    def action_trace(self) -> None:
        if doubt := self.doubt:
            self.post_message(TraceWanted(doubt.subject if doubt.now else ""))

    def action_page(self, direction: int) -> None:
        is_on_cause = self._cause.has_focus_within or not self._subject.display
        (self._cause if is_on_cause else self._subject).reader.page(direction)

    def action_reload(self) -> None:
        self._work("Reading", None)

    def _chosen(self) -> list[Doubt]:
        in_hand = [self.doubt] if self.doubt and self.doubt.kind != "code" else []
        return [one for one in self._doubts if one.key in self._marked] or in_hand

    async def _sign(self, chosen: list[Doubt], note: str) -> None:
        await self._workbench.sign(chosen, note=note)
        self._ending = [
            (f"✓ On record: {shorten(', '.join(one.subject for one in chosen), 60)}\n", "$success")
        ]

    async def _verify(self) -> None:
        found = await self._workbench.verify()
        self.app.push_screen(ReadingDialog(f"Verify ─ {found.verdict}", verdict(found)))

    def _work(self, doing: str, job: Callable[[], Awaitable[None]] | None) -> None:
        """Does the job, then shows what is in doubt afterwards, whether or not it failed."""

        async def work() -> None:
            for step in filter(None, (job, self._read)):
                try:
                    await step()
                except Exception as error:
                    self._ending = [(f"✗ {in_words(error)}\n", "$error")]
            self._doing = ""
            self._draw()

        self._doing, self._ending = doing, []
        self._draw()
        self.run_worker(work)

    async def _read(self) -> None:
        self._doubts, self._is_read = await self._workbench.doubts(), True
        self._marked &= {one.key for one in self._doubts}
        wanted, self._wanted = self._wanted, None
        self._list(_place_of(wanted, self._doubts) if wanted else None)

    def _list(self, highlighted: int | None) -> None:
        rows = [doubt_view.row(one, is_marked=one.key in self._marked) for one in self._doubts]
        self.rows.replace_rows(rows or [content(("✓ Nothing is in doubt.", "$success"))], highlighted)
        self._draw()

    def _draw(self) -> None:
        doubt, place = self.doubt, f" ─ {(self.rows.highlighted or 0) + 1} of {len(self._doubts)}"
        self._listing.border_title = "In doubt" + place * bool(doubt)
        self._listing.border_subtitle = f"{len(self._marked)} marked" * bool(self._marked)
        self._cause.display = self._is_read
        is_narrow = self.size.width < NARROW_BELOW
        # An edit's diff is of the item itself, and so needs the room more than its text does.
        is_alone = doubt is None or doubt.kind == "baseline" or (doubt.kind == "edit" and doubt.diff)
        self._subject.display = not is_alone
        if doubt:
            title = "No baseline" if doubt.kind == "baseline" else f"What changed in {doubt.cause}"
            self._cause.show(title, doubt_view.cause(doubt, is_terse=not is_alone and is_narrow))
            says = "says" if doubt.kind in _OF_THE_SPEC else "proved"
            self._subject.show(f"What {doubt.subject} {says}", doubt_view.subject(doubt))
        else:
            said = "Every artifact says what was signed, and all evidence is of the files as they are."
            self._cause.show("", [styled((said, "dim"))])
        now = [(f"▸ {self._doing}…", "$primary")] if self._doing else [*self._ending, *self._way_on()]
        self._standing.update(content(*now))
        self.refresh_bindings()

    def _way_on(self) -> Line:
        if (doubt := self.doubt) is None:
            return press("doubts.back", "go back")
        asked = (f"{doubt_view.question(doubt)} ", "bold")
        if self._marked:
            return [asked, *press("doubts.sign", f"sign the {count(len(self._marked), 'marked item')}")]
        if doubt.kind == "code":
            return [asked, *press("doubts.verify", "verify")]
        otherwise = {
            "link": press("doubts.revise", "revise"),
            "requirement": press("doubts.build", "rebuild"),
        }
        return [
            asked,
            *press("doubts.sign", doubt_view.WORDINGS[doubt.kind].verb),
            *otherwise.get(doubt.kind, []),
        ]


def _place_of(wanted: DoubtsWanted, doubts: list[Doubt]) -> int:
    ranks = [(one.subject == wanted.subject, one.cause == wanted.cause) for one in doubts]
    return ranks.index(max(ranks)) if ranks else 0

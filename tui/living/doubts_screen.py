"""What is in doubt: each change beside the text that rests on it. It lies over the set or the board."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen

from ...core.living.doubts import Doubt
from ...core.workbench import Workbench
from ...validators.text import count, shorten
from ..blocks import hint
from ..cards.evidence_view import verdict_dialog
from ..crash import explained
from ..dialogs import ReadingDialog
from ..keys.keymap import key
from ..keys.reasons import unless
from ..keys.table import DIFF, DOUBTS, GO, PANE, TEXT
from ..requests import ChangeWanted, DoubtsWanted, TraceWanted
from ..text import content, styled
from ..widgets.diff_keys import DiffKeys
from ..widgets.key_bar import KeyBar
from ..widgets.panes import Pane, ReadingPane
from ..widgets.reader import Reader
from ..widgets.rows import Rows
from ..widgets.status_line import Line, StatusLine, failure, press
from ..widgets.top_bar import NARROW_BELOW, TopBar
from . import doubt_view
from .doubt_dialogs import SignDoubtsDialog, revision_dialog

_OF_THE_SPEC = ("edit", "link")
_ALL_IS_WELL = "Every artifact says what was signed, and all evidence is of the files as they are."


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
        self._listing, self.rows, self._status_line = Pane(), Rows(), StatusLine()
        self._cause, self._subject = ReadingPane(), ReadingPane()
        self._doubts: list[Doubt] = []
        self._marked: set[tuple[str, ...]] = set()
        self._is_read = False
        self._doing = ""
        self._ending: list[Line] = []

    @property
    def doubt(self) -> Doubt | None:
        return self.rows.among(self._doubts)

    def compose(self) -> ComposeResult:
        yield TopBar(self._workbench.project.name)
        with self._listing.add_class("-doubts"):
            yield self.rows
        yield from (Horizontal(self._cause, self._subject, id="beside"), self._status_line, KeyBar())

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
        unsignable = f"Changed code cannot be signed. {key('doubts.verify')} runs its evidence again."
        is_any_of_the_spec = any(other.kind in _OF_THE_SPEC for other in self._doubts)
        reasons = {
            "sign": unless(self._chosen(), unsignable),
            "mark": unless(doubt.kind != "code", unsignable)
            or unless(len(self._doubts) > 1, "It is the only one."),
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
            self._list(self.rows.position + 1)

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
        text = styled(f"{how} Nothing is written until you sign the diff.")
        self.app.push_screen(ReadingDialog("Follow every edit through?", [text], "go", is_long=False), follow)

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
        return [doubt for doubt in self._doubts if doubt.key in self._marked] or in_hand

    async def _sign(self, chosen: list[Doubt], note: str) -> None:
        await self._workbench.sign(chosen, note=note)
        subjects = shorten(", ".join(doubt.subject for doubt in chosen), 60)
        self._ending = [[(f"✓ On record: {subjects}", "$success")]]

    async def _verify(self) -> None:
        self.app.push_screen(verdict_dialog(await self._workbench.verify()))

    def _work(self, doing: str, job: Callable[[], Awaitable[None]] | None) -> None:
        """Does the job, then shows what is in doubt afterwards, whether or not it failed."""

        async def work() -> None:
            for step in filter(None, (job, self._read)):
                try:
                    await step()
                except Exception as error:
                    self._ending = [failure(explained(error))]
            self._doing = ""
            self._draw()

        self._doing, self._ending = doing, []
        self._draw()
        self.run_worker(work)

    async def _read(self) -> None:
        self._doubts, self._is_read = await self._workbench.doubts(), True
        self._marked &= {doubt.key for doubt in self._doubts}
        wanted, self._wanted = self._wanted, None
        self._list(_position_of(wanted, self._doubts) if wanted else None)

    def _list(self, position: int | None) -> None:
        rows = [doubt_view.row(doubt, is_marked=doubt.key in self._marked) for doubt in self._doubts]
        self.rows.replace_rows(rows or [content(("✓ Nothing is in doubt.", "$success"))], position)
        self._draw()

    def _draw(self) -> None:
        self._cause.display = self._is_read
        if doubt := self.doubt:
            marked = f"{len(self._marked)} marked" if self._marked else ""
            self._listing.label(
                f"In doubt ─ {self.rows.position + 1} of {len(self._doubts)}", footnote=marked
            )
            self._draw_doubt(doubt)
        else:
            self._listing.label("In doubt")
            self._subject.display = False
            self._cause.label("")
            self._cause.reader.show(hint(_ALL_IS_WELL))
        if self._doing:
            self._status_line.show([(f"▸ {self._doing}…", "$primary")])
        else:
            self._status_line.show(*self._ending, self._way_on())
        self.refresh_bindings()

    def _draw_doubt(self, doubt: Doubt) -> None:
        # An edit's diff is of the item itself, and so needs the room more than its text does.
        has_subject = not (doubt.kind == "baseline" or (doubt.kind == "edit" and doubt.diff))
        self._subject.display = has_subject
        is_terse = has_subject and self.size.width < NARROW_BELOW
        self._cause.label("No baseline" if doubt.kind == "baseline" else f"What changed in {doubt.cause}")
        self._cause.reader.show(*doubt_view.cause(doubt, is_terse=is_terse))
        self._subject.label(f"What {doubt.subject} {'says' if doubt.kind in _OF_THE_SPEC else 'proved'}")
        self._subject.reader.show(*doubt_view.subject(doubt))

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


def _position_of(wanted: DoubtsWanted, doubts: list[Doubt]) -> int:
    ranks = [(doubt.subject == wanted.subject, doubt.cause == wanted.cause) for doubt in doubts]
    return ranks.index(max(ranks)) if ranks else 0

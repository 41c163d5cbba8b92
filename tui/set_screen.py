"""The set on disk: its files, searched or narrowed to the review queue, and what the rules find in them."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Input

from ..core.checking import CheckReport
from ..core.errors import GateworkError
from ..core.living.doubts import Doubt
from ..core.reports import ProjectStatus
from ..core.spec.review import ReviewItem
from ..core.workbench import Workbench
from ..core.workspace.editor import edit_file
from ..validators.kinds import STAGE_TITLES, STAGES
from ..validators.text import count, shorten
from .blocks import Blocks, bullet, hint
from .dialogs import ReadingDialog
from .editing import outside
from .item_view import diff_view, legend, open_questions
from .keys.keymap import key
from .keys.reasons import Explaining, unless
from .keys.table import GO, SET
from .project import count_cards, count_in_doubt, finished_stages
from .reloading import in_thread
from .requests import DoubtsWanted, TraceWanted
from .spec.findings_pane import FindingsPane
from .text import complain, styled
from .widgets.browser import Browser
from .widgets.key_bar import KeyBar
from .widgets.top_bar import TopBar

_FIRST_IN_THE_FOOTER = (
    *(SET["fix"], SET["migrate"], GO["doubts"], GO["change"], GO["trace"]),
    *(SET["search"], SET["edit"], SET["cards"], SET["build"]),
)


class SetScreen(Explaining, Screen[None]):
    AUTO_FOCUS = "Browser Rows"
    # A key that is named twice has its first place in the footer.
    BINDINGS = [*dict.fromkeys((*_FIRST_IN_THE_FOOTER, *GO, *SET))]

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self._workbench, self._top_bar = workbench, TopBar(workbench.project.name)
        self.browser, self.findings = Browser(as_diff=False), FindingsPane("Findings")
        self._search = Input(placeholder="Search", compact=True)
        self._search.display = self._search.cursor_blink = False
        self._items: Sequence[ReviewItem] = ()
        self._overview: Sequence[RenderableType] = ()
        self._doubts: Sequence[Doubt] = ()
        self._can_fix = self._can_migrate = self._is_queue = False

    @property
    def _in_hand(self) -> str:
        if self.findings.has_focus_within and (finding := self.findings.rule_finding):
            return finding.artifact_id or ""
        return self.browser.item.id if self.browser.item else ""

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self.browser, self.findings, self._search)
        yield KeyBar()

    def on_mount(self) -> None:
        self.action_reload()

    def why_not(self, action: str) -> str:
        has_file = self.browser.item or self.findings.has_focus_within
        reasons = {
            "doubts": unless(self._doubts, "Nothing is in doubt."),
            "fix": unless(self._can_fix, "Every derived file is up to date."),
            "migrate": unless(self._can_migrate, "The set has no older shapes."),
            "edit": unless(has_file, f"This is the overview. {key('list.next')} goes to the first file."),
        }
        return reasons.get(action, "")

    def on_input_changed(self) -> None:
        self._show()

    def on_input_submitted(self) -> None:
        self.browser.rows.focus()

    def on_findings_pane_chosen(self) -> None:
        if (finding := self.findings.rule_finding) is None:
            return
        if doubt := next((doubt for doubt in self._doubts if doubt.message == finding.message), None):
            self.post_message(DoubtsWanted(doubt.subject, doubt.cause))
        else:
            self.action_show_all()
            self.browser.show_line(finding.path, finding.line)

    def action_doubts(self) -> None:
        self.post_message(DoubtsWanted(self._in_hand, self._in_hand))

    def action_trace(self) -> None:
        self.post_message(TraceWanted(self._in_hand))

    def action_search(self) -> None:
        self._search.display = True
        self.set_focus(self._search)

    def action_review_queue(self) -> None:
        self._is_queue = not self._is_queue
        self._show()

    def action_show_all(self) -> None:
        with self.prevent(Input.Changed):
            self._search.value = ""
        self._search.display = self._is_queue = False
        self._show()
        self.browser.rows.focus()

    def action_source(self) -> None:
        self.browser.action_toggle_diff()

    def action_edit(self) -> None:
        if self.findings.has_focus_within and (finding := self.findings.rule_finding):
            path, line = finding.path, finding.line
        elif item := self.browser.item:
            path, line = item.path, self.browser.marked_line
        else:
            return
        outside(self, partial(edit_file, self._workbench.project / path, line))
        self.action_reload()

    def action_reload(self) -> None:
        self._work(None)

    def action_fix(self) -> None:
        async def fix() -> None:
            self.notify(f"Rebuilt {count(len(await self._workbench.fix()), 'file')}.")

        self._work(fix)

    def action_migrate(self) -> None:
        async def migrate() -> None:
            migration = await self._workbench.preview_migration()
            title = f"Migrate {count(len(migration.changes), 'file')} ─ diff {migration.digest[:8]}"
            diffs = (block for change in migration.changes for block in diff_view(change))
            if migration.changes and await self.app.push_screen_wait(ReadingDialog(title, diffs, "sign")):
                await self._workbench.migrate(migration)

        self._work(migrate)

    def _work(self, job: Callable[[], Awaitable[None]] | None) -> None:
        """Does the job, then shows the set as it is afterwards."""

        async def work() -> None:
            try:
                if job:
                    await job()
                await self._load()
            except GateworkError as error:
                complain(self, str(error))

        self.run_worker(work, group="set")

    async def _load(self) -> None:
        """The files show first, and what takes longer to work out follows."""
        workbench = self._workbench
        status, self._items = await workbench.status(), await workbench.items()
        self._top_bar.show_goal(status.product or workbench.project.name)
        self._top_bar.show_spend(status.run)
        self._show()
        self._top_bar.show_stages(await finished_stages(workbench, status))
        report = await workbench.check()
        self._doubts = await in_thread(workbench.doubts)
        commands = [finding.fix for finding in report.findings if finding.fix.startswith("run `gatework")]
        self._can_fix = any("--fix" in command for command in commands)
        self._can_migrate = any("migrate" in command for command in commands)
        self._overview = [
            *_cautions(self._doubts, can_migrate=self._can_migrate),
            *_overview(status, report, count_cards(workbench.project)),
            *legend(self._items),
        ]
        self.findings.show([], report.findings)
        self.findings.set_class(not report.findings, "-empty")
        self.refresh_bindings()
        self._show()

    def _show(self) -> None:
        words = self._search.value.casefold().split()
        queue = [item for item in self._items if item.confidence == "low"]
        items = [item for item in (queue if self._is_queue else self._items) if _holds(item, words)]
        is_narrowed = self._is_queue or words
        if is_narrowed:
            name = "Review queue" if self._is_queue else "Search"
            self.browser.label(f"{name} ─ {len(items)} of {len(self._items)}")
        else:
            counts = {"in doubt": count_in_doubt(self._doubts), "of low confidence": len(queue)}
            self.browser.label("The set in .sdlc", *(f" ─ {n} {what}" for what, n in counts.items() if n))
        self.browser.show(self._overview, items)
        if is_narrowed and items and not self.browser.item:
            self.browser.select(items[0].id)


def _holds(item: ReviewItem, words: Sequence[str]) -> bool:
    return all(word in f"{item.id} {item.text}".casefold() for word in words)


def _cautions(doubts: Sequence[Doubt], *, can_migrate: bool) -> Blocks:
    look = key("go.doubts")
    if causes := ", ".join(dict.fromkeys(doubt.cause for doubt in doubts if doubt.cause)):
        caution = f"{len(doubts)} in doubt, after a change to {shorten(causes, 60)}. Press {look} to look."
        yield styled((caution, "bold yellow"))
    elif doubts:
        yield styled(
            (f"This set has no baseline, so edits go unnoticed. Press {look} to sign one.", "yellow")
        )
    if can_migrate:
        caution = f"This set has older shapes. Press {key('set.migrate')} to upgrade them."
        yield styled((caution, "bold yellow"))


def _overview(status: ProjectStatus, report: CheckReport, cards: int) -> Blocks:
    summaries = {stage.stage: stage.summary for stage in status.stages}
    for stage in STAGES:
        summary = summaries.get(stage, f"not written yet; press {key('set.go_on')} to go on")
        yield bullet((f"{STAGE_TITLES[stage]:<14}", "bold"), summary)
    board = (
        f"{cards} planned; press {key('set.cards')} for the board"
        if cards
        else f"none yet; press {key('set.build')} to plan and build them"
    )
    yield bullet((f"{'Cards':<14}", "bold"), board)
    for name, (covered, total) in report.coverage.items():
        yield styled((f"{covered} of {total} {name}", "dim" if covered == total else "yellow"))
    if any(stage.review_queue for stage in status.stages):
        yield hint(
            f"\n? Its author was unsure of it.  ✓ You accepted it even so.\n{key('set.queue')} lists them. "
            f"When you are sure of one, raise its confidence with {key('set.edit')}."
        )
    if (run := status.run) and run.spend.tokens:
        yield styled(
            (f"\nThe last run spent {run.spend.cost}", "bold blue"),
            (f"  {key('go.govern')} shows it by role", "dim"),
        )
    yield from open_questions(status.open_questions)

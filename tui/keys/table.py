"""Every key that can be remapped. The footer, the help and docs/keys.md are all read from here.

An ID is `section.name`. People keep IDs in their settings, so one is never renamed.
"""

from collections.abc import Iterator
from dataclasses import replace

from textual.binding import Binding


class Section:
    """Where it is `over_text`, a box has the focus or may have, and so letters cannot be keys."""

    def __init__(self, name: str, title: str, *keys: Binding, over_text: bool = False) -> None:
        self.name, self.title, self.over_text = name, title, over_text
        self._keys = [replace(key, id=f"{name}.{key.id}") for key in keys]
        # Two actions that take turns on one key share its ID, and the first speaks for both.
        self.by_id: dict[str, Binding] = {}
        for key in self._keys:
            self.by_id.setdefault(str(key.id), key)

    def __iter__(self) -> Iterator[Binding]:
        return iter(self._keys)

    def __getitem__(self, name: str) -> Binding:
        return self.by_id[f"{self.name}.{name}"]


def _key(
    name: str, keys: str, about: str, label: str = "", action: str = "", *, first: bool = False
) -> Binding:
    """One with a `label` shows in the footer. One that goes `first` is taken before the focus sees it."""
    words = label or name.replace("_", " ")
    return Binding(keys, action or name, words, bool(label), priority=first, tooltip=about, id=name)


APP = Section(
    "app",
    "Anywhere",
    _key("help", "question_mark,f1", "Show every key, and why some are disabled", "help"),
    _key("commands", "ctrl+p", "Search the commands and themes", action="command_palette", first=True),
    _key("theme", "ctrl+t", "Change to the next theme, and remember it", action="next_theme"),
    _key("quit", "ctrl+q,q", "Quit; an unfinished run is kept", "quit"),
)
LIST = Section(
    "list",
    "Lists",
    _key("next", "j", "Next item", "item", "cursor_down"),
    _key("previous", "k", "Previous item", action="cursor_up"),
)
TEXT = Section(
    "text",
    "The text beside a list",
    _key("page_down", "J,pagedown,ctrl+d", "Scroll the text down", action="page(1)", first=True),
    _key("page_up", "K,pageup,ctrl+u", "Scroll the text up", action="page(-1)", first=True),
)
DIFF = Section(
    "diff",
    "Diffs",
    _key("search", "slash", "Search the diff; at a sign-off, every item's", "search"),
    _key("next_match", "n", "Next match", "match", "match(1)"),
    _key("previous_match", "N", "Previous match", action="match(-1)"),
    _key("next_hunk", "right_square_bracket", "Next hunk", "hunk", "hunk(1)"),
    _key("previous_hunk", "left_square_bracket", "Previous hunk", action="hunk(-1)"),
    _key("split", "vertical_line", "Switch between side by side and unified"),
)
PANE = Section(
    "pane",
    "Panes",
    *(_key(str(n), str(n), f"Go to pane {n}", action=f"pane({n - 1})") for n in range(1, 6)),
    _key("next", "tab", "Next pane", action="turn(1)"),
    _key("previous", "shift+tab", "Previous pane", action="turn(-1)"),
    _key("zoom", "z", "Give this pane the whole screen, or take it back"),
)
START = Section(
    "start",
    "The start",
    _key("adopt", "ctrl+r", "Draft a spec from the code that is here", "adopt the code"),
    _key("quick", "ctrl+g", "Fix a bug, or do a small job, as one card", "quick job"),
    _key("edit", "ctrl+o", "Write the idea in $EDITOR", "write in $EDITOR"),
    _key("back", "escape", "Go back to the set", action="app.home"),
    over_text=True,
)
QUESTION = Section(
    "question",
    "A question",
    _key("previous", "up", "Previous option", "option", "move(-1)", first=True),
    _key("next", "down", "Next option", action="move(1)", first=True),
    _key("why", "ctrl+y", "Say what hangs on this answer", "why", first=True),
    _key("later", "ctrl+l", "Leave this as an open question", "later", "defer"),
    _key("all_later", "ctrl+r", "Leave all the rest open", action="defer(True)"),
    _key("back", "escape", "Answer the previous question again", "back"),
    _key("read_on", "pagedown", "Scroll a long question down", "read on", "page(1)", first=True),
    _key("read_back", "pageup", "Scroll a long question up", action="page(-1)", first=True),
    over_text=True,
)
SIGN_OFF = Section(
    "sign_off",
    "Sign-off",
    _key("sign", "A", "Sign this diff, or write it as drafts, after one more key", "sign off"),
    _key("accept", "space", "Mark this item as read, and go to the next", "accept"),
    _key("correct", "c", "Say what is wrong; only this item goes back", "correct"),
    _key("add", "a", "Add a requirement that is missing"),
    _key("edit", "e", "Edit this item in $EDITOR", "edit"),
    _key("drop", "x", "Leave this item out, or bring it back", "drop"),
    _key("diff", "d", "Switch between the diff and the rendered text", "diff", "toggle_diff"),
)
SET = Section(
    "set",
    "The set",
    _key("fix", "f", "Rebuild the derived files that are out of date", "fix"),
    _key("migrate", "m", "Upgrade older shapes, by diff and sign-off", "migrate"),
    _key("search", "slash", "Show only the files that hold these words", "search"),
    _key("edit", "e", "Open this file, or this finding's line, in $EDITOR", "edit"),
    _key("cards", "c", "Go to the board of cards", "cards", "app.cards"),
    _key("build", "b", "Build the cards; plan them first if need be", "build", "app.cards('build')"),
    _key("queue", "r", "Show only the review queue, or everything again", "queue", "review_queue"),
    _key("new", "n", "Add a brief to this set, or import another tool's files", "new", "app.new_brief"),
    _key("source", "d", "Switch between the rendered text and its source"),
    _key("go_on", "g", "Go on with the spec stages that have work left", action="app.go_on"),
    _key("plan", "p", "Split the spec into cards", action="app.cards('plan')"),
    _key("release", "R", "Prepare the release, on the board", action="app.cards('release')"),
    _key("show_all", "escape", "End a search, or leave the review queue"),
)
GO = Section(
    "go",
    "From the set and the board",
    _key("doubts", "w", "See what is in doubt, and sign it or have it revised", "doubts"),
    _key("change", "C", "Ask for a change; only what it touches is revised", "change", "app.change"),
    _key("trace", "t", "Walk up and down the chain from this item", "trace"),
    _key("govern", "G", "Past runs, decisions, approvals, the timeline, readiness", "govern", "app.govern"),
    _key("quick", "F", "Fix a bug, or do a small job, as one card", "quick job", "app.quick"),
    _key("decisions", "D", "Add, resolve or waive decisions", action="app.govern('Decisions')"),
    _key("approvals", "P", "See and give approvals and grants", action="app.govern('Approvals')"),
    _key("timeline", "T", "See the run's history, and roll it back", action="app.govern('Timeline')"),
    _key("readiness", "Y", "See how ready the release is", action="app.govern('Readiness')"),
    _key("reload", "ctrl+r", "Read the files again, on any screen that shows them"),
)
PREVIEW = Section(
    "preview",
    "The plan's preview",
    _key("correct", "c", "Say what is wrong with this card, or with the whole plan", "correct"),
    _key("edit", "e", "Edit this card in $EDITOR", "edit"),
    _key("drop", "x", "Leave this card out, or bring it back", "drop"),
    _key("drop", "x", "Bring a dropped card back", "restore", "restore"),
    _key("accept", "A", "Accept the plan, after one more key", "accept"),
)
BOARD = Section(
    "board",
    "The board",
    _key("answer", "a", "Answer this card's question, or else the oldest", "answer"),
    _key("build", "b", "Build the cards; plan them first if need be", "build"),
    _key("build_one", "B", "Build this card and what it needs"),
    _key("plan", "p", "Make cards for what none covers, and preview those not begun"),
    _key("verify", "v", "Run the evidence of every built card again"),
    _key("land", "L", "Merge the finished cards into your branch, after a last look", "land"),
    _key("release", "R", "Build what is left, review and document it, and sign it", "release"),
    _key("stop", "S", "Stop the run; it is kept", "stop"),
    _key("next_tab", "l,right", "Next tab: evidence, findings, diff or hand-back", action="tab(1)"),
    _key("previous_tab", "h,left", "Previous tab", action="tab(-1)"),
    _key("diff", "d", "Show this card's tests and code"),
    _key("back", "escape", "Go back to the board, and from there to the set", "back"),
)
CARD = Section(
    "card",
    "The card in hand",
    _key("steer", "s", "Give this card's agents a note that binds them", "steer"),
    _key("rerun", "r", "Take this card back to a stage", "rerun"),
    _key("park", "x", "Stop work on this card and keep it, or let it go on", "park"),
    _key("park", "x", "Let a parked card go on", "unpark", "unpark"),
    _key("shell", "o", "Open $SHELL in this card's worktree"),
    _key("edit", "e", "Open this card's worktree in $EDITOR"),
    _key("copy_path", "c", "Copy the path of its worktree, if the terminal allows (OSC 52)"),
)
DOUBTS = Section(
    "doubts",
    "In doubt",
    _key("sign", "A", "Sign those marked, or else this one, after one more key", "sign"),
    _key("mark", "space", "Mark this one to sign with others, and go to the next", "mark"),
    _key("revise", "c", "Send this item back to its author", "revise"),
    _key("verify", "v", "Run the evidence again, and renew it if it holds", "verify"),
    _key("build", "b", "Prove the changed requirement again, on the board", "build"),
    _key("follow", "f", "Have agents follow every edit through, to one diff", "follow all"),
    _key("back", "escape", "Go back to the set or the board", "back", "dismiss"),
)
TRACE = Section(
    "trace",
    "The trace",
    _key("walk", "enter,l,right", "See the chain from this row", "walk to", first=True),
    _key("step_back", "h,left,backspace", "Return to the item before", "step back"),
    _key("find", "slash", "Go to an ID, a test or a path", "find"),
    _key("all", "a", "List every item in the chain", "all", "everything"),
    _key("back", "escape", "Leave the trace", "back", "dismiss"),
)
GOVERN = Section(
    "govern",
    "Govern",
    _key("go_on", "g", "Go on with the unfinished run", "go on"),
    _key("release", "R", "Prepare the release, on the board", "release"),
    _key("back", "escape", "Go back to the set or the board", "back", "dismiss"),
)
RUNS = Section(
    "runs",
    "Govern: runs",
    _key("timeline", "enter", "Show this run's timeline", "its timeline", "pick", first=True),
)
DECISIONS = Section(
    "decisions",
    "Govern: decisions",
    _key("add", "n", "Add a decision that someone must make", "new"),
    _key("resolve", "r", "Resolve this decision; later agents are told", "resolve", "decide(False)"),
    _key("waive", "w", "Go on without this decision, and say why", "waive", "decide(True)"),
)
APPROVALS = Section(
    "approvals",
    "Govern: approvals",
    _key("approve", "A", "Sign this as it stands on disk, after one more key", "approve"),
    _key("approve", "A", "Go to the release's readiness", "read and sign", "readiness"),
    _key("grant", "d", "Lift the guard, for the run or for one card", "grant destructive"),
    _key("revoke", "x", "Take this grant back", "revoke"),
)
TIMELINE = Section(
    "timeline",
    "Govern: timeline",
    _key("roll_back", "r", "See what going back to this point would change", "roll back"),
    _key("undo", "u", "See what undoing the last rollback would change", "undo rollback"),
    _key("detail", "d", "Show or hide each agent's steps and tool calls", "detail"),
)
READINESS = Section(
    "readiness",
    "Govern: readiness",
    _key("sign", "A", "Sign the release, after one more key", "sign the release"),
)

_RECORD = (RUNS, DECISIONS, APPROVALS, TIMELINE, READINESS)
SECTIONS = (
    *(APP, LIST, TEXT, PANE, START, QUESTION, SIGN_OFF, DIFF, SET, GO),
    *(PREVIEW, BOARD, CARD, DOUBTS, TRACE, GOVERN, *_RECORD),
)
BY_ID = {action: key for section in SECTIONS for action, key in section.by_id.items()}

# The keys that are live together, and so must differ.
_EVERYWHERE = (*APP, *LIST, *TEXT)
PLACES = (
    (*APP, *START),
    (*APP, *QUESTION, *PANE),
    (*_EVERYWHERE, *PANE, *SIGN_OFF, *DIFF),
    (*_EVERYWHERE, *SET, *GO),
    (*_EVERYWHERE, *PREVIEW, BOARD["back"]),
    (*_EVERYWHERE, *PANE, *BOARD, *CARD, *DIFF, *GO),
    (*_EVERYWHERE, *DOUBTS, *DIFF, PANE["next"], GO["trace"], GO["reload"]),
    (*_EVERYWHERE, *TRACE, GO["doubts"], GO["reload"]),
    *((*_EVERYWHERE, *PANE, *GOVERN, GO["reload"], *pane) for pane in _RECORD),
)

"""The sign-off on a diff."""

from ...core import Accept, Answer, Correct, Drop, Edit, GateworkError, KeepDraft, ReviewItem, Sign, SignOff
from ...core.engine.stops import Waiting
from ...core.spec.review import NEW_ITEM
from ...core.workspace.editor import edited
from ...validators.text import count
from .console import Instruction, tell

_HELP = "show ID · diff · unused · accept ID · correct ID WORDS · add WORDS · edit ID · drop ID · sign · draft · quit"
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def show(question: SignOff) -> None:
    marks = {"accepted": "✓", "dropped": "✗"}
    for item in question.items:
        mark = marks.get(item.state, "?" if item.doubts else " ")
        tell(f" {mark} {item.id} {item.title}" + "".join(f"\n       {doubt}" for doubt in item.doubts))
    tell(
        f"\n{count(len(question.unused), 'statement')} unused; {count(len(question.open_questions), 'open question')}."
    )
    tell(
        f"{question.prompt} Drafted by {', '.join(question.drafted_by)}. Diff {question.digest[:12]}.", "bold"
    )
    tell(_HELP, "dim")


def interpret(question: SignOff, typed: str) -> Answer | None:
    verb, name, words = Instruction.parse(typed)
    match verb:
        case "sign":
            return Sign(digest=question.digest)
        case "draft":
            return KeepDraft(digest=question.digest)
        case "quit" | "/quit":
            raise Waiting
        case "diff":
            for item in question.items:
                _show_item(item)
        case "unused":
            for unused in question.unused:
                tell(f"{unused.place}: {unused.text}\n    {unused.fate}")
        case "show":
            _show_item(_item(question, name))
        case "accept":
            return Accept(item=_item(question, name).id)
        case "drop":
            return Drop(item=_item(question, name).id)
        case "correct":
            return Correct(item=_item(question, name).id, text=words)
        case "add":
            return Correct(item=NEW_ITEM, text=f"{name} {words}".strip())
        case "edit":
            item = _item(question, name)
            if objection := question.objection(Edit(item=item.id, text=item.text)):
                raise GateworkError(objection)
            return Edit(item=item.id, text=edited(item.text, item.path))
        case _:
            tell(_HELP, "dim")
    return None


def _item(question: SignOff, name: str) -> ReviewItem:
    if item := question.item(name) or question.item(name.upper()):
        return item
    raise GateworkError(f"there is no item '{name}'")


def _show_item(item: ReviewItem) -> None:
    for change in item.changes:
        tell(change.path, "bold")
        for line in change.diff():
            tell(line, _DIFF_STYLES.get(line[:1], ""))

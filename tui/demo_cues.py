"""During a replay: the recording's narration, and the keys that give its next answer."""

from weakref import WeakKeyDictionary

from textual.widget import Widget

from ..core.cards.preview import WHOLE_PLAN, Preview
from ..core.engine.events import Narrated
from ..core.engine.questions import Choice, Correct, Drop, Edit, KeepDraft, Pick, Question, Sign
from .keys.keymap import key

_READING_SECONDS = 12
# Accepting an item asks the same question again, which needs no second cue.
_cued = WeakKeyDictionary[Widget, str]()


def narrate(screen: Widget, event: Narrated) -> None:
    if not event.replayed:
        severity = "warning" if event.is_staged else "information"
        screen.notify(event.text, severity=severity, timeout=_READING_SECONDS)


def cue(screen: Widget, question: Question) -> None:
    """A choice shows its recorded answer itself."""
    if (keys := _keys_for(question)) and _cued.get(screen) != question.identity():
        _cued[screen] = question.identity()
        screen.notify(f"To follow the recording, {keys}.", timeout=_READING_SECONDS)


def recorded_correction(question: Question | None, item: str) -> str:
    recorded = question and question.recorded
    return recorded.text if isinstance(recorded, Correct) and recorded.item == item else ""


def _keys_for(question: Question) -> str:
    is_plan = isinstance(question, Preview)
    section = "preview" if is_plan else "sign_off"
    sign = key("preview.accept" if is_plan else "sign_off.sign")
    match question.recorded:
        case Correct(item=item):
            named = "the whole plan" if item == WHOLE_PLAN else item
            return f"press {key(f'{section}.correct')} on {named}; the words are filled in"
        case Drop(item=item):
            return f"press {key(f'{section}.drop')} on {item}"
        case Edit(item=item):
            return f"press {key(f'{section}.edit')} on {item}, and edit it as the recording's file shows"
        case Sign():
            return f"press {sign}, then y"
        case KeepDraft():
            return f"press {sign}, then d"
        case Pick() if isinstance(question, Choice) and question.topic == "release":
            return (
                f"press {key('readiness.sign')}, then y; afterwards {key('board.land')} on the board lands it"
            )
        case _:
            return ""

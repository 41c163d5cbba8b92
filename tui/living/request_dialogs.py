"""The boxes in which a change, a revision or a quick job is asked for."""

from ...core.living.doubts import Doubt
from ..dialogs import LITERALLY, TextDialog


def change_dialog(*, has_model: bool) -> TextDialog:
    how = (
        "You see what it touches before any of that is revised, and then sign one diff."
        if has_model
        else "With no model, write the new requirement in full: “FR-002: The system shall…”, or “Retire FR-002.”"
    )
    return TextDialog("Change the spec", how, "What is to be different?")


def revision_dialog(doubt: Doubt, *, has_model: bool) -> TextDialog:
    title = f"Send {doubt.subject} for revision"
    if not has_model:
        return TextDialog(title, *LITERALLY)
    if doubt.kind == "link":
        how = f"Its author sees what changed in {doubt.cause}, and you sign the diff."
        return TextDialog(title, how, "Anything to add? It may be empty.", may_be_empty=True)
    return TextDialog(title, "It goes back to its author, and you sign the diff.", "What is wrong with it?")


def quick_dialog() -> TextDialog:
    how = "It becomes one card, which you see before it is built. The spec stays as it is."
    return TextDialog("A quick job", how, "A bug to fix, or a small job")

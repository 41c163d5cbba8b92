"""A key that does nothing just now says why."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from textual import actions
from textual.binding import Binding
from textual.screen import Screen


class Explaining:
    """For a widget, a screen or the app, listed before its other bases."""

    def why_not(self, action: str) -> str:
        """Nothing, if the action can be taken."""
        return ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not self.why_not(action)


def unless(condition: object, reason: str) -> str:
    return "" if condition else reason


class KeyHere(NamedTuple):
    binding: Binding
    why_not: str


def keys_here(screen: Screen[Any], only: str = "") -> Iterator[KeyHere]:
    """From the focus outwards. Unlike `active_bindings`, it has those that are disabled or shadowed too."""
    for node, bindings in screen._modal_binding_chain:  # pyright: ignore[reportPrivateUsage]
        for key, binding in bindings:
            if only and key != only:
                continue
            namespace, action, _ = actions.parse(binding.action)
            # The last of any node's ancestors is the app.
            target = node.ancestors_with_self[-1] if namespace == "app" else node
            yield KeyHere(binding, target.why_not(action) if isinstance(target, Explaining) else "")


def why_disabled(screen: Screen[Any], key: str) -> str:
    reasons = [here.why_not for here in keys_here(screen, only=key)]
    return reasons[0] if reasons and all(reasons) else ""

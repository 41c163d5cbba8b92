"""Prints docs/keys.md."""

from .keymap import keys_of, spelled
from .table import SECTIONS

FIXED = {
    "enter": "Send what is typed, or pick the option in hand; it never signs",
    "ctrl+j": "Start a new line in a box; so does shift+enter, where the terminal tells it apart",
    "y": "Agree, in a dialog that asks",
    "escape": "Close a dialog",
}
_OPENING = """\
# Keys

<!-- Made by `python -m gatework.tui.keys.reference > docs/keys.md`. -->

To change a key, give its action one key or several in [your settings](settings.md#personal). The footer, the help and
every hint follow.

```yaml
workbench:
  keys:
    sign_off.sign: S
    list.next: j, ctrl+n
```

A key that another action has on the same screen is refused, with its line, and the usual keys stay. In a text
box, letters and digits are text.
"""


def reference() -> str:
    lines = [_OPENING, "## Fixed\n", "| Key | Does |", "|---|---|"]
    lines += (f"| `{name}` | {does} |" for name, does in FIXED.items())
    for section in SECTIONS:
        lines += (f"\n## {section.title}\n", "| Key | Action | Does |", "|---|---|---|")
        for action, binding in section.by_id.items():
            keys = " ".join(f"`{spelled(name)}`" for name in keys_of(action, {})).replace("|", r"\|")
            lines.append(f"| {keys} | `{action}` | {binding.tooltip} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(reference())

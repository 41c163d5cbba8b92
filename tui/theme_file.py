"""A person's own theme: YAML that names a built-in theme, and the colours in which it differs."""

from pathlib import Path

from textual.color import Color, ColorParseError

from ..core.errors import GateworkError
from ..themes.palettes import PALETTES
from ..validators.document import Unparseable, line_at, load_mapping


def read_palette(path: Path) -> dict[str, str]:
    try:
        return _palette(path.read_text(encoding="utf-8-sig"))
    except Unparseable as error:
        raise GateworkError(error.in_file(path)) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GateworkError(f"{path}:{line}: it is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise GateworkError(f"{path} cannot be read: {error.strerror}") from None


def _palette(text: str) -> dict[str, str]:
    given = load_mapping(text)
    if (base := str(given.pop("base", "dark"))) not in PALETTES:
        raise Unparseable(f"base: '{base}' is not one of {', '.join(PALETTES)}", line_at(text, ["base"]))
    palette = dict(PALETTES[base])
    for name, value in given.items():
        line = line_at(text, [str(name)])
        if name not in palette:
            raise Unparseable(f"'{name}' is not one of base, {', '.join(palette)}", line)
        try:
            palette[name] = Color(*Color.parse(str(value)).rgb).hex
        except (ColorParseError, ValueError):
            raise Unparseable(f"{name} is not a colour", line, 'write it in quotes, like "#6cb2eb"') from None
    return palette

"""Anyone's Markdown as HTML that neither runs nor fetches anything."""

from collections.abc import Callable, Container, Iterable

from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from ....validators.kinds import ANY_ID
from ....validators.text import clean
from .prose import blocks_of, is_web_address, spans_of

_STEP_WORDS = ("Given ", "When ", "Then ", "And ", "But ")
_NOTHING = Markup()


class HtmlProse:
    """Mentions of `anchors` become links. `draw` gives a Mermaid block's figure, if it can."""

    def __init__(self, anchors: Container[str], draw: Callable[[str], Markup | None]) -> None:
        self._anchors, self._draw = anchors, draw

    def body(self, markdown: str, level: int) -> Markup:
        """Its `##` headings come out at `level`."""
        return self._nodes(blocks_of(markdown, level))

    def line(self, markdown: str) -> Markup:
        return self._nodes(spans_of(markdown))

    def plain(self, text: str) -> Markup:
        """As it was typed, but for its code spans. It has no links, so it may stand inside one."""
        pieces = text.split("`") if text.count("`") % 2 == 0 else [text]
        marked = (
            Markup("<code>{}</code>").format(piece) if at % 2 else piece for at, piece in enumerate(pieces)
        )
        return _NOTHING.join(marked)

    def mentions(self, text: str) -> Markup:
        return Markup(ANY_ID.sub(lambda match: self._link(match[0]), str(escape(clean(text)))))

    def _link(self, name: str) -> str:
        return Markup('<a class="id" href="#{0}">{0}</a>').format(name) if name in self._anchors else name

    def _nodes(self, nodes: Iterable[SyntaxTreeNode], links: bool = True) -> Markup:
        return _NOTHING.join(self._node(node, links) for node in nodes)

    def _node(self, node: SyntaxTreeNode, links: bool) -> Markup:
        inner = self._nodes(node.children, links and node.type != "link")
        match node.type:
            case "text" | "text_special":
                return self.mentions(node.content) if links else escape(clean(node.content))
            case "softbreak":
                return Markup("\n")
            case "hardbreak" | "hr":
                return Markup("<{}>").format(node.tag)
            case "code_inline":
                return Markup("<code>{}</code>").format(node.content)
            case "fence" | "code_block":
                return self._code(node)
            case "image":
                return Markup("[image: {}]").format(inner)
            case "link" if links and is_web_address(address := str(node.attrs["href"])):
                return Markup('<a href="{}" rel="noreferrer">{}</a>').format(address, inner)
            case "link" | "inline":
                return inner
            case "ordered_list":
                return Markup('<ol start="{}">{}</ol>').format(node.attrs.get("start", 1), inner)
            case _:
                # The parser's own tag, and never an attribute.
                return inner if node.hidden else Markup("<{0}>{1}</{0}>").format(node.tag, inner)

    def _code(self, node: SyntaxTreeNode) -> Markup:
        language = node.info.strip()
        if language == "mermaid" and (figure := self._draw(node.content)):
            return figure
        if language == "gherkin":
            return Markup('<pre class="steps">{}</pre>').format(
                Markup("\n").join(map(self._step, node.content.rstrip().split("\n")))
            )
        return Markup("<pre>{}</pre>").format(node.content)

    def _step(self, line: str) -> Markup:
        if not line.lstrip().startswith(_STEP_WORDS):
            return escape(line)
        word, _, rest = line.lstrip().partition(" ")
        return Markup("<b>{}</b> {}").format(word, self.plain(rest))

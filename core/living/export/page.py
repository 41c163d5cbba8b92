"""The report as one HTML file, whose policy lets only its own style and script take effect."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from ....validators.text import slug
from .drawing.picture import picture_of
from .drawing.sketch import sketch_of
from .prose_html import HtmlProse
from .rendering import TEMPLATES, render
from .report import Report

if TYPE_CHECKING:
    from ..hub.activity import Activity


def policy(*, is_live: bool) -> str:
    sources = dict.fromkeys(("default-src", "base-uri", "form-action"), "'none'")
    sources |= {"style-src": _hash("page.css"), "script-src": _hash("page.js")}
    if is_live:
        sources["connect-src"] = "'self'"
    return "; ".join(f"{directive} {source}" for directive, source in sources.items())


def page(
    report: Report, *, date: str = "", activity: "Activity | None" = None, troubles: Sequence[str] = ()
) -> str:
    """With `activity` it is the hub's page, which keeps itself up to date."""
    anchors = {*report.spec.by_id, *(work.node.id for work in report.work)}

    def figure(mermaid: str) -> Markup | None:
        if sketch := sketch_of(mermaid):
            return Markup(
                render("figure.html", sketch=sketch, picture=picture_of(sketch), anchors=anchors, prose=prose)
            )
        return None

    prose = HtmlProse(anchors, figure)
    return render(
        "page.html",
        report=report,
        prose=prose,
        anchors=anchors,
        slug=slug,
        date=date,
        activity=activity,
        troubles=troubles,
        policy=policy(is_live=activity is not None),
        style=Markup(_asset("page.css")),
        script=Markup(_asset("page.js")),
    )


@cache
def _asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _hash(name: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()}'"

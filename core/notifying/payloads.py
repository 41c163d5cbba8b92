"""A message in each service's own format, such that none of its text can mention anybody or become markup."""

import html
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from ...validators.secrets import redacted
from ...validators.text import one_line, shorten
from ..engine.events import Status
from ..engine.files import FORMAT

_HEADLINES = {
    "waiting": "A run waits for you",
    "paused": "A run has paused",
    "failed": "A run has failed",
    "done": "A run has finished",
    "test": "This channel works",
}
# Three such lines are within the 2,000 characters of Discord, and even when escaped within the 3,000 of Slack.
_LONGEST_LINE = 180
_DISCORD_SUPPRESS_EMBEDS = 1 << 2

Payload = dict[str, Any]


class Message(NamedTuple):
    status: Status | Literal["test"]
    project: str
    run_id: str = ""
    goal: str = ""
    detail: str = ""

    @property
    def headline(self) -> str:
        return f"Gatework: {_HEADLINES[self.status]}"

    @property
    def lines(self) -> list[str]:
        """Other people's words."""
        return [_line(text) for text in (self.project, self.goal, self.detail) if text.strip()]


def _line(text: str) -> str:
    return shorten(one_line(redacted(text)), _LONGEST_LINE)


def _slack(message: Message) -> Payload:
    texts = (message.headline, html.escape("\n".join(message.lines), quote=False))
    return {
        "text": message.headline,
        "blocks": [
            {"type": kind, "text": {"type": "plain_text", "text": text, "emoji": False}}
            for kind, text in zip(("header", "section"), texts, strict=True)
            if text
        ],
    }


def _teams(message: Message) -> Payload:
    # A TextBlock reads Markdown, and a TextRun does not.
    runs = ({"type": "TextRun", "text": line} for line in message.lines)
    card = {
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [
            {"type": "TextBlock", "text": message.headline, "weight": "bolder", "wrap": True},
            *({"type": "RichTextBlock", "inlines": [run]} for run in runs),
        ],
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment]}


def _discord(message: Message) -> Payload:
    quotation = "\n".join(message.lines).replace("`", "'")
    return {
        "content": f"**{message.headline}**\n```\n{quotation}\n```",
        "allowed_mentions": {"parse": []},
        "flags": _DISCORD_SUPPRESS_EMBEDS,
    }


def _webhook(message: Message) -> Payload:
    return {"format": FORMAT} | {name: _line(text) for name, text in message._asdict().items()}


PAYLOADS: dict[str, Callable[[Message], Payload]] = {
    "slack": _slack,
    "teams": _teams,
    "discord": _discord,
    "webhook": _webhook,
}

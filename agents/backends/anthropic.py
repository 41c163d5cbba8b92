"""The Messages API through the official SDK. Importing this takes seconds, so do it off the UI thread."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, cast

import anthropic
import httpx2
from anthropic.types import Message, MessageParam, TextBlockParam, ToolParam, ToolResultBlockParam
from anthropic.types import Usage as ApiUsage
from pydantic import BaseModel

from ...validators.text import one_line
from ..tools import TOOLS, ToolCall
from .base import BackendError, Progress, Request, Turn, Usage, quoted, rough_tokens
from .failures import CUT_OFF, ENDED_EARLY, failure, refuse_long_waits, retry_note
from .prompting import complaint, rejection

# Stop reasons after which the same request is worth sending again, and what to tell the model.
_RESEND = {
    "max_tokens": CUT_OFF,
    "schema_enforcement_failed": "the API could not hold the reply to its schema",
    "tool_use": "there are no tools here; reply with the JSON object",
    "pause_turn": "the turn was paused before the reply was complete",
}
_SENT_BACK = {"type", "text", "thinking", "signature", "data", "id", "name", "input"}
_ADVICE = {
    401: "Anthropic rejected the credential; check ANTHROPIC_API_KEY",
    402: "Anthropic wants payment; check the account's billing",
    403: "the credential is not allowed to do this",
    404: "Anthropic does not know this model; check the models in your settings",
    413: "the request is too large; split the brief",
    429: "Anthropic's rate limit was reached",
}


class AnthropicBackend:
    def __init__(self) -> None:
        http = anthropic.DefaultAsyncHttpxClient(event_hooks={"response": [refuse_long_waits]})
        try:
            self._client = anthropic.AsyncAnthropic(http_client=http)
        except anthropic.AnthropicError as error:
            raise BackendError(f"the Anthropic credential cannot be used: {one_line(str(error))}") from None
        self._cache_warm: dict[tuple[str, str], asyncio.Event] = {}

    async def turn(self, request: Request, progress: Progress) -> Turn:
        # A cache entry is readable only once a response has begun, so a role's first call goes ahead alone.
        prefix = (request.model, request.role.name)
        if warm := self._cache_warm.get(prefix):
            await warm.wait()
        else:
            warm = self._cache_warm[prefix] = asyncio.Event()
        try:
            return _turn_of(await self._stream(request, progress, warm), bool(request.tools))
        except (anthropic.AnthropicError, httpx2.HTTPError) as error:
            raise failure(_reason(error), self._client.api_key, self._client.auth_token) from None
        finally:
            warm.set()

    async def close(self) -> None:
        await self._client.close()

    async def _stream(self, request: Request, progress: Progress, begun: asyncio.Event) -> Message | None:
        if not (self._client.api_key or self._client.auth_token or self._client.credentials):
            raise BackendError(
                "there is no Anthropic credential; set ANTHROPIC_API_KEY, or use another back end"
            )
        async with self._client.messages.stream(
            model=request.model,
            max_tokens=request.max_tokens,
            system=[_cached(request.role.instructions)],
            messages=list(_messages(request)),
            **_tool_options(request),
            output_config={"format": {"type": "json_schema", "schema": _schema(request.role.output)}},
        ) as stream:
            async for event in stream:
                begun.set()
                usage = _usage(stream.current_message_snapshot.usage)
                if event.type == "text":
                    progress.text(event.text)
                    # The true count comes only at the end, and a dropped stream is billed all the same.
                    progress.usage(usage.model_copy(update={"output": rough_tokens(event.snapshot)}))
                elif event.type in ("message_start", "message_delta"):
                    progress.usage(usage)
                elif event.type == "message_stop":
                    # Read to the end, the SDK's generators close in order. The reply is whole already.
                    with suppress(anthropic.AnthropicError, httpx2.HTTPError):
                        await stream.until_done()
                    return stream.current_message_snapshot
        return None


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    return anthropic.transform_schema(shape)


def _tool_options(request: Request) -> dict[str, Any]:
    tools: list[ToolParam] = [
        {
            "name": name,
            "description": TOOLS[name].__doc__ or "",
            "input_schema": _schema(TOOLS[name]),
            "strict": True,
        }
        for name in request.tools
    ]
    choice = {"type": "auto" if request.may_call else "none"}
    return {"tools": tools, "tool_choice": choice, "cache_control": {"type": "ephemeral"}} if tools else {}


def _messages(request: Request) -> Iterator[MessageParam]:
    """Only ever appended to, since an edited history would invalidate its thinking blocks."""
    yield {"role": "user", "content": _content(request)}
    for turn, results, problems in request.history:
        answers: list[ToolResultBlockParam] = [
            {"type": "tool_result", "tool_use_id": call.id, "content": result.text, "is_error": result.failed}
            for call, result in zip(turn.calls, results, strict=True)
        ]
        yield {"role": "assistant", "content": cast("Any", turn.blocks)}
        yield {"role": "user", "content": answers or [{"type": "text", "text": complaint(problems)}]}


def _content(request: Request) -> list[TextBlockParam]:
    """The context, which a role's batches share, goes first so that it is cached."""
    task = request.task.model_dump(mode="json")
    blocks = [_cached(quoted("input", {"context": task.pop("context")}))] if "context" in task else []
    blocks.append({"type": "text", "text": quoted("input", task)})
    if request.rejected:
        # A fresh conversation: an edited history would invalidate its thinking blocks.
        blocks.append({"type": "text", "text": rejection(request.rejected)})
    return blocks


def _cached(text: str) -> TextBlockParam:
    return {"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}


def _usage(usage: ApiUsage) -> Usage:
    return Usage(
        input=usage.input_tokens,
        output=usage.output_tokens,
        cache_write=usage.cache_creation_input_tokens or 0,
        cache_read=usage.cache_read_input_tokens or 0,
    )


def _turn_of(message: Message | None, has_tools: bool) -> Turn:
    if message is None or message.stop_reason is None:
        raise BackendError(ENDED_EARLY)
    if message.stop_reason == "refusal":
        details = message.stop_details
        why = (details.explanation or details.category) if details else None
        raise BackendError(f"the model refused: {one_line(why or 'it gave no reason')}")
    if message.stop_reason == "model_context_window_exceeded":
        raise BackendError("the input does not fit the model's context window; choose a larger model")
    if message.stop_reason in _RESEND and not (has_tools and message.stop_reason == "tool_use"):
        return Turn(text="", problems=[_RESEND[message.stop_reason]])
    text = "".join(block.text for block in message.content if block.type == "text")
    if not has_tools:
        return Turn(text=text)
    uses = (block for block in message.content if block.type == "tool_use")
    kept = (block for block in message.content if block.type != "text" or block.text.strip())
    return Turn(
        text=text,
        calls=[ToolCall(id=use.id, name=use.name, input=use.input) for use in uses],
        blocks=[block.model_dump(mode="json", include=_SENT_BACK, exclude_none=True) for block in kept],
    )


def _reason(error: Exception) -> str:
    if isinstance(error, anthropic.APITimeoutError | httpx2.TimeoutException):
        return "Anthropic stopped answering (timed out)"
    if isinstance(error, anthropic.APIConnectionError | httpx2.HTTPError):
        return f"the connection to Anthropic failed or was dropped: {error.__cause__ or error}"
    if not isinstance(error, anthropic.APIStatusError):
        return f"the Anthropic client failed: {error}"
    body: Any = error.body
    match body:
        case {"error": {"message": str(message)}}:
            detail = f"{error.type or error.status_code}: {message}"
        case _:
            detail = f"HTTP {error.status_code}: {error.message}"
    detail += retry_note(error.response)
    return f"{_ADVICE.get(error.status_code, 'Anthropic returned an error')} ({detail})"

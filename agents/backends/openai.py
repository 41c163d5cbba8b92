"""Chat Completions on any OpenAI-compatible server, through the official SDK, which is slow to import."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, cast

import httpx2
import openai
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletionChunk, ChatCompletionMessageParam
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall

from ...validators.text import one_line
from ..tools import TOOLS, ToolCall
from .base import BackendError, Progress, Request, Turn, Usage, rough_tokens
from .failures import CUT_OFF, ENDED_EARLY, failure, refuse_long_waits, retry_note
from .options import OpenAIOptions
from .prompting import complaint, reply_in, reply_schema, task_text

# The SDK insists on a key, and a local server needs none.
_NO_KEY = "none"
_ADVICE = {
    401: "rejected the credential; check {key}",
    402: "wants payment",
    403: "does not allow this credential to do that",
    404: "does not know this model or path; check openai.model, and that the address ends in /v1",
    413: "finds the request too large; split the brief",
    429: "has reached a rate limit or a quota",
}


class OpenAIBackend:
    def __init__(self, options: OpenAIOptions) -> None:
        self._options, self._endpoint = options, options.endpoint()
        http = openai.DefaultAsyncHttpxClient(event_hooks={"response": [refuse_long_waits]})
        self._client = openai.AsyncOpenAI(
            base_url=self._endpoint.address, api_key=self._endpoint.key or _NO_KEY, http_client=http
        )

    async def turn(self, request: Request, progress: Progress) -> Turn:
        reply = _Reply(request.rough_tokens, progress)
        try:
            async with await self._stream(request) as stream:
                async for chunk in stream:
                    reply.take(chunk)
        except (openai.OpenAIError, httpx2.HTTPError) as error:
            raise failure(f"{self._endpoint.host} {self._reason(error)}", self._endpoint.key) from None
        except (ValueError, TypeError, AttributeError):
            # The SDK does not check what a server sends.
            raise BackendError(
                f"{self._endpoint.host} sent something that is not a chat completion"
            ) from None
        return reply.turn()

    async def close(self) -> None:
        await self._client.close()

    async def _stream(self, request: Request) -> openai.AsyncStream[ChatCompletionChunk]:
        # Most servers hold a reply to its schema with a grammar that would rule out tool calls. So a role is
        # free for as long as it works, and is held only for its last turn, or after a reply that did not fit.
        was_unfit = bool(request.history and request.history[-1].problems)
        is_at_work = bool(request.tools) and request.may_call and not was_unfit
        is_held = self._options.structured_output and not is_at_work
        schema: Any = {"name": "reply", "strict": True, "schema": request.role.reply_schema}
        tools = [openai.pydantic_function_tool(TOOLS[name], name=name) for name in request.tools]
        return await self._client.chat.completions.create(
            model=request.model,
            messages=list(_messages(request)),
            max_completion_tokens=request.max_tokens,
            response_format={"type": "json_schema", "json_schema": schema} if is_held else openai.omit,
            tools=tools if is_at_work else openai.omit,
            stream=True,
            stream_options={"include_usage": True},
        )

    def _reason(self, error: Exception) -> str:
        if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
            return "stopped answering (timed out)"
        if isinstance(error, openai.APIConnectionError | httpx2.HTTPError):
            return f"cannot be reached, or dropped the connection: {error.__cause__ or error}"
        if not isinstance(error, openai.APIStatusError):
            return f"returned an error: {error}"
        body: Any = error.body
        match body:
            case {"message": str(message)} | str(message):
                pass
            case _:
                message = error.message
        advice = _ADVICE.get(error.status_code, "returned an error").format(key=self._endpoint.key_source)
        return f"{advice} (HTTP {error.status_code}: {message}{retry_note(error.response)})"


@dataclass
class _PartialCall:
    id: str
    name: str = ""
    arguments: str = ""

    def whole(self) -> ToolCall:
        """Arguments that cannot be read become none, and the tool tells the model what is missing."""
        try:
            return ToolCall(id=self.id, name=self.name, input=json.loads(self.arguments))
        except (ValueError, RecursionError):
            return ToolCall(id=self.id, name=self.name, input={})


@dataclass
class _Reply:
    """Gathers a stream. Tokens are estimated until the server counts them, which some never do."""

    rough_input: int
    progress: Progress
    text: str = ""
    refusal: str = ""
    finish_reason: str | None = None
    is_counted: bool = False
    calls: list[_PartialCall] = field(default_factory=list[_PartialCall])
    by_index: dict[int, _PartialCall] = field(default_factory=dict[int, _PartialCall])

    def take(self, chunk: ChatCompletionChunk) -> None:
        for choice in chunk.choices or ():
            self.finish_reason = choice.finish_reason or self.finish_reason
            if not (delta := choice.delta):
                continue
            self.refusal += delta.refusal or ""
            if delta.content:
                self.text += delta.content
                self.progress.text(delta.content)
            for fragment in delta.tool_calls or ():
                self._take_call(fragment)
        if chunk.usage and chunk.usage.prompt_tokens:
            self.is_counted = True
            self.progress.usage(_usage(chunk.usage))
        elif not self.is_counted:
            so_far = self.text + "".join(call.arguments for call in self.calls)
            self.progress.usage(Usage(input=self.rough_input, output=rough_tokens(so_far)))

    def turn(self) -> Turn:
        if self.refusal or self.finish_reason == "content_filter":
            raise BackendError(
                f"the model refused: {one_line(self.refusal or 'a content filter stopped it')}"
            )
        if self.finish_reason is None:
            raise BackendError(ENDED_EARLY)
        if self.finish_reason == "length":
            return Turn(text="", problems=[CUT_OFF])
        calls = [call.whole() for call in self.calls]
        message: dict[str, Any] = {"role": "assistant", "content": self.text}
        if calls:
            message["tool_calls"] = [_as_sent(call) for call in calls]
        return Turn(text=reply_in(self.text), calls=calls, blocks=[message])

    def _take_call(self, fragment: ChoiceDeltaToolCall) -> None:
        # Some servers give no IDs, and some give every call the same index.
        call = self.by_index.get(fragment.index)
        if call is None or (fragment.id and fragment.id != call.id):
            call = self.by_index[fragment.index] = _PartialCall(fragment.id or f"call_{len(self.calls)}")
            self.calls.append(call)
        if function := fragment.function:
            call.name = function.name or call.name
            call.arguments += function.arguments or ""


def _as_sent(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": json.dumps(call.input)}
    return {"id": call.id, "type": "function", "function": function}


def _messages(request: Request) -> Iterator[ChatCompletionMessageParam]:
    yield {"role": "system", "content": f"{request.role.instructions}\n\n{reply_schema(request)}"}
    yield {"role": "user", "content": task_text(request)}
    for turn, results, problems in request.history:
        yield from cast("list[ChatCompletionMessageParam]", turn.blocks)
        for call, result in zip(turn.calls, results, strict=True):
            content = f"Failed: {result.text}" if result.failed else result.text
            yield {"role": "tool", "tool_call_id": call.id, "content": content}
        if problems:
            yield {"role": "user", "content": complaint(problems)}


def _usage(usage: CompletionUsage) -> Usage:
    cached = (usage.prompt_tokens_details and usage.prompt_tokens_details.cached_tokens) or 0
    return Usage(input=usage.prompt_tokens - cached, output=usage.completion_tokens or 0, cache_read=cached)

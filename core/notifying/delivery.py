"""Finds the channels, and posts to them. A channel's address is its password, so nothing here repeats one."""

import asyncio
import json
import os
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from ...agents.backends.options import is_web_address
from ..settings import Settings
from .payloads import PAYLOADS, Message

SECONDS_TO_SEND = 10.0


@dataclass(frozen=True)
class Channel:
    """`source` is the variable or the setting that gave the address."""

    name: str
    source: str
    address: str = field(repr=False)

    @property
    def fault(self) -> str:
        return "" if is_web_address(self.address) else f"{self.source} is not an http or https address"


class Delivery(BaseModel):
    """`error` is empty if the message was taken."""

    channel: str
    error: str = ""


class ChannelState(BaseModel):
    """A channel without its address. `error` is empty if nothing is known to be wrong."""

    name: str
    source: str
    error: str


def channels(settings: Settings) -> list[Channel]:
    configured: list[Channel] = []
    for name in PAYLOADS:
        variable = f"GATEWORK_NOTIFY_{name.upper()}"
        if address := os.environ.get(variable, "").strip():
            configured.append(Channel(name, variable, address))
        elif secret := getattr(settings.notify, name):
            configured.append(Channel(name, f"notify.{name}", secret.get_secret_value().strip()))
    return configured


async def channel_states(settings: Settings, project: Path, *, test: bool) -> list[ChannelState]:
    message = Message("test", project.resolve().name)

    async def state(channel: Channel) -> ChannelState:
        error = (await send(channel, message)).error if test else channel.fault
        return ChannelState(name=channel.name, source=channel.source, error=error)

    return await asyncio.gather(*map(state, channels(settings)))


async def send(channel: Channel, message: Message) -> Delivery:
    """On a daemon thread, since even a name lookup that hangs must not keep the process from ending."""
    error = Future[str]()
    error.set_running_or_notify_cancel()
    threading.Thread(target=lambda: error.set_result(_post(channel, message)), daemon=True).start()
    try:
        failure = await asyncio.wait_for(asyncio.wrap_future(error), SECONDS_TO_SEND)
    except TimeoutError:
        failure = f"no answer within {SECONDS_TO_SEND:g} s"
    return Delivery(channel=channel.name, error=failure)


def _post(channel: Channel, message: Message) -> str:
    # urllib, because httpx2 logs every address that it posts to.
    from http.client import HTTPException
    from urllib import request

    if channel.fault:
        return channel.fault
    # With no more handlers than these, a redirect is not followed.
    opener = request.OpenerDirector()
    for handler in (request.ProxyHandler(), request.HTTPHandler(), request.HTTPSHandler()):
        opener.add_handler(handler)
    body = json.dumps(PAYLOADS[channel.name](message)).encode()
    headers = {"Content-Type": "application/json", "User-Agent": "gatework"}
    try:
        post = request.Request(channel.address, body, headers)
        with opener.open(post, timeout=2 * SECONDS_TO_SEND) as answer:
            return "" if 200 <= answer.status < 300 else f"it answered HTTP {answer.status}"
    except (OSError, HTTPException, ValueError) as failure:
        cause = getattr(failure, "reason", failure)
        return f"the connection failed ({getattr(cause, 'strerror', None) or type(cause).__name__})"

"""What runs before Django reads a request: finding the client's address, the size limit and the concurrency limit."""

import asyncio
import re
from contextlib import AsyncExitStack, suppress
from ipaddress import ip_address
from threading import Event
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from campaign.views.pages import CUT_OFF
from combat.live.streams import Application, Message, Receive, Send
from combat.transfer.limits import MAX_MAP_BYTES, MAX_OTHER_REQUEST_BYTES, MAX_REQUEST_BYTES, MEGABYTE, too_large

# Far more than are ever busy at once, so that an import or an upload never keeps a roll waiting.
VIEWS_AT_ONCE = 64


def client_address(request: HttpRequest) -> str | None:
    """The address that failed sign-ins are counted against.

    Behind the proxy it is the last one in X-Forwarded-For, which the proxy wrote; the visitor can forge the rest.
    """
    peer: str | None = request.META.get("REMOTE_ADDR")
    with suppress(ValueError):
        if settings.PUBLIC_URL and not ip_address(peer or "").is_global:
            return str(ip_address(request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()))
    return peer


class SizeLimit:
    """Refuses oversized requests early, since Django saves a whole request to disk before any view can refuse it."""

    def __init__(self, application: Application, limit: int = MAX_REQUEST_BYTES) -> None:
        self.application, self.limit = application, limit
        self.archive_path = reverse("upload_archive")
        self.map_path = re.compile(reverse("upload_map", args=["SLUG"]).replace("SLUG", "[^/]+"))

    def _limit_for(self, path: str) -> int:
        if path == self.archive_path:
            return self.limit
        if self.map_path.fullmatch(path):
            return min(self.limit, MAX_MAP_BYTES + MEGABYTE)
        return min(self.limit, MAX_OTHER_REQUEST_BYTES)

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        limit = self._limit_for(scope.get("path", ""))
        stated = dict(scope["headers"]).get(b"content-length", b"")
        if stated.isdigit() and int(stated) > limit:
            return await _refuse(send, limit)
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            return {"type": "http.disconnect"} if received > limit else message

        await self.application(scope, counted, send)
        if received > limit:
            await _refuse(send, limit)


class Throttle:
    """Limits concurrent views, since Django gives every request a thread and a database connection.

    A request holds a slot only from the end of its body to the start of its reply, so a slow client holds none.
    """

    def __init__(self, application: Application, limit: int = VIEWS_AT_ONCE) -> None:
        self.application, self.places = application, asyncio.Semaphore(limit)

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        cut_off = scope[CUT_OFF] = Event()

        async def receive_and_queue() -> Message:
            message = await receive()
            if message["type"] == "http.disconnect":
                # A thread cannot be cancelled, so long-running views poll this flag.
                cut_off.set()
            elif not message.get("more_body"):
                await place.enter_async_context(self.places)
            return message

        async def leave_and_send(message: Message) -> None:
            await place.aclose()
            await send(message)

        async with AsyncExitStack() as place:
            await self.application(scope, receive_and_queue, leave_and_send)


async def _refuse(send: Send, limit: int) -> None:
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"text/plain")]})
    await send({"type": "http.response.body", "body": f"{too_large(limit - MEGABYTE)}\n".encode()})

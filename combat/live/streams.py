"""A small ASGI layer that streams after a Django view has authorised and finished.

A streaming Django view would hold a thread and a database connection for as long as the page is open.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse

from combat.live.hub import Stream, hub
from combat.live.watch import Watch

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[dict[str, Any], Receive, Send], Awaitable[None]]

# The browser counts a stream as dead after one and a half times this.
PING_SECONDS = 10

_WATCH = "knockdown.watch"
_HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]


def hand_over(request: HttpRequest, watch: Watch) -> HttpResponse:
    """Hands the request to StreamLayer, and returns the view's reply. Without that layer it is an empty stream."""
    if request.method == "GET":
        getattr(request, "scope", {})[_WATCH] = watch
    return HttpResponse(content_type="text/event-stream")


class StreamLayer:
    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        async def unless_handed_over(message: Message) -> None:
            if _WATCH not in scope:
                await send(message)

        await self.application(scope, receive, unless_handed_over)
        if _WATCH in scope:
            stream = hub.join(scope[_WATCH])
            listener = asyncio.create_task(_end_on_disconnect(stream, receive))
            try:
                await _send_events(stream, send)
            finally:
                listener.cancel()
                hub.leave(stream)


async def _end_on_disconnect(stream: Stream, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.end()


async def _send_events(stream: Stream, send: Send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
    while not stream.ended:
        parts, stream.waiting = stream.waiting, {}
        stream.ready.clear()
        event = f"event: parts\ndata: {json.dumps(parts)}\n\n" if parts else "event: ping\ndata:\n\n"
        # An SSE comment still flushes the headers, and keeps a proxy from closing the connection.
        body = event if parts or stream.current else ":\n\n"
        await send({"type": "http.response.body", "body": body.encode(), "more_body": True})
        with suppress(TimeoutError):
            async with asyncio.timeout(PING_SECONDS):
                await stream.ready.wait()
    await send({"type": "http.response.body", "body": b""})

"""One channel for each campaign. A commit wakes it, and it renders once per audience and sends what changed."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from combat.live import relay, rendering
from combat.live.watch import Page, Watch

# Polls in case a notification was lost or came from a shell command, and to notice expired sessions.
POLL_SECONDS = 2
# How often a page that shows the time is rendered again.
CLOCK_SECONDS = 20

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Stream:
    watch: Watch
    # Parts not yet sent. A newer one replaces an older, so a slow client builds no backlog.
    waiting: dict[str, str] = field(default_factory=dict)
    sent: dict[str, int] = field(default_factory=dict)
    ready: asyncio.Event = field(default_factory=asyncio.Event)
    ended: bool = False
    # Whether the page is up to date. If not, it gets no pings, since the browser takes a ping to mean that it is.
    current: bool = False

    def offer(self, page: Page | None) -> None:
        if page is None:
            self.end()
            return
        self.current = True
        # Silence when nothing changed: even an empty event would announce a secret roll.
        for name, html in page.items():
            if self.sent.get(name) != hash(html):
                self.sent[name], self.waiting[name] = hash(html), html
                self.ready.set()

    def end(self) -> None:
        self.ended = True
        self.ready.set()


@dataclass
class _Channel:
    streams: set[Stream] = field(default_factory=set)
    stamp: str = ""
    stale: bool = False
    drawn_at: float = 0
    task: asyncio.Task[None] | None = None

    def clock_is_due(self) -> bool:
        return time.monotonic() - self.drawn_at > CLOCK_SECONDS and any(stream.watch.timed for stream in self.streams)


class Hub:
    def __init__(self) -> None:
        self._channels: dict[int, _Channel] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._poller: asyncio.Task[None] | None = None
        self._threads = ThreadPoolExecutor(2, thread_name_prefix="live")

    def join(self, watch: Watch) -> Stream:
        self._loop = asyncio.get_running_loop()
        if self._poller is None or self._poller.done():
            self._poller = self._loop.create_task(self._poll())
        stream = Stream(watch)
        self._channels.setdefault(watch.campaign, _Channel()).streams.add(stream)
        # A new stream gets every part, which is how a reconnected page catches up.
        self._wake(watch.campaign)
        return stream

    def leave(self, stream: Stream) -> None:
        channel = self._channels[stream.watch.campaign]
        channel.streams.discard(stream)
        if not channel.streams:
            del self._channels[stream.watch.campaign]

    def wake(self, campaign: int) -> None:
        """Safe from any thread."""
        if self._loop and campaign in self._channels:
            self._loop.call_soon_threadsafe(self._wake, campaign)

    def wake_all(self) -> None:
        """Safe from any thread."""
        for campaign in list(self._channels):
            self.wake(campaign)

    def close(self) -> None:
        """Ends every stream. Safe from any thread, and from a signal handler."""
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._end_all)

    def _streams(self) -> list[Stream]:
        return [stream for channel in self._channels.values() for stream in channel.streams]

    def _end_all(self) -> None:
        for stream in self._streams():
            stream.end()

    def _wake(self, campaign: int) -> None:
        if channel := self._channels.get(campaign):
            channel.stale = True
            if channel.task is None or channel.task.done():
                channel.task = asyncio.create_task(self._refresh(campaign, channel))

    async def _refresh(self, campaign: int, channel: _Channel) -> None:
        loop = asyncio.get_running_loop()
        while channel.stale:
            channel.stale, channel.stamp = False, ""
            channel.drawn_at = time.monotonic()
            # Players first: the GM who made the change already has it in the reply.
            streams = sorted(channel.streams, key=lambda stream: stream.watch.is_gm)
            watches = {stream.watch for stream in streams}
            try:
                channel.stamp, pages = await loop.run_in_executor(self._threads, rendering.pages, campaign, watches)
            except Exception:
                # The channel's stamp is left empty, so the next poll tries again.
                logger.exception("Could not draw a live update")
                for stream in streams:
                    stream.current = False
                return
            for stream in streams:
                stream.offer(pages[stream.watch])

    async def _poll(self) -> None:
        loop = asyncio.get_running_loop()
        while self._channels:
            await asyncio.sleep(POLL_SECONDS)
            watches = {stream.watch for stream in self._streams()}
            sign_ins = {watch.sign_in for watch in watches}
            try:
                await loop.run_in_executor(self._threads, rendering.connected, watches)
                ended = await loop.run_in_executor(self._threads, rendering.ended, sign_ins)
                stamps = await loop.run_in_executor(self._threads, rendering.stamps, list(self._channels))
            except Exception as error:
                logger.error("Live updates are waiting for the database: %s", error)
                continue
            for stream in self._streams():
                if stream.watch.sign_in in ended:
                    stream.end()
            for campaign, channel in self._channels.items():
                if stamps.get(campaign) != channel.stamp or channel.clock_is_due():
                    self._wake(campaign)


hub = Hub()
_held: ContextVar[set[int] | None] = ContextVar("held wake-ups", default=None)


def announce(campaign: int) -> None:
    """Wakes the campaign's streams, in every worker, once the current transaction has committed."""
    relay.publish(campaign)
    held = _held.get()
    transaction.on_commit(lambda: hub.wake(campaign) if held is None else held.add(campaign))


def reply_first(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that defers wake-ups until the view has returned, so that drawing for others does not delay it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        held: set[int] = set()
        token = _held.set(held)
        try:
            return get_response(request)
        finally:
            _held.reset(token)
            for campaign in held:
                hub.wake(campaign)

    return middleware

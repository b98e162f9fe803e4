"""Django's handler behind the throttle: bursts, slow clients and cut connections."""

import asyncio
import threading

import pytest
from django.core.handlers.asgi import ASGIHandler
from django.db import connection
from django.http import HttpResponse
from django.urls import path

from campaign.config.edge import Throttle
from campaign.views.pages import CUT_OFF
from tests.server import wait_until

urlpatterns = [path("", lambda request: request.scope["view"](request) or HttpResponse())]


@pytest.fixture
def application(settings):
    settings.ROOT_URLCONF = __name__
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "LoginRequired" not in name]
    return Throttle(ASGIHandler(), limit=2)


async def visit(application, view, *, send=None, leaves=None, whole=True):
    unsent = [{"type": "http.request", "more_body": not whole}]

    async def receive():
        if unsent:
            return unsent.pop()
        await (leaves or asyncio.Event()).wait()
        return {"type": "http.disconnect"}

    scope = {"type": "http", "method": "GET", "path": "/", "headers": [(b"host", b"localhost")], "view": view}
    await application(scope, receive, send or (lambda message: asyncio.sleep(0)))


def test_a_burst_does_not_get_a_thread_for_each_request(application):
    before, threads = threading.active_count(), []

    async def burst():
        await asyncio.gather(
            *(visit(application, lambda _: threads.append(threading.active_count())) for _ in range(60))
        )

    asyncio.run(burst())
    assert len(threads) == 60
    assert max(threads) - before < 20


def test_slow_clients_hold_no_place_and_no_pooled_connection(application, transactional_db):
    used = []

    def view(request):
        with connection.cursor() as cursor:
            used.append(cursor.db)

    async def crowd():
        stalled = asyncio.Queue()

        async def stall(message):
            stalled.put_nowait(message)
            await asyncio.Event().wait()

        slow = [asyncio.create_task(visit(application, view, whole=False)) for _ in range(3)]
        slow += [asyncio.create_task(visit(application, view, send=stall)) for _ in range(3)]
        assert [(await stalled.get())["status"] for _ in range(3)] == [200] * 3
        assert [database.vendor == "sqlite" or database.connection is None for database in used] == [True] * 3

    asyncio.run(asyncio.wait_for(crowd(), 60))


def test_a_view_learns_that_its_connection_is_cut_and_its_place_is_freed(application):
    learned = []

    async def leave():
        loop, leaves = asyncio.get_running_loop(), asyncio.Event()

        def view(request):
            loop.call_soon_threadsafe(leaves.set)
            learned.append(wait_until(request.scope[CUT_OFF].is_set, "the mark"))

        await visit(application, view, leaves=leaves)

    async def more_than_the_limit():
        for _ in range(3):
            await leave()

    asyncio.run(asyncio.wait_for(more_than_the_limit(), 60))
    assert learned == [True] * 3

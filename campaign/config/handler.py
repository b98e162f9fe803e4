"""Django's ASGI handler, serving each request in one thread of a standing pool."""

from asyncio import CancelledError
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import connection
from django.http import HttpRequest, HttpResponseBase

from campaign.services.connections import borrowed_connection
from campaign.views.pages import CUT_OFF

# Far more than are ever busy at once, so that an import or an upload never keeps a roll waiting.
THREADS = 64


class PooledHandler(ASGIHandler):
    """No view here is asynchronous, so the middleware is chained as under WSGI.

    Django's own chain returns to the event loop around each `process_view`, and it opens the database anew in a new
    thread for every request. Together those cost a fifth of a roll.
    """

    threads = ThreadPoolExecutor(THREADS, thread_name_prefix="request")

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """Django's starts a thread for each request, to which only its signals are left here. One serves for all."""
        await self.handle(scope, receive, send)

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return await sync_to_async(self._answer, thread_sensitive=False, executor=self.threads)(request)
        except CancelledError:
            # The connection is cut. A thread cannot be stopped, so a long view looks for this mark.
            request.META[CUT_OFF] = True
            raise

    def _answer(self, request: HttpRequest) -> HttpResponseBase:
        with borrowed_connection():
            response = self.get_response(request)
            # A failure may have left a query half read, which would pin the connection to an old state.
            if response.status_code >= 400:
                connection.close()
            return response

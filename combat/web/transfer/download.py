"""Sends a file of any size, without holding it in memory or keeping the database waiting for a slow client."""

import tempfile
import weakref
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from typing import IO

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from campaign.views.pages import attachment
from combat.transfer.limits import MEGABYTE

IN_MEMORY = 8 * MEGABYTE


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Asynchronous, because under ASGI Django gathers a FileResponse whole before it sends any of it."""
    with file:
        while chunk := await sync_to_async(file.read)(MEGABYTE):
            yield chunk


def spooled(request: HttpRequest, write: Callable[[IO[bytes]], None], content_type: str, name: str) -> HttpResponseBase:
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.SpooledTemporaryFile(IN_MEMORY))
        write(file)
        length = file.tell()
        file.seek(0)
        if length <= IN_MEMORY:
            return attachment(file.read(), content_type, name)
        # GZipMiddleware would pack each chunk as a gzip file of its own, and browsers may read only the first.
        request.META.pop("HTTP_ACCEPT_ENCODING", None)
        headers = {"Content-Disposition": content_disposition_header(True, name), "Content-Length": length}
        response = StreamingHttpResponse(_chunks(file), content_type=content_type, headers=headers)
        # Closes the file even if the client leaves before the first chunk.
        weakref.finalize(response, stack.pop_all().close)
        return response

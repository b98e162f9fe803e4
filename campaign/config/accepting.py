"""An event loop for Windows, where neither of asyncio's own survives a burst of connections.

The proactor loop closes the listening socket after one failed accept (CPython issue 93821), as when a phone resets a
connection that is still queued. The selector loop stops at 512 sockets. So a thread accepts, and the proactor serves.
"""

import asyncio
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

RETRY_SECONDS = 0.05

Factory = Callable[[], asyncio.BaseProtocol]


async def _serve(factory: Factory, client: socket.socket) -> None:
    try:
        await asyncio.get_running_loop().connect_accepted_socket(factory, client)
    except OSError:
        client.close()


def accept_until_closed(listener: socket.socket, factory: Factory, loop: asyncio.AbstractEventLoop) -> None:
    while listener.fileno() != -1 and not loop.is_closed():
        try:
            # Set on every pass, since a worker that starts on the same socket makes it non-blocking.
            listener.setblocking(True)
            client, _ = listener.accept()
        except ConnectionError:
            continue
        except OSError:
            # Out of sockets, perhaps. Trying again at once would only spin.
            time.sleep(RETRY_SECONDS)
            continue
        # The loop may have closed meanwhile.
        with suppress(RuntimeError):
            asyncio.run_coroutine_threadsafe(_serve(factory, client), loop)


if sys.platform == "win32":

    class WindowsLoop(asyncio.ProactorEventLoop):
        async def create_server(self, factory: Factory, *, sock: socket.socket, **options: Any) -> asyncio.Server:
            server = await super().create_server(factory, sock=sock, start_serving=False, **options)
            threading.Thread(target=accept_until_closed, args=(sock, factory, self), name="accept", daemon=True).start()
            return server

        def default_exception_handler(self, context: dict[str, Any]) -> None:
            # The proactor would print a traceback for each client that drops its connection.
            if not isinstance(context.get("exception"), ConnectionError):
                super().default_exception_handler(context)

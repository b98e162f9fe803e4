"""A minimal HTTP client for loopback, light enough not to colour the times that it takes."""

import asyncio
import gzip
from time import perf_counter
from urllib.parse import urlencode

CSRF = "c" * 32


class Connection:
    def __init__(self, port, session):
        self.port, self.session, self.reader, self.writer = port, session, None, None

    async def _ask(self, path, data=None):
        if self.reader is None or self.reader.at_eof():
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**24)
        body = "" if data is None else urlencode(data, doseq=True)
        request = (
            f"{'GET' if data is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n"
            f"Cookie: sessionid={self.session}; csrftoken={CSRF}\r\nX-CSRFToken: {CSRF}\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        self.started = perf_counter()
        self.writer.write(request.encode())
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
        assert head.startswith("http/1.1 200"), f"{path}: {head}"
        return dict(line.split(": ", 1) for line in head.splitlines()[1:-1])

    async def fetch(self, path, data=None):
        """The reply's text. Its time and its size on the wire are left in `took` and `size`."""
        headers = await self._ask(path, data)
        body = await self.reader.readexactly(int(headers["content-length"]))
        self.took, self.size = perf_counter() - self.started, len(body)
        return (gzip.decompress(body) if headers.get("content-encoding") == "gzip" else body).decode()

    async def listen(self, path):
        await self._ask(path + "live/")
        await self.arrival()
        return self

    async def arrival(self):
        """When the next update with its HTML has come in whole."""
        while b"event: parts" not in await self.reader.readuntil(b"\n\n"):
            pass
        return perf_counter()

    def close(self):
        self.writer.close()

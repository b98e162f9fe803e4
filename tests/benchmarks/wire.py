"""A minimal HTTP client for loopback, light enough not to colour the times that it takes."""

import asyncio
import gzip
from time import perf_counter
from urllib.parse import urlencode

CSRF = "c" * 32
FORM = "application/x-www-form-urlencoded"
BOUNDARY = "knockdown-benchmark-boundary"


class Connection:
    def __init__(self, port, session):
        self.port, self.session, self.reader, self.writer = port, session, None, None

    async def _ask(self, path, body=None, status=200, content_type=FORM, accept="*/*"):
        if self.reader is None or self.reader.at_eof():
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**24)
        request = (
            f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n"
            f"Cookie: sessionid={self.session}; csrftoken={CSRF}\r\nX-CSRFToken: {CSRF}\r\nAccept: {accept}\r\n"
            f"Content-Type: {content_type}\r\nContent-Length: {len(body or b'')}\r\n\r\n"
        )
        self.started = perf_counter()
        self.writer.write(request.encode() + (body or b""))
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
        headers = dict(line.split(": ", 1) for line in head.splitlines()[1:-1])
        assert head.startswith(f"http/1.1 {status}"), f"{path}: {head}{await self._text(headers)}"
        return headers

    async def _text(self, headers):
        body = await self.reader.readexactly(int(headers["content-length"]))
        self.took, self.size = perf_counter() - self.started, len(body)
        return (gzip.decompress(body) if headers.get("content-encoding") == "gzip" else body).decode(errors="replace")

    async def fetch(self, path, data=None, status=200):
        """The reply's text. Its time and its size on the wire are left in `took` and `size`."""
        body = None if data is None else urlencode(data, doseq=True).encode()
        return await self._text(await self._ask(path, body, status))

    async def upload(self, path, data):
        head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="map"\r\n\r\n'
        body = head.encode() + data + f"\r\n--{BOUNDARY}--\r\n".encode()
        kind = f"multipart/form-data; boundary={BOUNDARY}"
        return await self._text(await self._ask(path, body, content_type=kind, accept="application/json"))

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

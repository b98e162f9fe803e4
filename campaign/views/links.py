"""Links for other people's phones."""

from dataclasses import dataclass, replace

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import SafeString, mark_safe

from campaign.services import network


@dataclass(frozen=True)
class Link:
    url: str
    # False when the server listens on this machine only.
    reachable: bool
    adapter: str = ""
    # The same link at this machine's other addresses, in case the phones are on one of those networks.
    others: tuple["Link", ...] = ()

    @classmethod
    def to(cls, request: HttpRequest, path: str) -> "Link":
        if settings.PUBLIC_URL:
            return cls(settings.PUBLIC_URL + path, True)
        host, port = split_domain_port(request.get_host())
        if host not in ("localhost", "[::1]", "0.0.0.0") and not host.startswith("127."):
            return cls(request.build_absolute_uri(path), True)
        # A loopback address is useless to a phone, so offer the machine's network addresses.
        links = [cls(address.url + path, True, address.adapter) for address in network.phone_addresses(port or 80)]
        if not links:
            return cls(request.build_absolute_uri(path), False)
        best, *others = links
        return replace(best, others=tuple(others))

    @property
    def qr(self) -> SafeString:
        return self._code("qr", "QR code of the link")

    @property
    def spare_qr(self) -> SafeString:
        return self._code("qr spare", f"QR code of the link through {self.adapter}")

    def _code(self, classes: str, title: str) -> SafeString:
        code = segno.make(self.url, micro=False)
        # segno escapes the title.
        return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass=classes, title=title))

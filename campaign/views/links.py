"""Links for other people's phones."""

from dataclasses import dataclass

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

    @classmethod
    def to(cls, request: HttpRequest, path: str) -> "Link":
        if settings.PUBLIC_URL:
            return cls(settings.PUBLIC_URL + path, True)
        host, port = split_domain_port(request.get_host())
        if host not in ("localhost", "[::1]", "0.0.0.0") and not host.startswith("127."):
            return cls(request.build_absolute_uri(path), True)
        # The GM's own address for the server means nothing to a phone.
        phones = network.phone_address(port or 80)
        return cls(phones + path if phones else request.build_absolute_uri(path), bool(phones))

    @property
    def qr(self) -> SafeString:
        code = segno.make(self.url, micro=False)
        return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title="QR code of the link"))

"""The addresses at which this server can be reached."""

from ipaddress import IPv4Address

import ifaddr
from django.conf import settings

_EVERYWHERE = ("0.0.0.0", "::")
# Adapters of containers, virtual machines and tunnels, which a phone on the Wi-Fi cannot reach.
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "wg",
    "tailscale",
    "hyper-v",
    "virtualbox",
)


def _url(host: str, port: int | str) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def loopback_only() -> bool:
    return settings.LISTEN_HOST in ("localhost", "::1") or settings.LISTEN_HOST.startswith("127.")


def local_address(port: int | str) -> str:
    return _url("127.0.0.1" if settings.LISTEN_HOST in _EVERYWHERE else settings.LISTEN_HOST, port)


def _lan_host() -> str | None:
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    ]
    return min(found)[2] if found else None


def phone_address(port: int | str) -> str | None:
    """Looked up each time, since a laptop's address changes with the network."""
    if loopback_only():
        return None
    host = _lan_host() if settings.LISTEN_HOST in _EVERYWHERE else settings.LISTEN_HOST
    return _url(host, port) if host else None

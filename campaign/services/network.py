"""The addresses at which this server can be reached."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address

import ifaddr
from django.conf import settings

from campaign.services import routes

_EVERYWHERE = ("0.0.0.0", "::")
# Unix gives an adapter a short name, and Windows a description.
# A VPN often takes the default route, yet a phone on the Wi-Fi cannot reach it.
_TUNNEL = re.compile(
    r"^(tun|utun|tap|wg|ppp|ipsec|zt)|vpn|tunnel|wireguard|wintun|tailscale|zerotier|nordlynx|anyconnect|hamachi", re.I
)
# These lead to containers and virtual machines, unless one is a bridge that has the default route.
_VIRTUAL = re.compile(
    r"^(docker|podman|br-|bridge|veth|virbr|vmnet|vbox|lx[cd]br|cni)|virtual|vmware|hyper-v|wi-fi direct|bluetooth",
    re.I,
)


@dataclass(frozen=True)
class Address:
    adapter: str
    url: str


def _url(host: str, port: int | str) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def loopback_only() -> bool:
    return settings.LISTEN_HOST in ("localhost", "::1") or settings.LISTEN_HOST.startswith("127.")


def local_address(port: int | str) -> str:
    return _url("127.0.0.1" if settings.LISTEN_HOST in _EVERYWHERE else settings.LISTEN_HOST, port)


def _hosts(adapter: ifaddr.Adapter) -> list[str]:
    # ifaddr gives an IPv6 address as a tuple.
    hosts = [IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)]
    return [str(host) for host in hosts if not (host.is_loopback or host.is_link_local)]


def phone_addresses(port: int | str) -> list[Address]:
    """The likeliest first. Looked up each time, since a laptop's address changes with the network."""
    if loopback_only():
        return []
    if settings.LISTEN_HOST not in _EVERYWHERE:
        return [Address("", local_address(port))]
    adapters = list(ifaddr.get_adapters())
    defaults = routes.default_adapters(adapters)

    def rank(address: Address) -> tuple[bool, int, bool, bool]:
        name = address.adapter
        preference = defaults.index(name) if name in defaults else len(defaults)
        at_home = address.url.startswith("http://192.168.")
        return bool(_TUNNEL.search(name)), preference, bool(_VIRTUAL.search(name)), not at_home

    found = [Address(adapter.nice_name, _url(host, port)) for adapter in adapters for host in _hosts(adapter)]
    return sorted(found, key=rank)

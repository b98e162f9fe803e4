import struct

import pytest
from ifaddr import IP, Adapter

from campaign.services import network, routes

WIFI = "Intel(R) Wi-Fi 6 AX201 160MHz"
HYPER_V = "Hyper-V Virtual Ethernet Adapter #2"


def adapter(name, address, index=None):
    return Adapter(name, name, [IP(("fe80::1", 0, 1), 64, name), IP(address, 24, name)], index)


@pytest.fixture
def machine(settings, monkeypatch):
    def has(addresses, defaults):
        settings.LISTEN_HOST = "0.0.0.0"
        monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: [adapter(*pair) for pair in addresses.items()])
        monkeypatch.setattr(routes, "default_adapters", lambda adapters: defaults)

    return has


@pytest.mark.parametrize(
    "other",
    [
        "VMware Virtual Ethernet Adapter for VMnet8",
        "WireGuard Tunnel",
        "Microsoft Wi-Fi Direct Virtual Adapter #2",
        "TAP-Windows Adapter V9",
        "bridge100",
        "docker0",
    ],
)
@pytest.mark.parametrize("defaults", [[WIFI], []])
def test_the_real_adapter_comes_first_even_with_no_router(machine, other, defaults):
    machine({other: "192.168.1.1", WIFI: "10.0.0.7", "lo": "127.0.0.1", "Unplugged": "169.254.3.4"}, defaults)
    assert [address.adapter for address in network.phone_addresses(80)] == [WIFI, other]


@pytest.mark.parametrize(
    ("defaults", "best"),
    [([WIFI], WIFI), (["Unheard of", WIFI], "Unheard of"), ([HYPER_V], HYPER_V), (["WireGuard Tunnel", WIFI], WIFI)],
)
def test_the_default_route_decides_unless_a_vpn_has_taken_it(machine, defaults, best):
    machine(
        {"Unheard of": "192.168.9.1", "WireGuard Tunnel": "10.8.0.2", HYPER_V: "10.1.0.2", WIFI: "10.0.0.7"}, defaults
    )
    assert network.phone_addresses(80)[0].adapter == best


def test_the_page_offers_the_other_addresses(machine, cast):
    machine({"vmnet8 <b>": "192.168.1.1", "wlan0": "10.0.0.7"}, ["wlan0"])
    page = cast.gm.get("/c/demo/members/", headers={"host": "127.0.0.1:8000"}).content.decode()
    before, _, folded = page.partition("Try another address")
    assert "http://10.0.0.7:8000/c/demo/" in before
    assert "http://192.168.1.1:8000/c/demo/" in folded
    assert "vmnet8 <b>" not in page


def test_each_systems_routing_table_is_read():
    linux = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
wlan0\t00000000\t0100000A\t0003\t0\t0\t600\t00000000\t0\t0\t0
docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0
eth0\t00000000\t0101A8C0\t0003\t0\t0\t100\t00000000\t0\t0\t0
"""
    assert routes._on_linux(linux) == ["eth0", "wlan0"]

    adapters = [adapter("bridge100", "192.168.64.1", 3), adapter("en0", "10.0.0.7", 12)]
    mac = """Destination        Gateway            Flags               Netif Expire
default            10.0.0.1           UGScg                 en0
192.168.64         link#20            UC              bridge100      !
"""
    assert routes._on_bsd(mac, adapters) == ["en0"]

    def row(mask, index, metric):
        return struct.pack("<14I", 0, mask, 0, 0, index, 4, 3, 0, 0, metric, 0, 0, 0, 0)

    windows = struct.pack("<I", 3) + row(0xFFFFFF, 3, 1) + row(0, 3, 50) + row(0, 12, 25)
    assert routes._on_windows(windows, adapters) == ["en0", "bridge100"]

"""Which network adapters carry a default route. It reads the system's routing table, and sends nothing."""

import ctypes
import struct
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from ifaddr import Adapter

# MIB_IPFORWARDROW: of its 14 numbers, the mask, the adapter's index and the first metric.
_WINDOWS_ROW = struct.Struct("<4xI8xI16xI16x")


def _on_linux(table: str) -> list[str]:
    headings, *lines = table.splitlines()
    routes = [dict(zip(headings.split(), line.split(), strict=False)) for line in lines]
    defaults = [route for route in routes if route["Mask"] == "00000000"]
    return [route["Iface"] for route in sorted(defaults, key=lambda route: int(route["Metric"]))]


def _on_bsd(table: str, adapters: Iterable[Adapter]) -> list[str]:
    """The adapter's column differs between versions of netstat."""
    names = {adapter.nice_name for adapter in adapters}
    defaults = [line for line in table.splitlines() if line.startswith("default")]
    return [word for line in defaults for word in line.split() if word in names]


def _on_windows(table: bytes, adapters: Iterable[Adapter]) -> list[str]:
    names = {adapter.index: adapter.nice_name for adapter in adapters}
    (count,) = struct.unpack_from("<I", table)
    rows = _WINDOWS_ROW.iter_unpack(table[4 : 4 + count * _WINDOWS_ROW.size])
    defaults = sorted((metric, index) for mask, index, metric in rows if mask == 0)
    return [names[index] for _, index in defaults if index in names]


def default_adapters(adapters: Iterable[Adapter]) -> list[str]:
    """Their names, the preferred one first. Empty if the system will not say."""
    try:
        if sys.platform == "linux":
            return _on_linux(Path("/proc/net/route").read_text())
        elif sys.platform == "win32":
            read, size = ctypes.windll.iphlpapi.GetIpForwardTable, ctypes.c_ulong(0)
            read(None, ctypes.byref(size), False)
            table = ctypes.create_string_buffer(size.value)
            if read(table, ctypes.byref(size), False):
                return []
            return _on_windows(table.raw, adapters)
        else:
            done = subprocess.run(["netstat", "-rn", "-f", "inet"], capture_output=True, text=True, timeout=2)
            return _on_bsd(done.stdout, adapters)
    except (OSError, ValueError, subprocess.SubprocessError):
        return []

"""What differs on Windows and on rarer machines, as far as it can be shown on any."""

import asyncio
import errno
import os
import socket
import subprocess
import sys
import threading
import tomllib
from contextlib import closing
from unittest.mock import Mock

import pytest
from packaging.requirements import Requirement

from campaign.config import accepting, bootstrap, server
from tests.server import ROOT


class Unlucky(socket.socket):
    failures = [ConnectionResetError(), OSError(errno.EINVAL, "The network name is no longer available")]

    def accept(self):
        if self.failures:
            raise self.failures.pop()
        return super().accept()


class Greeter(asyncio.Protocol):
    def connection_made(self, transport):
        transport.write(b"Hello")
        transport.close()


def test_accepting_goes_on_after_a_failure():
    async def greeting(listener):
        arguments = (listener, Greeter, asyncio.get_running_loop())
        threading.Thread(target=accepting.accept_until_closed, args=arguments, daemon=True).start()
        reader, writer = await asyncio.open_connection(*listener.getsockname())
        with closing(writer):
            return await asyncio.wait_for(reader.read(), 30)

    with Unlucky(fileno=server.listen("127.0.0.1", 0).detach()) as listener:
        assert asyncio.run(greeting(listener)) == b"Hello"
        assert listener.failures == []


def test_replies_are_sent_without_delay_on_any_loop():
    with server.listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        client, _ = listener.accept()
        with client:
            assert client.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_on_windows_each_worker_takes_its_own_share_of_the_socket(settings, monkeypatch):
    settings.WORKERS = 3
    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setattr(socket, "fromshare", Mock(), raising=False)
    # Neither may outlast the test.
    monkeypatch.setattr(server.relay, "start", lambda *callbacks: None)
    monkeypatch.setattr(server.uvicorn.Config, "configure_logging", lambda self: None)
    # Ctrl+C stops the worker once it has asked.
    listener = Mock(share=Mock(side_effect=KeyboardInterrupt))
    server.run(listener, application=Mock())
    listener.share.assert_called_once_with(os.getpid())


def test_redirected_output_is_utf_8_whatever_the_code_page():
    command = [sys.executable, "manage.py", "shell", "-v", "0", "-c", "print('Łódź')"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert done.stdout.decode().strip() == "Łódź", done.stderr


@pytest.mark.parametrize(
    ("system", "machine", "binary"),
    [
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
        ("win32", "x86", False),
        ("darwin", "arm64", True),
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("linux", "armv7l", False),
    ],
)
def test_the_binary_driver_is_required_only_where_it_has_a_wheel(system, machine, binary):
    stated = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (driver,) = (wanted for wanted in map(Requirement, stated) if "binary" in wanted.extras)
    assert driver.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == binary


@pytest.mark.long
def test_sqlite_needs_no_postgresql_driver():
    script = "import sys; sys.modules['psycopg'] = None; from campaign.config.cli import main; main()"
    without = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    subprocess.run([sys.executable, "-c", script, "check"], cwd=ROOT, env=without, check=True)


def test_the_pages_get_htmx_2(cast):
    assert b"/htmx-2.min.js" in cast.gm.get("/c/demo/").content


class Rehearsal(bootstrap.Environment):
    """Notes the commands instead of running them."""

    def __init__(self, root, modules, wheels=True):
        (root / ".venv").mkdir()
        (root / "uv.lock").write_text("version = 1")
        super().__init__(root)
        self.modules, self.wheels, self.commands = modules, wheels, []

    def _has(self, module):
        return module in self.modules

    def _succeeds(self, command):
        return self.wheels

    def _require(self, what, command):
        self.commands.append(command)


def test_only_test_installs_the_test_tools(tmp_path):
    venv = Rehearsal(tmp_path, {"pip", "uv", "django_htmx"})
    venv.install(tools=False)
    assert (venv.is_ready(tools=False), venv.is_ready(tools=True)) == (True, False)
    venv.install(tools=True)
    assert (venv.is_ready(tools=False), venv.is_ready(tools=True)) == (True, True)
    assert ["--no-dev" in command for command in venv.commands] == [True, False]


def test_a_python_that_lacks_wheels_does_without_the_optional_packages(tmp_path):
    venv = Rehearsal(tmp_path, {"pip", "uv"}, wheels=False)
    venv.install(tools=False)
    assert "--no-install-package=psycopg-binary" in venv.commands[-1]


def test_an_environment_whose_python_has_gone_is_made_anew(tmp_path):
    venv = Rehearsal(tmp_path, {"pip", "uv", "django_htmx"})
    venv.install(tools=False)
    # The real probe, which finds no Python in this .venv.
    assert not bootstrap.Environment(tmp_path).is_ready(tools=False)
    venv.modules, venv.commands = set(), []
    venv.install(tools=False)
    assert venv.commands[0] == [sys.executable, "-m", "venv", tmp_path / ".venv", "--clear"]

"""Builds `.venv` from the lock file and re-runs manage.py there. Standard library only."""

import hashlib
import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

# Knockdown runs without these. The lock's markers cannot tell a 32-bit Python from the 64-bit system that it is on.
OPTIONAL = ("httptools", "pillow-heif", "psycopg-binary", "uvloop")


class Environment:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._lock = hashlib.sha256((root / "uv.lock").read_bytes()).hexdigest()
        # Marker files. Each holds the hash of the lock file from which its packages were installed.
        self._server_marker = self.folder / "knockdown-lock.sha256"
        self._tools_marker = self.folder / "knockdown-tools.sha256"

    def is_ready(self, tools: bool) -> bool:
        marker = self._tools_marker if tools else self._server_marker
        return marker.exists() and marker.read_text() == self._lock and self._has("django_htmx")

    def install(self, tools: bool) -> None:
        self._server_marker.unlink(missing_ok=True)
        self._tools_marker.unlink(missing_ok=True)
        if not self._has("uv"):
            if not self._has("pip"):
                self._create()
            self._require("install uv", [self.python, "-m", "pip", "install", "--quiet", "uv"])
        sync: list[str | Path] = [self.python, "-m", "uv", "sync", "--python", self.python]
        sync += ["--quiet", "--frozen", "--inexact", "--no-install-project"]
        sync += self._without_wheels(sync)
        if not tools:
            sync.append("--no-dev")
        self._require("install the locked packages", [*sync, "--compile-bytecode"])
        self._server_marker.write_text(self._lock)
        if tools:
            self._tools_marker.write_text(self._lock)

    def _create(self) -> None:
        if find_spec("ensurepip") is None:
            sys.exit("This Python cannot make a virtual environment. On Debian or Ubuntu, install python3-venv.")
        command: list[str | Path] = [sys.executable, "-m", "venv", self.folder]
        if not self._has("django_htmx"):
            # The environment is incomplete, or its Python has been removed or upgraded.
            command.append("--clear")
        self._require("make .venv", command)

    def _without_wheels(self, sync: list[str | Path]) -> list[str]:
        """Options that leave out the optional packages, if the lock lacks a wheel for this Python. Needs no network."""
        if self._succeeds([*sync, "--no-dev", "--dry-run", "--no-build"]):
            return []
        print(f"Some packages have no build for this Python. Doing without {', '.join(OPTIONAL)}.", file=sys.stderr)
        return [f"--no-install-package={name}" for name in OPTIONAL]

    def _has(self, module: str) -> bool:
        """False too when the environment's Python does not start."""
        probe = f"import importlib.util, sys; sys.exit(importlib.util.find_spec({module!r}) is None)"
        return self._succeeds([self.python, "-I", "-c", probe])

    def _succeeds(self, command: list[str | Path]) -> bool:
        try:
            return self._run(command, subprocess.DEVNULL) == 0
        except OSError:
            return False

    def _require(self, what: str, command: list[str | Path]) -> None:
        if self._run(command, sys.stderr.fileno()):
            sys.exit(f"Could not {what}. The lines above say why.")

    def _run(self, command: list[str | Path], output: int) -> int:
        variables = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(self.folder)}
        # Standard input and output belong to the command that was asked for.
        return subprocess.call(
            command, cwd=self.root, env=variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )


def ensure_dependencies(root: Path) -> None:
    """Re-runs the command in `.venv`, unless a virtual environment is already active. That one is never changed."""
    if sys.prefix != sys.base_prefix:
        if find_spec("django_htmx") is None:
            sys.exit("This virtual environment lacks Knockdown's dependencies. Deactivate it, or run `pip install .`")
        return
    environment = Environment(root)
    tools = sys.argv[1:2] == ["test"]
    if not environment.is_ready(tools):
        what = "test tools" if tools else "dependencies"
        print(f"Knockdown's {what} are missing or out of date. Installing them in .venv ...", file=sys.stderr)
        environment.install(tools)
    command = [str(environment.python), str(root / "manage.py"), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(environment.python, command)
    # Ctrl-C also reaches the child process, which needs time to stop cleanly.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    sys.exit(subprocess.call(command))

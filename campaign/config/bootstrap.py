"""Builds `.venv` from the lock file and re-runs manage.py there. Standard library only."""

import hashlib
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path


def ensure_dependencies(root: Path) -> None:
    """Returns only inside a virtual environment, which is its owner's to manage."""
    if sys.prefix != sys.base_prefix:
        if find_spec("django_htmx") is None:
            sys.exit("This virtual environment lacks Knockdown's dependencies. Deactivate it, or run `pip install .`")
        return
    venv = root / ".venv"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    note = venv / "knockdown-lock.sha256"
    lock = hashlib.sha256((root / "uv.lock").read_bytes()).hexdigest()
    if not (python.exists() and note.exists() and note.read_text() == lock):
        print("Knockdown's dependencies are missing or out of date. Installing them in .venv ...", file=sys.stderr)
        _install(root, venv, python)
        note.write_text(lock)
    command = [str(python), str(root / "manage.py"), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(python, command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


def _install(root: Path, venv: Path, python: Path) -> None:
    sync = [
        "sync",
        "--quiet",
        "--frozen",
        "--inexact",
        "--no-install-project",
        "--compile-bytecode",
        "--python",
        str(python),
    ]
    steps = {
        "make .venv (on Debian or Ubuntu, install python3-venv)": [sys.executable, "-m", "venv", str(venv)],
        "install uv (is the network up?)": [str(python), "-m", "pip", "install", "--quiet", "uv"],
        "install the locked packages (is the network up?)": [str(python), "-m", "uv", *sync],
    }
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(venv)}
    for what, command in steps.items():
        # Standard input and output belong to the command that was asked for.
        if subprocess.call(command, cwd=root, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            sys.exit(f"Could not {what}.")

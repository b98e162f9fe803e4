"""The entry point behind both manage.py and the `knockdown` command."""

import io
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def _test(arguments: list[str]) -> int:
    root = Path(__file__).resolve().parents[2]
    if not (root / "tests" / "settings.py").exists():
        sys.exit("The tests are not part of an installed copy. Run `python3 manage.py test` in a clone.")
    if find_spec("xdist") is None:
        sys.exit("This virtual environment lacks the test tools. Deactivate it, and run `python3 manage.py test`.")
    # The tests start many servers, and without bytecode each would compile every module again.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    # A later -n overrides this one.
    cores = ["-n", "auto", "--maxprocesses", "8", "--dist", "worksteal"]
    return subprocess.call([sys.executable, "-m", "pytest", *cores, *arguments], cwd=root, env=environment)


def _make_output_unicode_safe() -> None:
    """On Windows, redirected output defaults to a code page that cannot encode most names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def main() -> None:
    _make_output_unicode_safe()
    if sys.argv[1:2] == ["test"]:
        sys.exit(_test(sys.argv[2:]))
    os.environ["DJANGO_SETTINGS_MODULE"] = "campaign.config.settings"
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))

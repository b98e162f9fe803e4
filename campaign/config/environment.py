"""What the settings read from outside: the data folder, the secret key and the database."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]


def data_folder() -> Path:
    chosen = os.environ.get("KNOCKDOWN_DATA") or platformdirs.user_data_dir("knockdown", appauthor=False)
    return Path(chosen).expanduser().resolve()


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            # Written aside and renamed, so that a crash cannot leave half a key.
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(secrets.token_urlsafe(50))
            Path(draft.name).replace(path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use the data folder {folder}: {error.strerror}.") from None


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "knockdown.sqlite3",
            # WAL alone still fails concurrent writers with "database is locked"; IMMEDIATE queues them.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
        }
    try:
        config: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    except ValueError:
        config = {}
    if config.get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host:5432/database.")
    pool = {"min_size": 1, "max_size": 10, "timeout": 10}
    config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {}), "pool": pool}
    return config


def allowed_hosts(listening_on: str) -> list[str]:
    """On a network, phones may use any of the machine's names and addresses, and those change."""
    return LOOPBACK if listening_on in (*LOOPBACK, "::1") else ["*"]

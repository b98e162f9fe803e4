"""What the settings read from outside: the data folder, the secret key, the database and the public address."""

import os
import re
import secrets
import sys
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
MAX_WORKERS = 16
# Of the 100 that PostgreSQL allows by default, shared between the workers.
CONNECTIONS = 80

_PUBLIC_URL = re.compile(r"(https://(?:[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?::[0-9]{1,5})?)/?")


def data_folder() -> Path:
    chosen = os.environ.get("KNOCKDOWN_DATA") or platformdirs.user_data_dir("knockdown", appauthor=False)
    return Path(chosen).expanduser().resolve()


def _stored_key(path: Path) -> str:
    """Empty unless the file holds a key. A crash or a full disk can leave nothing in it, or zeros."""
    try:
        key = path.read_text(encoding="utf-8").strip()
    except (FileNotFoundError, UnicodeDecodeError):
        return ""
    return "" if "\0" in key else key


def _write_key(path: Path) -> None:
    # Written to a temporary file and renamed, so that a crash cannot leave half a key.
    draft = path.with_name(f".unfinished-{secrets.token_hex(8)}")
    draft.touch(mode=0o600)
    with draft.open("w", encoding="utf-8") as file:
        file.write(secrets.token_urlsafe(50))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not _stored_key(path):
            spoiled = path.exists()
            _write_key(path)
            if spoiled:
                print(f"{path} held no key, so it has a new one. Everyone must sign in again.", file=sys.stderr)
        return _stored_key(path)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use the data folder {folder}: {error.strerror}.") from None


def workers() -> int:
    """The number of server processes, which `serve` passes to them in the environment."""
    return int(os.environ.get("KNOCKDOWN_WORKER_COUNT", "1"))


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
        # No health check per request: the LISTEN connection notices a restart, and then checks the pool.
        config: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        config = {}
    if config.get("ENGINE") != "django.db.backends.postgresql":
        raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host:5432/database.")
    try:
        import_module("psycopg")
    except ImportError:
        raise ImproperlyConfigured(
            "PostgreSQL's driver has no ready-made build for this machine. Install PostgreSQL's client library, "
            "libpq, or unset DATABASE_URL to use SQLite."
        ) from None
    # Each worker also has one LISTEN connection. The pool doubles its pause between attempts to reconnect, so a short
    # reconnect_timeout, after which it starts afresh, ends an outage sooner.
    pool = {"min_size": 1, "max_size": min(10, CONNECTIONS // workers() - 1), "timeout": 10, "reconnect_timeout": 3}
    # A roll makes the same few queries each time, and planning them again would cost more than running them.
    prepared = {"server_side_binding": True, "prepare_threshold": 2}
    config["OPTIONS"] = {"connect_timeout": 5, **prepared, **config.get("OPTIONS", {}), "pool": pool}
    return config


def origin_of(stated: str, source: str) -> str:
    """`source` names the option or the variable that gave the address."""
    if not (match := _PUBLIC_URL.fullmatch(stated.strip().lower())):
        raise ImproperlyConfigured(f"{source} must look like https://knockdown.example.org, with no path.")
    return match[1].removesuffix(":443")


def public_url() -> str:
    """The origin that browsers use, when a proxy or a tunnel serves Knockdown over HTTPS."""
    stated = os.environ.get("KNOCKDOWN_PUBLIC_URL", "").strip()
    return stated and origin_of(stated, "KNOCKDOWN_PUBLIC_URL")


def https_settings(public: str) -> dict[str, Any]:
    """The Django settings that follow from a public address, if there is one."""
    if not public:
        return {}
    return {
        "PUBLIC_URL": public,
        "CSRF_TRUSTED_ORIGINS": [public],
        "CSRF_COOKIE_SECURE": True,
        "SESSION_COOKIE_SECURE": True,
        "SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https"),
        "SECURE_SSL_REDIRECT": True,
        "SECURE_SSL_HOST": public.removeprefix("https://"),
        # A monitor on the same machine asks directly.
        "SECURE_REDIRECT_EXEMPT": [r"^healthz$"],
        "SECURE_HSTS_SECONDS": int(timedelta(days=180).total_seconds()),
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
        # W021 asks for HSTS preloading, which takes a whole registered domain, a year's term and months to reverse.
        "SILENCED_SYSTEM_CHECKS": ["security.W021"],
    }


def allowed_hosts(listening_on: str) -> list[str]:
    """On a network, phones may use any of the machine's names and addresses, and those change."""
    if public := public_url():
        return [re.sub(r":[0-9]+$", "", urlsplit(public).netloc), *LOOPBACK]
    return LOOPBACK if listening_on in (*LOOPBACK, "::1") else ["*"]

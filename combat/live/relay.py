"""Carries wake-ups between workers through PostgreSQL's LISTEN and NOTIFY."""

import logging
import secrets
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import connection

CHANNEL = "knockdown"
RETRY_SECONDS = 0.5
# A dead connection is noticed only when it is used, so it is tested this often.
CHECK_SECONDS = 30

# Marks this process's own notifications, which it ignores because it has already woken its streams.
_SELF = secrets.token_hex(4)

logger = logging.getLogger(__name__)


def publish(campaign: int) -> None:
    """Notifies the other workers, if any. PostgreSQL delivers this when the current transaction commits."""
    if settings.WORKERS > 1:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, f"{_SELF} {campaign}"])


def _check_pool() -> None:
    """Replaces the pool's dead connections before a request gets one, and keeps firewalls from dropping idle ones."""
    pool = connection.pool  # type: ignore[attr-defined]
    if not pool.closed:
        pool.check()


def _listen(wake: Callable[[int], None], catch_up: Callable[[], None]) -> None:
    # Imported here, since there are machines with no build of the driver, and SQLite must work on them.
    import psycopg

    lost = False
    while True:
        try:
            with psycopg.connect(**connection.get_connection_params(), autocommit=True) as listener:
                if lost:
                    _check_pool()
                    lost = False
                listener.execute(f"LISTEN {CHANNEL}")
                catch_up()
                while True:
                    for notice in listener.notifies(timeout=CHECK_SECONDS):
                        sender, _, campaign = notice.payload.partition(" ")
                        if sender != _SELF and campaign.isdecimal():
                            wake(int(campaign))
                    listener.execute("SELECT 1")
                    _check_pool()
        except psycopg.Error as error:
            if not lost:
                logger.error("Lost the database, and waiting for it: %s", str(error).partition("\n")[0])
            lost = True
            time.sleep(RETRY_SECONDS)


def start(wake: Callable[[int], None], catch_up: Callable[[], None]) -> None:
    """Even a single worker listens, since this connection is also how it learns of a database restart."""
    if connection.vendor == "postgresql":
        threading.Thread(target=_listen, args=(wake, catch_up), name="relay", daemon=True).start()

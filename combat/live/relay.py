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
# A connection whose server vanished without a word fails only when it is used.
CHECK_SECONDS = 30

# Tells this process's own notifications apart: it has woken its streams already.
_SELF = secrets.token_hex(4)

logger = logging.getLogger(__name__)


def publish(campaign: int) -> None:
    """PostgreSQL delivers it when the current transaction commits. A lone worker has nobody to tell."""
    if settings.WORKERS > 1:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, f"{_SELF} {campaign}"])


def _check_pool() -> None:
    """Replaces its dead connections, so that no request gets one, and keeps a firewall from dropping idle ones."""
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
    """A lone worker listens too, since this connection is also how it learns of a database restart."""
    if connection.vendor == "postgresql":
        threading.Thread(target=_listen, args=(wake, catch_up), name="relay", daemon=True).start()

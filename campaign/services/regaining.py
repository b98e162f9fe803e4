"""A backup may be older than a revoked link or a removed member. This keeps a restore from reviving them unseen.

The queries are plain SQL, since the database that is replaced may be of another version, or damaged in part.
"""

import sqlite3
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore

from campaign.models import Role
from campaign.models.campaign import new_token
from campaign.names import sort_key
from campaign.services.sqlite_files import has_bytes, opened

_ACCOUNTS = "SELECT id, username, password, is_superuser FROM campaign_user WHERE is_active"
_PLACES = """
    SELECT member.user_id, campaign.slug, campaign.name, member.role
    FROM campaign_membership member JOIN campaign_campaign campaign ON campaign.id = member.campaign_id
    WHERE campaign.deleted_at IS NULL ORDER BY campaign.slug
"""
_CHARACTERS = """
    SELECT sheet.owner_id, campaign.slug, sheet.number, sheet.name
    FROM campaign_character sheet JOIN campaign_campaign campaign ON campaign.id = sheet.campaign_id
    WHERE campaign.deleted_at IS NULL AND sheet.deleted_at IS NULL AND sheet.owner_id IS NOT NULL
    ORDER BY campaign.slug, sheet.number
"""


class Access(NamedTuple):
    """Who can reach what in one database. Switched-off accounts are left out."""

    # By the account's key.
    names: dict[int, str]
    # By user name.
    passwords: dict[str, str]
    # By user name: for each right, its identity and its words.
    rights: dict[str, dict[tuple[object, ...], str]]
    sessions: set[str]


def _read(database: sqlite3.Connection) -> Access:
    access = Access({}, {}, defaultdict(dict), set())
    for key, name, password, is_administrator in database.execute(_ACCOUNTS):
        access.names[key], access.passwords[name] = name, password
        if is_administrator:
            access.rights[name]["administrator",] = "is a site administrator"
    for key, slug, campaign, role in database.execute(_PLACES):
        if name := access.names.get(key):
            # A GM who goes back to being a player gains nothing.
            access.rights[name]["member", slug] = "" if role == Role.GM else f"is a player in “{campaign}”"
            if role == Role.GM:
                access.rights[name]["gm", slug] = f"is a GM of “{campaign}”"
    for key, slug, number, character in database.execute(_CHARACTERS):
        if name := access.names.get(key):
            access.rights[name]["character", slug, number] = f"plays {character}"
    access.sessions.update(key for (key,) in database.execute("SELECT session_key FROM django_session"))
    return access


def access_in(path: Path) -> Access | None:
    """None if the file is missing or cannot be read."""
    if not has_bytes(path):
        return None
    try:
        with opened(path) as database:
            return _read(database)
    except sqlite3.Error:
        return None


def _gains(name: str, restored: Access, present: Access | None) -> list[str]:
    held = present.rights[name] if present else {}
    gains = [words for right, words in restored.rights[name].items() if words and right not in held]
    if present is None or name not in present.passwords:
        return ["can sign in", *gains]
    return gains if present.passwords[name] == restored.passwords[name] else ["has an earlier password", *gains]


def make_safe(backup: Path, present: Access | None) -> list[str]:
    """Makes the backup's links void, and ends the sign-ins that have ended since. Returns who gets what back."""
    with opened(backup) as database, database:
        restored = _read(database)
        gains = {name: found for name in restored.passwords if (found := _gains(name, restored, present))}
        unchanged = {str(key) for key, name in restored.names.items() if name not in gains}
        for key, data in database.execute("SELECT session_key, session_data FROM django_session").fetchall():
            if not (present and key in present.sessions and SessionStore().decode(data).get(SESSION_KEY) in unchanged):
                database.execute("DELETE FROM django_session WHERE session_key = ?", [key])
        database.execute("DELETE FROM campaign_invitation")
        # The new stamp keeps a running server from using a cached fight that has the old link.
        database.execute("UPDATE campaign_campaign SET screen_token = NULL, stamp = ?", [new_token()])
        # A link that resets a password is signed with this time.
        database.execute("UPDATE campaign_user SET last_login = datetime('now')")
    return [f"{name} {', '.join(gains[name])}" for name in sorted(gains, key=sort_key)]

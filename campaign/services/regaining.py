"""Keeps a restore from silently reviving revoked links or removed members.

The queries are plain SQL, since the database being replaced may be of another version, or partly damaged.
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
_MEMBERSHIPS = """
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
    """Who has access to what in one database. Inactive accounts are left out."""

    # User names by primary key.
    names: dict[int, str]
    # Password hashes by user name.
    passwords: dict[str, str]
    # By user name: the description of each right, under a key that identifies the right.
    rights: dict[str, dict[tuple[object, ...], str]]
    sessions: set[str]


def _read(database: sqlite3.Connection) -> Access:
    access = Access({}, {}, defaultdict(dict), set())
    for key, name, password, is_administrator in database.execute(_ACCOUNTS):
        access.names[key], access.passwords[name] = name, password
        if is_administrator:
            access.rights[name]["administrator",] = "is a site administrator"
    for key, slug, campaign, role in database.execute(_MEMBERSHIPS):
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
    """Revokes the backup's links and its since-ended sessions. Returns a line for each user who regains access."""
    with opened(backup) as database, database:
        restored = _read(database)
        gains = {name: found for name in restored.passwords if (found := _gains(name, restored, present))}
        unchanged = {str(key) for key, name in restored.names.items() if name not in gains}
        for key, data in database.execute("SELECT session_key, session_data FROM django_session").fetchall():
            if not (present and key in present.sessions and SessionStore().decode(data).get(SESSION_KEY) in unchanged):
                database.execute("DELETE FROM django_session WHERE session_key = ?", [key])
        database.execute("DELETE FROM campaign_invitation")
        # A new cache version keeps a running server from using a cached fight that has the old link.
        database.execute("UPDATE campaign_campaign SET screen_token = NULL, stamp = ?", [new_token()])
        # Password reset links are signed with last_login, so this revokes them.
        database.execute("UPDATE campaign_user SET last_login = datetime('now')")
    return [f"{name} {', '.join(gains[name])}" for name in sorted(gains, key=sort_key)]

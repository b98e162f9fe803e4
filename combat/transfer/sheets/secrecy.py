"""Whether a heading marks its column as for the GM alone. In doubt the answer is yes: a leak cannot be undone."""

import re

from campaign.names import identity

_NOTES = {"note", "notes", "comment", "comments", "description"}
# A column of notes is shown to the player only if its heading has no words but these.
_OPEN = {"public", "shared"}
_HARMLESS = {"visible", "open", "optional", "text", "free", "all", "everyone", "player", "players"}
_HARMLESS |= {"to", "for", "with", "by", "can", "see", "the", "and"}
_SECRET = {"gm", "gms", "dm", "dms", "referee", "referees", "gamemaster", "gmonly", "dmonly"}
_SECRET |= {"secret", "secrets", "spoiler", "spoilers", "confidential", "🔒", "🔐", "🤫", "🙈"}
# These mean secrecy in a remark, but may mean something else in a heading's own words.
_SECRET_REMARK = {"private", "hidden", "hide", "classified", "unknown", "keeper", "ref", "unrevealed"}
_NOT_FOR_PLAYERS = re.compile(
    r"\b(not|no|never|t) (\w+ ){0,3}(players?|pcs?|party|show|tell|share|reveal|public)\b|\b(me|eyes) only\b"
)
_FILLERS = {"only", "eyes", "for", "the", "s", "info"}


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|[🔒🔐🤫🙈]", identity(text[:400]).replace("g.m.", "gm ").replace("game master", "gm"))


def mentions_secrecy(text: str) -> bool:
    """For any label, such as "Secret identity", "Private notes" or "Weapons (hidden)"."""
    found = set(words(text))
    remarks = set(words(" ".join(re.findall(r"[(\[].*| - .*", text))))
    if found & _NOTES:
        remarks = found
    return bool(found & _SECRET or remarks & _SECRET_REMARK or _NOT_FOR_PLAYERS.search(" ".join(words(text))))


def says_only_secrecy(text: str) -> bool:
    """Such as "GM only" or "Hidden"."""
    found = set(words(text)) - _FILLERS
    return bool(found) and found <= _SECRET | {"private", "hidden"}


def is_notes(heading: str) -> bool:
    """Such as "Notes for later", "Public notes" or "Referee's notes"."""
    found = words(heading)
    if not _NOTES.intersection(found):
        return False
    return found[0] in _NOTES or bool(_OPEN.intersection(found)) or mentions_secrecy(heading)


def is_shared(notes_heading: str) -> bool:
    """Any remark that is not known to be harmless may mean secrecy, in whatever language."""
    return set(words(notes_heading)) <= _NOTES | _OPEN | _HARMLESS

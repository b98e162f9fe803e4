"""A player's private notes on a character."""

from campaign.models import Campaign, Character, PrivateNote, User
from campaign.services.writing import edit, writing


def private_note(character: Character, user: User) -> PrivateNote:
    return PrivateNote.objects.filter(character=character, user=user).first() or PrivateNote(
        character=character, user=user
    )


def save_private_note(campaign: Campaign, character: Character, user: User, text: str, seen: str) -> None:
    with writing(campaign):
        edit(campaign, private_note(character, user), {"text": text}, {"text": seen})

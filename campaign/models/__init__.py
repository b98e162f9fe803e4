from campaign.models.campaign import Campaign, Invitation, Membership, PlayersAct, Receipt, Role, User
from campaign.models.character import Character, PrivateNote, Wound
from campaign.models.equipment import Armour, CarriedWeapon, Piece, Weapon, WornArmour
from campaign.models.owned import Owned

__all__ = [
    "Armour",
    "Campaign",
    "CarriedWeapon",
    "Character",
    "Invitation",
    "Membership",
    "Owned",
    "Piece",
    "PlayersAct",
    "PrivateNote",
    "Receipt",
    "Role",
    "User",
    "Weapon",
    "WornArmour",
    "Wound",
]

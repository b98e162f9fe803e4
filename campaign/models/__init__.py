from campaign.models.campaign import Campaign, Invitation, Membership, PlayersAct, Receipt, Role, User
from campaign.models.character import Character, PrivateNote, Wound
from campaign.models.equipment import Armour, CarriedWeapon, Piece, Weapon, WornArmour
from campaign.models.owned import Owned
from campaign.models.portrait import Portrait
from campaign.models.proposal import Proposal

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
    "Portrait",
    "PrivateNote",
    "Proposal",
    "Receipt",
    "Role",
    "User",
    "Weapon",
    "WornArmour",
    "Wound",
]

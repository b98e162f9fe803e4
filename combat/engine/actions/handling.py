"""Giving, dropping and taking equipment. Dropping is free; the others take an action once the fight has begun."""

from campaign.terms import RefusedError
from combat.engine.actions import loot
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.intent import Act, Intent, Offer
from combat.engine.actions.loot import Find
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.turn import Turn
from combat.engine.upkeep import equipment
from combat.rules.dice import Dice

MENU = "Equipment"
# With no map, everything in the fight is within reach.
MOST_OFFERS = 6


def _in_hand(figure: Figure) -> Carried | None:
    """The weapon that the figure could hand over. A vehicle's gun does not count."""
    weapon = figure.sheet.weapon(figure.weapon)
    return weapon if weapon and figure.acts and loot.can_change_hands(weapon) else None


def _offer(label: str, intent: Intent, timely: bool = True) -> Offer:
    return Offer(label, intent, MENU, timely=timely, stands_alone=True)


class _Handling(Act):
    # The key of a weapon or a piece of armour.
    item: str

    def require_possible(self, fight: Fight) -> None:
        if fight.encounter.running:
            super().require_possible(fight)
        else:
            fight.require_open()
            fight.figure(self.actor)

    def own(self, fight: Fight) -> Find:
        found, actor = loot.find(fight, self.item), fight.figure(self.actor)
        if found.on_the_ground or found.owner is not actor:
            raise RefusedError(f"{actor.label} does not have the {found.piece}")
        return found

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return super().pay(fight, turn) if fight.encounter.running else FREE

    def spend(self, fight: Fight) -> None:
        if fight.encounter.running:
            super().spend(fight)


class Drop(_Handling):
    kind = "drop"
    while_held = True

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        weapon = _in_hand(figure)
        if weapon is None:
            return []
        return [_offer(f"Drop the {weapon}", cls(actor=figure.number, item=weapon.key), timely=False)]

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.own(fight)

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE

    def repeat(self, fight: Fight) -> None:
        # It does not end an action that is in progress.
        Intent.repeat(self, fight)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        found = self.own(fight)
        loot.drop(fight, found)
        self.say(fight, found.owner, f" drops the {found.piece}.")


class Give(_Handling):
    kind = "give"

    taker: int

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        """Offers to give the weapon in hand to each friend within reach."""
        weapon = _in_hand(figure)
        if weapon is None:
            return []
        friends = (other for other in fight.present if other.side == figure.side and other is not figure)
        near = [
            other
            for other in friends
            if other.acts and other.able and not loot.out_of_reach(fight, figure, fight.hexes_of(other))
        ]
        return [
            _offer(
                f"Give the {weapon} to {other.label}",
                cls(actor=figure.number, item=weapon.key, taker=other.number),
                timely=False,
            )
            for other in near[:MOST_OFFERS]
        ]

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        found, taker = self.own(fight), fight.figure(self.taker)
        if taker is found.owner:
            raise RefusedError(f"{taker.label} has the {found.piece} already")
        equipment.require_room(taker.sheet, found.piece.item)
        self.require_whole_action(fight)

    def objections(self, fight: Fight) -> list[Objection]:
        taker = fight.figure(self.taker)
        away = loot.out_of_reach(fight, fight.figure(self.actor), fight.hexes_of(taker))
        return [Objection("reach", f"{taker.label} is {away}.")] if away else []

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        found, taker = self.own(fight), fight.figure(self.taker)
        self.spend(fight)
        loot.hand_over(fight, found, taker)
        self.say(fight, found.owner, f" gives the {found.piece} to ", taker, ".")


class Take(_Handling):
    """From the ground, or from someone who has fallen or surrendered."""

    kind = "take"

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        """Offers for whatever lies within reach, and for the weapons of the fallen there."""
        offers: dict[str, Offer] = {}
        for found in loot.around(fight, figure) if figure.acts else ():
            if len(offers) == MOST_OFFERS or loot.out_of_reach(fight, figure, found.places(fight)):
                continue
            if found.on_the_ground:
                label = f"Pick up the {found.piece}"
            elif isinstance(found.piece, Carried):
                label = f"Take {found.owner.label}'s {found.piece}"
            else:
                continue
            offers.setdefault(label, _offer(label, cls(actor=figure.number, item=found.piece.key)))
        return list(offers.values())

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        found, actor = loot.find(fight, self.item), fight.figure(self.actor)
        if not found.on_the_ground:
            if found.owner is actor:
                raise RefusedError(f"{actor.label} has the {found.piece} already")
            if not loot.is_helpless(fight.figure(found.owner.number)):
                raise RefusedError(f"{found.owner.label} has the {found.piece}, and has neither fallen nor surrendered")
        equipment.require_room(actor.sheet, found.piece.item)
        self.require_whole_action(fight)

    def objections(self, fight: Fight) -> list[Objection]:
        found = loot.find(fight, self.item)
        away = loot.out_of_reach(fight, fight.figure(self.actor), found.places(fight))
        return [Objection("reach", f"The {found.piece} is {away}.")] if away else []

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        found, actor = loot.find(fight, self.item), fight.figure(self.actor)
        self.spend(fight)
        _take(self, fight, found, actor)


class Claim(Intent):
    """After the end, when distance and time no longer matter."""

    kind = "claim"

    actor: int
    item: str

    def require_possible(self, fight: Fight) -> None:
        if not fight.encounter.ended:
            raise RefusedError("the encounter has not ended")
        found, taker = loot.find(fight, self.item), fight.figure(self.actor)
        if found.owner is taker and not found.on_the_ground:
            raise RefusedError(f"{taker.label} has the {found.piece} already")
        equipment.require_room(taker.sheet, found.piece.item)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        _take(self, fight, loot.find(fight, self.item), fight.figure(self.actor))


def _take(intent: Intent, fight: Fight, found: Find, taker: Figure) -> None:
    if found.on_the_ground:
        intent.say(fight, taker, f" picks up the {found.piece}.")
    else:
        intent.say(fight, taker, f" takes the {found.piece} from ", found.owner, ".")
    loot.hand_over(fight, found, taker)

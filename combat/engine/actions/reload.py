"""Reloading, which takes an action."""

from campaign.terms import RefusedError
from combat.engine.actions.intent import Act
from combat.engine.state.fight import Fight
from combat.rules.dice import Dice


class Reload(Act):
    kind = "reload"

    weapon: int

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        weapon = fight.figure(self.actor).carrying(self.weapon)
        if weapon.spare_rounds == 0 and weapon.loaded not in (None, weapon.item.magazine):
            raise RefusedError(f"there are no spare rounds for the {weapon.name}")
        if not weapon.short:
            raise RefusedError(f"the {weapon.name} needs no reloading")
        self.require_whole_action(fight)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        actor = fight.figure(self.actor)
        weapon = actor.carrying(self.weapon)
        self.spend(fight)
        loaded = weapon.to_load
        fight.set(weapon, rounds=(weapon.loaded or 0) + loaded)
        if weapon.spare_rounds is not None:
            fight.set(weapon, spare=weapon.spare_rounds - loaded)
        fight.set(actor, weapon=weapon.number)
        self.say(fight, actor, f" reloads the {weapon.name}.")

    def request_words(self, fight: Fight) -> str:
        weapon = fight.figure(self.actor).find_weapon(self.weapon)
        return f"reload the {weapon.name}" if weapon else "reload"

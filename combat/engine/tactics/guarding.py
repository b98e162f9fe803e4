"""What a figure on tactics does with an action for which it has no attack."""

from combat.engine.actions.guard import Guard
from combat.engine.actions.order import Pass
from combat.engine.tactics.approach import Decision
from combat.engine.tactics.prospects import Outlook, targets_of


def instead_of_passing(outlook: Outlook, why_idle: str) -> Decision:
    """It goes on guard if it sees an enemy who could come to blows before its next action."""
    fight, figure = outlook.fight, outlook.actor
    if fight.up is figure and not (figure.shots_fired or figure.shift or figure.held_by or figure.down):
        for enemy in targets_of(fight, figure):
            has_gun = enemy.in_hand is not None and enemy.in_hand.item.fires
            if not (has_gun or enemy.unaware) and outlook.range_to(enemy) <= fight.book.number("run_m"):
                return Decision(Guard(actor=figure.number), f"{why_idle}, and {enemy.label} may strike at him")
    return Decision(Pass(actor=figure.number), why_idle)

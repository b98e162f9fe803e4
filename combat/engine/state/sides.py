"""The sides of a fight, and which of them are enemies."""

from campaign.terms import Term


class Side(Term):
    PARTY = "party"
    ALLIES = "allies"
    ENEMIES = "enemies"
    RIVALS = "rivals"
    NEUTRAL = "neutral"


FRIENDLY_SIDES = frozenset({Side.PARTY, Side.ALLIES})
_CAMPS = (FRIENDLY_SIDES, {Side.ENEMIES}, {Side.RIVALS})
ENEMIES_OF = {Side.NEUTRAL: set[Side]()} | {side: set(Side) - camp - {Side.NEUTRAL} for camp in _CAMPS for side in camp}

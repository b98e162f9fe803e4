"""Named states and the GM's modifiers."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictInt

from campaign.terms import NAME_LENGTH
from combat.engine.state.duration import Moment
from combat.rules.values import value

MAX_CONDITIONS = 20
# Knocked into deep water or a chasm. It lasts until the figure is placed on the map again.
OVER_THE_EDGE = "over the edge"
# Conditions that anyone at the table would notice. Any other is the GM's own business.
OBVIOUS = ("held", "surrendered", "fled", OVER_THE_EDGE)


@value
class Condition:
    """A named state or a GM's modifier, on a figure or on the whole scene."""

    name: Annotated[str, Field(max_length=NAME_LENGTH)]
    modifier: Annotated[StrictInt, Field(ge=-99, le=99)] = 0
    applies: Literal["rolls", "fire", "melee", "collision", "against"] = "rolls"
    skips: StrictBool = False
    # The modifier is left out of the players' odds and log.
    secret: StrictBool = True
    # With None, it stays until it is cleared.
    until: Moment | None = None

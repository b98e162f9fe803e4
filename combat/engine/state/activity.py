"""What a figure is doing: its actions in this turn, its latest move and attack, and the areas that it covers."""

from dataclasses import field
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, JsonValue, StrictBool, StrictInt

from campaign.terms import NAME_LENGTH
from combat.geometry.hexes import Hex
from combat.rules.situation import Measure, Positive
from combat.rules.terms import Kind, Movement
from combat.rules.values import value


@value
class Action:
    """One of a figure's two places in a turn."""

    figure: int
    # 0 or 1. Those carried over from earlier turns, waiting or kept, count up to -1.
    index: int
    point: int
    # A waiting action may be taken at any moment, until the figure's next one comes up.
    state: Literal["pending", "done", "skipped", "waiting"] = "pending"
    # "aiming" becomes "aimed" at the first shot. A spoiled aim keeps its later point.
    # A waiting action is "secret" if the players were not told, and "waited" once it is taken.
    shift: Literal["", "hasty", "aiming", "aimed", "spoiled", "secret", "waited"] = ""
    shots: int = 0
    # Among figures of equal Dexterity at one point, the lower goes first. See `ties`.
    # A blow that waits for its block stores the repr of these, so that must stay as earlier versions had it.
    rank: int = field(default=0, repr=False)

    @property
    def id(self) -> tuple[int, int]:
        return self.figure, self.index

    @property
    def pending(self) -> bool:
        return self.state == "pending"

    @property
    def kept(self) -> bool:
        """Left over from a turn that a player ended without seeing the figure. It comes before all others."""
        return self.index < 0 and self.pending and self.shift != "waited"


@value
class Stride:
    """What a figure did in its latest action, when movement follows the map."""

    # Which action that was. Turn 0 is before the first.
    turn: StrictInt = 0
    index: StrictInt = 0
    movement: Movement = Movement.STATIONARY
    # The GM set the movement, so steps do not change it.
    by_hand: StrictBool = False
    steps: StrictInt = 0
    # What climbs and rough ground have cost besides.
    extra_m: Measure = Decimal(0)
    postured: StrictBool = False
    attacked: StrictBool = False
    # The figure moved before attacking, and so may not walk afterwards.
    moved_first: StrictBool = False
    # Nobody has acted since the attack, so the figure may still walk although the marker has moved on.
    lingers: StrictBool = False
    # The figure has run into someone unseen.
    stopped: StrictBool = False
    # Steps that the players' log has yet to tell, since only secret fire broke the move there.
    untold: StrictInt = 0
    # These two modify the figure's blocks. They are kept whether or not movement follows the map.
    guarding: StrictBool = False
    charged: StrictBool = False


@value
class Habit:
    """What a figure did last, for the form to start from."""

    kind: Kind | None = None
    target: StrictInt | None = None
    range_m: Measure | None = None
    secret: StrictBool = False
    # Those whom the GM last ticked, with no map to say.
    bystanders: tuple[StrictInt, ...] | None = None
    # The choices that hold for the rest of the action, as fields of an intent.
    declared: dict[str, JsonValue] = field(default_factory=dict)
    # The turn of the latest attack, and the target of each attack in that turn.
    turn: StrictInt = 0
    attacked: tuple[StrictInt, ...] = ()
    # With no map, the figure is running only to close the range.
    closing: StrictBool = False
    # The weapon of each attack so far in this action, with a weapon in each hand.
    used: tuple[StrictInt, ...] = ()


@value
class Zone:
    """An area that a figure is keeping under fire."""

    # The action that began it.
    turn: StrictInt
    index: StrictInt

    weapon: StrictInt
    bursts: Positive
    range_m: Measure
    hasty: StrictBool = False
    blind: StrictBool = False
    secret: StrictBool = False

    # Where the firer stood.
    stood: Hex | None = None
    # With no map it has only a name.
    name: Annotated[str, Field(max_length=NAME_LENGTH)] = ""
    centre: Hex | None = None
    radius_m: Measure = Decimal(0)
    # Each move that has drawn its fire, as (figure, turn, action).
    crossed: tuple[tuple[StrictInt, StrictInt, StrictInt], ...] = ()
    # Those in it who are owed no roll. Anyone else found there is fired at. With None, upkeep lists whoever is there.
    inside: tuple[StrictInt, ...] | None = None

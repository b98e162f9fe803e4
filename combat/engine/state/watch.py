"""What a sentry remembers, besides whether he is unaware."""

from pydantic import StrictBool, StrictInt

from combat.rules.situation import Count
from combat.rules.values import value

MAX_WAYPOINTS = 50


@value
class Watch:
    # The waypoint of his patrol that he is making for, and the last turn in which he walked.
    leg: Count = 0
    walked: Count = 0
    # For each enemy, the latest action in which he rolled to notice that one, as (figure, turn, action).
    rolled: tuple[tuple[StrictInt, StrictInt, StrictInt], ...] = ()
    # Those who had fallen before he was made unaware. Seeing them does not alert him again.
    bodies: tuple[StrictInt, ...] = ()
    # He was unaware, and is alert now.
    woken: StrictBool = False
    # His next action alerts his group.
    owes_alarm: StrictBool = False

"""Ends whatever lasts for some turns, once the count has reached its end."""

from combat.engine.state.encounter import EncounterState
from combat.engine.state.fight import Fight, per_cast
from combat.engine.state.figure import Figure
from combat.engine.upkeep import residues


@per_cast
def _bearers(fight: Fight) -> list[Figure | EncounterState]:
    everyone: list[Figure | EncounterState] = [fight.encounter, *fight.present]
    return [bearer for bearer in everyone if any(condition.until for condition in bearer.conditions)]


@per_cast
def is_needed(fight: Fight) -> bool:
    """Whether anything in the fight is timed. An ordinary fight pays for this test alone."""
    return bool(_bearers(fight) or fight.encounter.sources)


def end_due(fight: Fight) -> None:
    """Upkeep calls it before and after each move of the marker."""
    now = fight.encounter.now
    residues.end_due(fight)
    for bearer in _bearers(fight):
        for condition in bearer.conditions:
            if condition.until and now.has_reached(condition.until):
                fight.set(bearer, conditions=tuple(other for other in bearer.conditions if other is not condition))
                whose = bearer if isinstance(bearer, Figure) else "The scene"
                fight.note_lapse(whose, f": {condition.name} ends.", secret=condition.secret)

"""The GM's say on light: the time of day, and the lamps and smoke of one encounter."""

from collections.abc import Sequence

from campaign.terms import Residue
from combat.engine.board import fog, light
from combat.engine.state.encounter import TimeOfDay
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sources import Source, replaced, require_room
from combat.rules.values import changed

_SAID = {TimeOfDay.DAY: "It is day.", TimeOfDay.DUSK: "It is dusk.", TimeOfDay.NIGHT: "It is night."}


def set_time_of_day(fight: Fight, time_of_day: TimeOfDay) -> None:
    if time_of_day == fight.encounter.time_of_day:
        return
    fight.set(fight.encounter, time_of_day=time_of_day)
    for figure in fight.figures.values():
        fight.set(figure, flash=None)
    fog.follow_murk(fight)
    fight.say(_SAID[time_of_day])


def set_torch(fight: Fight, figure: Figure, lit: bool) -> None:
    if (torch := figure.torch) and lit != figure.lit:
        fight.set(figure, lit=lit)
        fight.say(figure, f"'s {torch.item.name} is {'lit' if lit else 'put out'}.")


def put_sources(fight: Fight, changes: Sequence[Source]) -> str:
    """Returns a sentence on what changed, if anything did. What the GM places stays until it is erased."""
    before, planned = light.sources(fight), fight.site.plan.lights
    after = replaced(before, (changed(source, until=None) for source in changes))
    require_room(after)
    came, went = [one for one in after if one not in before], [one for one in before if one not in after]
    own: dict[str, Source | None] = {}
    for source in went:
        own[source.key] = changed(source, radius_m=0.0) if any(map(source.coincides, planned)) else None
    for source in came:
        # One that stood for a lamp's taking away would take this away too.
        own |= {key: None for key, other in fight.encounter.sources.items() if other.coincides(source)}
        own |= {other.key: None for other in went if other.coincides(source)} | {source.key: source}
    fight.set_keys(fight.encounter, "sources", own)
    fog.follow_murk(fight)
    if not (came or went):
        return ""
    what = "Smoke" if (came or went)[0].kind == Residue.SMOKE else "A light"
    return f"{what} is {'placed' if came else 'erased'}."

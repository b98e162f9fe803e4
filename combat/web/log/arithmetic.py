"""The working behind a roll, as the log shows it under the sentence."""

from dataclasses import dataclass

from combat.geometry import hexes
from combat.knowledge.visibility import EntryView
from combat.rules.result import Check, Impact, Modifier, Result
from combat.rules.situation import Situation
from combat.rules.terms import Purpose, counted, signed

# By the face of the d6.
_DIRECTIONS = ("up", "up and right", "down and right", "down", "down and left", "up and left")


@dataclass(frozen=True)
class Sum:
    """One roll's arithmetic: `lead`, then the modifiers, then `tail`."""

    lead: str
    modifiers: tuple[Modifier, ...] = ()
    tail: str = ""

    def __str__(self) -> str:
        terms = (
            f"({signed(item.value)} {item.label}: {item.cancelled})"
            if item.cancelled
            else f"{signed(item.value)} {item.label}"
            for item in self.modifiers
        )
        return " ".join(filter(None, [self.lead, *terms, self.tail]))


def _check_sum(situation: Situation, check: Check) -> Sum:
    assert check.face is not None
    lead = f"d10 {check.face}"
    if situation.traits.per_target or check.purpose == Purpose.BLAST:
        lead = f"{check.name}: {lead}"
    elif check.purpose == Purpose.BLOCK:
        lead = f"Block: {lead}"
    tail = f"= {check.face + check.bonus} against {check.title} {check.difficulty}"
    if check.botched:
        tail += f", but a natural {check.face} fails"
    return Sum(lead, check.modifiers, tail)


def _impact_sums(impact: Impact) -> list[Sum]:
    entries = f": KD {impact.knock_down:02d}, KB {impact.knock_back:02d}" if impact.knock_back >= 0 else ""
    return [
        Sum(f"{impact.name}:", impact.modifiers, f"= CR {impact.rating}"),
        Sum(f"{impact.name} rolls {impact.face:02d} against CR {impact.against}, {impact.column}{entries}"),
    ]


def _scatter(situation: Situation, result: Result) -> list[Sum]:
    landing = result.landing
    if landing is None or not landing.missed_by:
        return []
    lead, aim = f"Misses by {landing.missed_by}", situation.landings[0].place if situation.landings else None
    if not (aim and landing.place and 1 <= landing.direction <= len(_DIRECTIONS)):
        return [Sum(f"{lead}: everyone is one ring further out")]
    apart, way = hexes.distance(aim, landing.place), _DIRECTIONS[landing.direction - 1]
    where = f"{counted(apart, 'hex', 'hexes')} away" if apart else "in the same hex"
    if landing.stopped:
        where += ", stopped by a wall or the map's edge"
    return [Sum(f"{lead}. Direction d6 {landing.direction}, {way}: it lands {where}")]


def sums_of(view: EntryView, situation: Situation, result: Result) -> list[Sum]:
    if not view.is_gm:
        return [Sum(f"{roll.name}: {roll.face}", roll.modifiers) for roll in view.own_rolls(situation, result)]
    sums = [_check_sum(situation, check) for check in result.checks if check.face is not None]
    sums += [line for impact in result.impacts for line in _impact_sums(impact)]
    mishap = [Sum(result.fumble.working)] if result.fumble else []
    plain_dice = (die for die in result.dice if die.purpose in (Purpose.CROWD, Purpose.VICTIM))
    mishap += [Sum(f"{die.label}: {die.shown}") for die in plain_dice]
    if situation.traits.scatters:
        # Where it lands comes between the throw and the rolls for those whom it reaches.
        sums[1:1] = [*mishap, *_scatter(situation, result)]
    else:
        sums += mishap
    # A reaction is rolled at one figure.
    hits_several = situation.traits.scatters or (situation.traits.per_target and not situation.kind.is_reaction)
    for hit in (hit for hit in result.hits if hit.steps):
        steps = ". ".join(hit.steps)
        sums.append(Sum(f"{hit.name}: {steps}" if hits_several else steps))
    return sums

"""A log entry as sentences and arithmetic."""

from dataclasses import dataclass

from campaign.terms import WoundLevel, plain
from combat.models import Words
from combat.rules.result import Check, Hit, Impact, Modifier, Result
from combat.rules.situation import Situation
from combat.rules.terms import FumbleEffect, Kind, Knock, Option, Outcome, Purpose, signed
from combat.visibility import Telling

_MANNER = {Option.CAREFUL_AIM: "aimed", Option.HASTY: "hasty", Option.BLIND: "blind", Option.CROWD: "into a crowd"}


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


@dataclass(frozen=True)
class Card:
    sentence: str
    outcome: str = ""
    details: tuple[str, ...] = ()
    sums: tuple[Sum, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.sentence, *self.details])


def _spoken(telling: Telling, words: Words) -> str:
    return "".join(telling.name(part) if isinstance(part, int) else part for part in words)


def _means(telling: Telling, situation: Situation, result: Result) -> str:
    attacker = situation.attacker
    if not telling.sees(attacker.key):
        return ""
    facts = [attacker.weapon.name]
    if telling.knows(attacker.key):
        if situation.kind == Kind.AREA_FIRE:
            facts.append(f"{situation.bursts} burst{'s' * (situation.bursts > 1)}")
        # The range to a hidden figure would say where he is.
        aimed_at = (situation.target,) if situation.target else situation.targets
        if result.band and all(telling.sees(figure.key) for figure in aimed_at):
            facts.append(f"{plain(situation.distance)} m, {result.band.lower()} range")
        facts += [manner for option, manner in _MANNER.items() if option in situation.options]
    return f" ({', '.join(filter(None, facts))})" if any(facts) else ""


def _headline(telling: Telling, situation: Situation, result: Result) -> str:
    attacker = situation.attacker
    actor = telling.name(attacker.key) if telling.sees(attacker.key) else telling.name(attacker.key).capitalize()
    target = telling.name(situation.target.key) if situation.target else ""
    match situation.kind:
        case Kind.COLLISION:
            return f"{actor} {'tackles' if attacker.tackling else 'collides with'} {target}."
        case Kind.UNJAM:
            state = "still jammed" if result.outcome == Outcome.JAMMED else result.outcome
            return f"{actor} tries to clear the {attacker.weapon.name or 'weapon'}: {state}."
        case Kind.TASK:
            return f"{actor} tries {f'“{situation.label}”' if situation.label else 'a task'}: {result.outcome}."
        case Kind.AREA_FIRE:
            names = ", ".join(telling.name(figure.key) for figure in situation.targets if telling.sees(figure.key))
            hits = sum(not hit.stray for hit in telling.hits(result))
            means = _means(telling, situation, result)
            return f"{actor} sprays {names or 'an area'}{means}: {hits or 'no'} hit{'s' * (hits != 1)}."
    verb = "fires at" if situation.kind == Kind.FIRE else "strikes at"
    return f"{actor} {verb} {target}{_means(telling, situation, result)}: {result.outcome}."


def _hit(telling: Telling, hit: Hit) -> str:
    name, stray = telling.name(hit.figure), "It strays: " * hit.stray
    if hit.location is None:
        return f"{stray}{name} is hit{f' for DPV {plain(hit.damage)}' if telling.is_gm else ''}."
    if hit.wound == WoundLevel.NONE:
        return f"{stray}{name} is hit in the {hit.location.label}, with no wound."
    points = f" ({hit.stun} stun)" if hit.stun else f" ({hit.shock} shock)"
    return f"{stray}{name} takes a {hit.wound.noun} to the {hit.location.label}{points * telling.knows(hit.figure)}."


def _impact(telling: Telling, impact: Impact) -> str:
    name = telling.name(impact.figure)
    if impact.knock == Knock.STANDS:
        return f"{name} stands."
    phases = f", and needs {impact.phases} phase{'s' * (impact.phases > 1)} to get up"
    return f"{name} is {impact.knock.label}{phases if impact.phases and telling.knows(impact.figure) else ''}."


def _fumble(situation: Situation, result: Result) -> str:
    assert result.fumble is not None
    weapon = situation.attacker.weapon.name or "weapon"
    return {
        FumbleEffect.NO_EFFECT: "The fumble does no harm.",
        FumbleEffect.STRAY: "" if any(hit.stray for hit in result.hits) else "It strays, but hits nobody.",
        FumbleEffect.JAMMED: f"The {weapon} {'is stuck or dropped' if situation.kind == Kind.MELEE else 'jams'}.",
        FumbleEffect.BROKEN: f"The {weapon} breaks.",
    }[result.fumble.effect]


def _check_sum(situation: Situation, check: Check) -> Sum:
    assert check.face is not None
    who = f"{check.name}: " * (situation.kind == Kind.AREA_FIRE) + "Block: " * (check.purpose == Purpose.BLOCK)
    natural = f", but a natural {check.face} fails" if check.botched else ""
    tail = f"= {check.face + check.bonus} against {check.title} {check.difficulty}{natural}"
    return Sum(f"{who}d10 {check.face}", check.modifiers, tail)


def _impact_sums(impact: Impact) -> list[Sum]:
    entries = f": KD {impact.knock_down:02d}, KB {impact.knock_back:02d}" if impact.knock_back >= 0 else ""
    return [
        Sum(f"{impact.name}:", impact.modifiers, f"= CR {impact.rating}"),
        Sum(f"{impact.name} rolls {impact.face:02d} against CR {impact.against}, {impact.column}{entries}"),
    ]


def _sums(telling: Telling, situation: Situation, result: Result) -> list[Sum]:
    if not telling.is_gm:
        return [Sum(f"{roll.name}: {roll.face}", roll.modifiers) for roll in telling.own_rolls(situation, result)]
    sums = [_check_sum(situation, check) for check in result.checks if check.face is not None]
    sums += [line for impact in result.impacts for line in _impact_sums(impact)]
    sums += [Sum(result.fumble.working)] if result.fumble else []
    sums += [Sum(f"{die.label}: {die.shown}") for die in result.dice if die.purpose in (Purpose.CROWD, Purpose.VICTIM)]
    return sums + [
        Sum(f"{hit.name}: " * (situation.kind == Kind.AREA_FIRE) + ". ".join(hit.steps)) for hit in result.hits
    ]


def _outcome(telling: Telling, situation: Situation, result: Result) -> str:
    if situation.kind == Kind.COLLISION:
        knocks = [impact.knock for impact in result.impacts if telling.sees(impact.figure)]
        return max(knocks, key=list(Knock).index)
    return result.outcome or ("hit" if telling.hits(result) else "miss")


def card_for(telling: Telling) -> Card:
    story = telling.entry.story
    aftermath = [_spoken(telling, words) for words in telling.aftermath()]
    situation, result = story.situation, story.result
    if not (situation and result):
        return Card(_spoken(telling, story.words), details=tuple(aftermath))
    details = [_impact(telling, impact) for impact in result.impacts if telling.sees(impact.figure)]
    if result.fumble and telling.sees(situation.attacker.key):
        # To a player, "hits nobody" on some strays and silence on others would point at a hidden bystander.
        quiet = not telling.is_gm and result.fumble.effect == FumbleEffect.STRAY
        details.append("" if quiet else _fumble(situation, result))
    details += [_hit(telling, hit) for hit in telling.hits(result)]
    details += aftermath
    if story.corrects:
        details.append(_spoken(telling, story.words) if telling.is_gm else "This corrects an earlier roll.")
    return Card(
        _headline(telling, situation, result),
        _outcome(telling, situation, result),
        tuple(filter(None, details)),
        tuple(_sums(telling, situation, result)),
    )

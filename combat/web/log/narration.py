"""A log entry as sentences and arithmetic."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import assert_never

from campaign.terms import WoundLevel, plain
from combat.engine.state.entry import REWINDS, EntryKind
from combat.engine.state.wording import Words
from combat.knowledge.visibility import EntryView
from combat.rules.result import Hit, Impact, Result
from combat.rules.situation import Profile, Situation
from combat.rules.task_kinds import TASK_KINDS
from combat.rules.terms import FumbleEffect, Kind, Knock, Option, Outcome, Procedure, Purpose, Ring, counted
from combat.web.log.arithmetic import Sum, sums_of

_MANNER = {Option.CAREFUL_AIM: "aimed", Option.HASTY: "hasty", Option.BLIND: "blind", Option.CROWD: "into a crowd"}


@dataclass(frozen=True)
class Card:
    sentence: str
    outcome: str = ""
    details: tuple[str, ...] = ()
    sums: tuple[Sum, ...] = ()
    # The player whose act it was.
    credit: str = ""

    def __str__(self) -> str:
        return " ".join([self.sentence, *self.details])


def _spoken(view: EntryView, words: Words) -> str:
    return "".join(view.name(part) if isinstance(part, int) else part for part in words)


def _means(view: EntryView, situation: Situation, result: Result) -> str:
    attacker = situation.attacker
    if not view.sees(attacker.key):
        return ""
    facts = [attacker.weapon.name]
    if view.knows(attacker.key):
        if situation.kind in (Kind.AREA_FIRE, Kind.CROSSING):
            facts.append(counted(situation.bursts, "burst"))
        # The range to a hidden figure would say where he is. Leaving it out for one among others would betray him.
        if result.band and (view.is_gm or any(view.sees(figure.key) for figure in situation.aimed_at)):
            facts.append(f"{plain(situation.distance)} m, {result.band.lower()} range")
        facts += [manner for option, manner in _MANNER.items() if option in situation.options]
    return f" ({', '.join(filter(None, facts))})" if any(facts) else ""


def _seen(view: EntryView, figures: Iterable[Profile]) -> list[str]:
    return [view.name(figure.key) for figure in figures if view.sees(figure.key)]


def _tally(view: EntryView, result: Result) -> str:
    hits = [hit for hit in view.hits(result) if not hit.stray]
    return counted(len(hits), "hit") if hits else "no hits"


def _sprays(view: EntryView, situation: Situation, result: Result) -> str:
    names, means = ", ".join(_seen(view, situation.targets)), _means(view, situation, result)
    if not names:
        return f"keeps {situation.label or 'an area'} under fire{means}"
    if situation.kind == Kind.CROSSING:
        who = "which" if situation.targets[0].inanimate else "who"
        does = "is caught in" if view.entry.story.intent.get("found") else "crosses"
        return f"fires on {names}, {who} {does} {situation.label or 'the area'}{means}: {_tally(view, result)}"
    where = f" in {situation.label}" if situation.label else ""
    return f"sprays {names}{where}{means}: {_tally(view, result)}"


def _spot(view: EntryView, situation: Situation) -> str:
    """A hidden figure's hex is told like any other."""
    chosen = view.entry.story.intent
    target = None if chosen.get("place") else chosen.get("target")
    others = [figure for figure in situation.targets if figure.key != situation.attacker.key]
    if aimed_at := _seen(view, (figure for figure in others if figure.key == target)):
        return aimed_at[0]
    rank = {key: place for place, key in enumerate(situation.nearest)}
    near = _seen(view, sorted(others, key=lambda figure: (rank.get(figure.key, 0), figure.ring != Ring.INNER)))
    return f"a spot near {near[0]}" if near else "a spot"


def _landing(view: EntryView, situation: Situation, result: Result) -> str:
    landing = result.landing
    if landing is None:
        return "a fumble, and a dud"
    if result.outcome == Outcome.HIT:
        return "on target"
    if not result.fumble:
        return "it lands wide"
    victim = _seen(view, situation.bystanders[landing.bystander - 1 : landing.bystander])
    return f"a fumble, and it lands {f'on {victim[0]}' if victim else 'wide'}"


def _blasts(view: EntryView, situation: Situation, result: Result) -> str:
    at = f"{_spot(view, situation)}{_means(view, situation, result)}"
    tally = f", {_tally(view, result)}" if result.landing else ""
    return f"{_looses(situation)} at {at}: {_landing(view, situation, result)}{tally}"


def _looses(situation: Situation) -> str:
    return "throws" if situation.attacker.weapon.thrown else "fires"


def _escapes(view: EntryView, result: Result) -> str:
    """Those whom a blast reached, and did not hit."""
    missed = (check for check in result.checks if check.purpose == Purpose.BLAST and not check.passed)
    names = [view.name(check.figure) for check in missed if view.sees(check.figure)]
    return f"The blast misses {', '.join(names)}." if names else ""


def _collides(view: EntryView, situation: Situation, target: str) -> str:
    deed = f"tackles {target}" if situation.attacker.tackling else f"collides with {target}"
    if not (situation.charge_m and view.sees(situation.attacker.key)):
        return deed
    # The distance would tell the players where he came from.
    return f"charges {plain(situation.charge_m)} m and {deed}" if view.is_gm else f"charges and {deed}"


def _tries(view: EntryView, situation: Situation, result: Result, target: str) -> str:
    kind, other = TASK_KINDS[situation.kind], situation.target
    deed = kind.told(result.outcome).deed
    if kind.unseen and other and not view.sees(other.key):
        deed = kind.unseen
    whose = "a" if other and other.key == situation.attacker.key else f"{target}'s"
    task = f"“{situation.label}”" if situation.label else "a task"
    return deed.format(target=target, task=task, wound=f"{whose} {situation.label}")


def _deed(view: EntryView, situation: Situation, result: Result) -> str:
    attacker = situation.attacker
    target = view.name(situation.target.key) if situation.target else ""
    match procedure := situation.kind.procedure:
        case Procedure.FIRE:
            return f"{_looses(situation)} at {target}{_means(view, situation, result)}: {result.outcome}"
        case Procedure.AREA_FIRE:
            return _sprays(view, situation, result)
        case Procedure.BLAST:
            return _blasts(view, situation, result)
        case Procedure.MELEE if situation.kind == Kind.GRAPPLE:
            if result.outcome == Outcome.HELD:
                return f"grapples {target}, and takes hold"
            return f"tries to grapple {target}: {result.outcome}"
        case Procedure.MELEE:
            return f"strikes at {target}{_means(view, situation, result)}: {result.outcome}"
        case Procedure.COLLISION:
            return _collides(view, situation, target)
        case Procedure.UNJAM:
            state = "still jammed" if result.outcome == Outcome.JAMMED else result.outcome
            return f"tries to clear the {attacker.weapon.name or 'weapon'}: {state}"
        case Procedure.TASK:
            return _tries(view, situation, result, target)
        case _:
            assert_never(procedure)


def _headline(view: EntryView, situation: Situation, result: Result) -> str:
    actor = view.name(situation.attacker.key)
    if not view.sees(situation.attacker.key):
        actor = actor.capitalize()
    return f"{actor} {_deed(view, situation, result)}."


def _harm(view: EntryView, hit: Hit) -> str:
    if hit.location is None:
        lost = f", and loses {plain(hit.structure)} structure" if hit.structure else ""
        return f"is hit for DPV {plain(hit.damage)}{lost}" if view.is_gm else "is hit"
    if hit.wound == WoundLevel.NONE:
        return f"is hit in the {hit.location.label}, with no wound"
    wound = f"takes a {hit.wound.noun} to the {hit.location.label}"
    if not view.knows(hit.figure):
        return wound
    return f"{wound} ({hit.stun} stun)" if hit.stun else f"{wound} ({hit.shock} shock)"


def _hit(view: EntryView, hit: Hit) -> str:
    sentence = f"{view.name(hit.figure)} {_harm(view, hit)}."
    return f"It strays: {sentence}" if hit.stray else sentence


def _impact(view: EntryView, impact: Impact) -> str:
    name = view.name(impact.figure)
    if impact.knock == Knock.STANDS:
        return f"{name} stands."
    if impact.phases and view.knows(impact.figure):
        return f"{name} is {impact.knock.label}, and needs {counted(impact.phases, 'phase')} to get up."
    return f"{name} is {impact.knock.label}."


def _fumble(view: EntryView, situation: Situation, result: Result) -> str:
    if result.fumble is None or not view.sees(situation.attacker.key):
        return ""
    weapon = situation.attacker.weapon.name or "weapon"
    if situation.attacker.weapon.expendable or (situation.kind == Kind.BLAST and result.landing):
        return ""
    match result.fumble.effect:
        case FumbleEffect.NO_EFFECT:
            return "The fumble does no harm."
        case FumbleEffect.STRAY:
            # To a player, "hits nobody" on some strays and silence on others would point at a hidden bystander.
            if view.is_gm and not any(hit.stray for hit in result.hits):
                return "It strays, but hits nobody."
            return ""
        case FumbleEffect.JAMMED:
            by_hand = situation.kind == Kind.MELEE or situation.attacker.weapon.thrown
            return f"The {weapon} is stuck or dropped." if by_hand else f"The {weapon} jams."
        case FumbleEffect.BROKEN:
            return f"The {weapon} breaks."
        case _:
            assert_never(result.fumble.effect)


def _outcome(view: EntryView, situation: Situation, result: Result) -> str:
    if situation.kind == Kind.COLLISION:
        knocks = [impact.knock for impact in result.impacts if view.sees(impact.figure)]
        return max(knocks, key=list(Knock).index)
    if situation.kind == Kind.AREA_FIRE and not (_seen(view, situation.targets) or view.hits(result)):
        return ""
    # A blast that lands wide may still hit someone.
    if result.outcome and (situation.kind != Kind.BLAST or result.fumble):
        return result.outcome
    return Outcome.HIT if view.hits(result) else Outcome.MISS


def _credit(view: EntryView) -> str:
    """A player's name would say who the unseen figure is."""
    credit, situation = view.entry.story.credit, view.entry.story.situation
    if credit is None:
        return ""
    if situation and not view.sees(situation.opponent.key if credit.block else situation.attacker.key):
        return ""
    return str(credit)


def _renaming(former: str, label: str) -> str:
    return f"{former} is now {label}." if label[-1:].isdigit() else f"{former} is {label} until seen."


def card_for(view: EntryView) -> Card:
    story = view.entry.story
    aftermath = [_spoken(view, words) for words in view.aftermath()]
    if view.is_gm and story.renamed:
        aftermath.append(" ".join(_renaming(former, label) for former, label in story.renamed))
    situation, result = story.situation, story.result
    if view.entry.kind == EntryKind.SUMMARY and view.entry.remark:
        sentence, _, since = view.entry.remark.partition("\n")
        return Card(sentence, details=tuple(filter(None, [since, "Corrected since."])))
    if not (situation and result):
        if story.corrects and story.intent:
            aftermath.append(f"Replays entry {story.corrects}." if view.is_gm else "This follows from a correction.")
        return Card(_spoken(view, view.words()), details=tuple(aftermath), credit=_credit(view))
    details = [_impact(view, impact) for impact in result.impacts if view.sees(impact.figure)]
    details.append(_fumble(view, situation, result))
    details += [_hit(view, hit) for hit in view.hits(result)]
    details += [_escapes(view, result), *aftermath]
    if story.corrects:
        details.append(_spoken(view, story.words) if view.is_gm else "This corrects an earlier roll.")
    return Card(
        _headline(view, situation, result),
        _outcome(view, situation, result),
        tuple(filter(None, details)),
        tuple(sums_of(view, situation, result)),
        _credit(view),
    )


def folded(views: Iterable[EntryView]) -> Iterator[list[EntryView]]:
    """Each entry by itself, but consecutive undo and redo lines together."""
    for rewinds, run in groupby(views, key=lambda view: view.entry.kind in REWINDS):
        if rewinds:
            yield list(run)
        else:
            yield from ([view] for view in run)


def fold_summary(run: list[EntryView]) -> str:
    """Such as "3 undos and 1 redo"."""
    kinds = [view.entry.kind for view in run]
    return " and ".join(counted(kinds.count(kind), kind.value) for kind in REWINDS if kind in kinds)

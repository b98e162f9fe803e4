"""A log entry as sentences and arithmetic."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import assert_never

from campaign.terms import WoundLevel, plain
from combat.engine.actions.report import Report
from combat.engine.kinds import roll_of
from combat.engine.state.entry import REWINDS, EntryKind
from combat.engine.state.wording import Words
from combat.knowledge.visibility import EntryView
from combat.rules.result import Hit, Impact, Result
from combat.rules.situation import Situation
from combat.rules.terms import FumbleEffect, Knock, Purpose, counted
from combat.web.log.arithmetic import Sum, sums_of

# By the intent's kind.
_ROUTINE = {"pass": "pass", "place": "placing", "place_group": "placing", "face": "facing"}
_PLURALS = {"undo": "undos", "redo": "redos", "pass": "passes", "placing": "placings", "facing": "facings"}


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


def _escapes(view: EntryView, result: Result) -> str:
    """Those whom a blast reached, and did not hit."""
    missed = (check for check in result.checks if check.purpose == Purpose.BLAST and not check.passed)
    names = [view.name(check.figure) for check in missed if view.sees(check.figure)]
    return f"The blast misses {', '.join(names)}." if names else ""


def _headline(report: Report) -> str:
    reader, attacker = report.reader, report.situation.attacker.key
    actor = reader.name(attacker) if reader.sees(attacker) else reader.name(attacker).capitalize()
    return f"{actor} {roll_of(report.situation.kind).headline(report)}."


def _harm(view: EntryView, hit: Hit) -> str:
    if not (hit.location or hit.damage):
        return "is hit, with no harm"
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
    name = view.name(hit.figure)
    if hit.stopped and hit.location:
        hits = "strays, and hits" if hit.stray else "hits"
        return f"It {hits} the {hit.cover} in front of {name}'s {hit.location.label}."
    sentence = f"{name} {_harm(view, hit)}{f', through the {hit.cover}' if hit.cover else ''}."
    return f"It strays: {sentence}" if hit.stray else sentence


def _impact(view: EntryView, impact: Impact) -> str:
    name = view.name(impact.figure)
    if impact.knock == Knock.STANDS:
        return f"{name} stands."
    knocked = f"is knocked off, and falls {plain(impact.drop_m)} m" if impact.drop_m else f"is {impact.knock.label}"
    if impact.phases and view.knows(impact.figure):
        return f"{name} {knocked}, and needs {counted(impact.phases, 'phase')} to get up."
    return f"{name} {knocked}."


def _fumble(view: EntryView, situation: Situation, result: Result) -> str:
    if result.fumble is None or not view.sees(situation.attacker.key):
        return ""
    weapon = situation.attacker.weapon.name or "weapon"
    if situation.attacker.weapon.expendable or result.landing:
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
            by_hand = not situation.traits.ranged or situation.attacker.weapon.thrown
            return f"The {weapon} is stuck or dropped." if by_hand else f"The {weapon} jams."
        case FumbleEffect.BROKEN:
            return f"The {weapon} breaks."
        case _:
            assert_never(result.fumble.effect)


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
    # Of a hit with no damage, the condition that it gives says enough.
    afflicted = {part for words in view.aftermath() for part in words}
    details += [_hit(view, hit) for hit in view.hits(result) if hit.damage or hit.stray or hit.figure not in afflicted]
    details += [_escapes(view, result), *aftermath]
    if story.corrects:
        details.append(_spoken(view, story.words) if view.is_gm else "This corrects an earlier roll.")
    report = Report(view, situation, result, story.intent)
    return Card(
        _headline(report),
        roll_of(situation.kind).outcome(report),
        tuple(filter(None, details)),
        tuple(sums_of(view, situation, result)),
        _credit(view),
    )


def _routine(view: EntryView) -> str:
    """The noun for a step that tells the GM nothing new, such as a pass. Empty for any other entry."""
    entry = view.entry
    if not view.is_gm or entry.kind in REWINDS or entry.struck or entry.flagged:
        return ""
    story = entry.story
    return "" if story.aftermath or story.renamed else _ROUTINE.get(str(story.intent.get("kind")), "")


def _fold_of(view: EntryView) -> str | int | None:
    """Neighbours with the same answer fold together, unless it is None."""
    if view.entry.kind in REWINDS:
        return "rewinds"
    return view.turn if _routine(view) else None


def folded(views: Iterable[EntryView]) -> Iterator[list[EntryView]]:
    """Each entry by itself, but consecutive undo and redo lines together, and likewise a turn's routine steps."""
    for fold, run in groupby(views, key=_fold_of):
        if fold is None:
            yield from ([view] for view in run)
        else:
            yield list(run)


def fold_summary(run: list[EntryView]) -> str:
    """Such as "3 undos and 1 redo", or "2 passes and 4 placings"."""
    nouns = Counter(_routine(view) or str(view.entry.kind) for view in run)
    return " and ".join(counted(nouns[noun], noun, plural) for noun, plural in _PLURALS.items() if noun in nouns)

"""An encounter's life: planned, running, ended, copied."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from campaign.models import Campaign, Character
from campaign.models.fields import NAME_LENGTH
from campaign.services.writing import merged, writing
from campaign.terms import RefusedError, WoundLevel
from combat.models import Combatant, Encounter, Entry
from combat.models.entry import Score
from combat.rules.terms import Kind, Movement, Posture
from combat.scene import log
from combat.scene.scene import load_scene
from combat.services import by_hand, roster
from combat.services.fight import Fight
from combat.services.ledger import Ledger


def edit(fight: Fight, values: Mapping[str, Any], seen: Mapping[str, str] | None = None) -> None:
    if mine := merged(fight.encounter, values, seen):
        fight.set(fight.encounter, **mine)
        fight.say("The encounter's details are edited.", secret=True)


def note(fight: Fight, text: str) -> None:
    fight.say(text, kind=Entry.Kind.NOTE, secret=True)


def start(fight: Fight) -> None:
    if fight.encounter.status != Encounter.Status.PLANNED:
        raise RefusedError("the encounter has already been started")
    if not any(fighter.acts for fighter in fight.scene.present):
        raise RefusedError("add someone who can act first")
    fight.set(fight.encounter, status=Encounter.Status.RUNNING)
    fight.require_free()
    with fight.turning() as turn:
        turn.begin()
    fight.say("The encounter begins.")


def _summary(fight: Fight) -> tuple[Score, ...]:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for line in log.lines(fight.encounter.entries.filter(kind=Entry.Kind.ROLL, struck=False), chunk=500):
        situation, result = line.story.situation, line.story.result
        assert situation is not None
        assert result is not None
        own = counts[situation.attacker.key]
        own["shots"] += {Kind.FIRE: 1, Kind.AREA_FIRE: situation.bursts}.get(situation.kind, 0)
        own["strikes"] += situation.kind == Kind.MELEE
        for hit in result.hits:
            own["hits"] += 1
            own["wounds_dealt"] += hit.wound != WoundLevel.NONE
            counts[hit.figure]["wounds_taken"] += hit.wound != WoundLevel.NONE
    for entry in fight.encounter.entries.filter(
        kind=Entry.Kind.CHANGE, struck=False, effects__0__0__startswith="wound:"
    ):
        # A wound given by hand: its entry's first effect brings the wound into being.
        counts[next(iter(entry.story.names))]["wounds_taken"] += entry.changes[0].before is True
    return tuple(
        Score(name=fighter.label, fallen=fighter.sheet.fallen, **counts[number])
        for number, fighter in fight.scene.fighters.items()
        if not fighter.row.removed and (fighter.acts or number in counts)
    )


def end(fight: Fight) -> None:
    fight.require_running()
    summary = _summary(fight)
    fight.set(fight.encounter, status=Encounter.Status.ENDED)
    # One who left may have taken his stun into another fight, which will clear it in its turn.
    elsewhere = Combatant.fighting(fight.campaign).exclude(encounter=fight.encounter)
    busy = set(elsewhere.values_list("character", flat=True))
    for fighter in fight.scene.fighters.values():
        if not fighter.row.removed and fighter.row.character_id not in busy:
            stuns = [wound for wound in fighter.sheet.wounds if wound.stun or wound.level == WoundLevel.GRAZE]
            for wound in stuns:
                fight.set(wound, removed=True)
            if stuns and fighter.row.down and not (fighter.sheet.fallen or fighter.sheet.floored):
                by_hand.pose(fight, fighter, Posture.STANDING)
    fight.say("The encounter ends, and stun clears.", kind=Entry.Kind.END, summary=summary)


def duplicate(campaign: Campaign, number: int, author: str, rehearse: bool = False) -> Encounter:
    """A planned copy. Roster characters stay themselves, except in a rehearsal.

    A duplicate's NPC copies start unhurt and loaded; a rehearsal takes everyone as he is now.
    """
    with writing(campaign) as locked:
        source = load_scene(locked, Encounter.objects.get(campaign=locked, number=number))
        suffix = " (rehearsal)" if rehearse else " (copy)"
        blank = {"status": Encounter.Status.PLANNED, "turn": 0, "count": None, "floor": None, "up": None}
        encounter = roster.twin(source.encounter, revision=0, redo=[], **blank)
        encounter.name = encounter.name[: NAME_LENGTH - len(suffix)] + suffix
        encounter.rehearsal |= rehearse
        fight = Fight(load_scene(locked, Ledger(locked).create(encounter)), author)
        fresh = not rehearse and source.encounter.turn > 0
        for fighter in source.present:
            sheet, row = fighter.sheet, roster.twin(fighter.row, actions=[], habit={})
            if sheet.character.removed:
                continue
            if fresh:
                row.conditions = [condition for condition in row.conditions if not condition.get("skips")]
            if fresh and row.down:
                row.down, row.posture = 0, Posture.STANDING.value
                row.movement = row.movement if fighter.riding else Movement.WALKING.value
            if rehearse or sheet.character.kind == Character.Kind.COPY:
                sheet = roster.copy_sheet(fight, sheet, sheet.character.name)
                pairs = zip(fighter.sheet.arms, sheet.arms, strict=True)
                row.weapon = next((new.row.number for old, new in pairs if old.row.number == row.weapon), 0)
                for arm in sheet.arms if fresh else ():
                    fight.set(arm.row, rounds=arm.row.weapon.magazine or 0, jammed=False)
                    if arm.trouble == "broken":
                        fight.set(arm.row, dam=0)
                for wound in sheet.wounds if fresh else ():
                    fight.set(wound, removed=True)
            roster.enlist(fight, sheet, row)
        fight.save()
    return encounter

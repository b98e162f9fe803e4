"""Corrects an earlier roll without losing the ones after it.

The roll is made again on the scene as it stood then. Only the difference between the old consequences
and the new is applied to the present, so a jam that has been cleared since does not come back.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from django.db.models import Q

from campaign.models import Campaign, Owned, Wound
from campaign.terms import RefusedError
from combat.models import Effect, Encounter, Entry, Story, Words
from combat.rules.dice import Dice
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.scene.fighter import Fighter
from combat.scene.scene import Scene, load_scene
from combat.services import consequences, rolls
from combat.services.fight import Fight, words
from combat.services.ledger import is_tracked, read, write
from combat.services.undo import kept_note

T = TypeVar("T", bound=Owned)


def open_roll(encounter: Encounter, number: int) -> Entry:
    entry = encounter.entries.filter(number=number, kind=Entry.Kind.ROLL, struck=False).first()
    if entry is None:
        raise RefusedError("that roll has been undone or corrected already")
    return entry


def _is_sheet_fact(effect: Effect) -> bool:
    kind = effect.key.partition(":")[0]
    return kind in ("character", "wornarmour")


def rewound(campaign: Campaign, entry: Entry) -> Scene:
    """A private scene as it stood before the roll. Scores, armour and earlier corrections stay as they are now."""
    scene = load_scene(campaign, Encounter.objects.get(pk=entry.encounter_id), removed_too=True)
    rows, first = scene.rows(), entry.first_rolled
    since = scene.encounter.entries.filter(number__gte=first).order_by("-number")
    for effects, corrects in since.values_list("effects", "payload__corrects"):
        if not (isinstance(corrects, int) and corrects < first):
            for effect in map(Effect._make, reversed(effects)):
                row = rows.get(effect.key)
                if row and is_tracked(type(row), effect.field) and not _is_sheet_fact(effect):
                    write(row, effect.field, effect.before)
    return scene


class _Trial(Fight):
    """Collects consequences without saving any."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, "")
        self.wounds: list[Wound] = []

    def create(self, row: T) -> T:
        assert isinstance(row, Wound)
        self.wounds.append(row)
        return row


def _net(effects: list[Effect] | tuple[Effect, ...]) -> dict[tuple[str, str], Effect]:
    net: dict[tuple[str, str], Effect] = {}
    for effect in effects:
        net[effect[:2]] = net.get(effect[:2], effect)._replace(after=effect.after)
    return net


def _swap_wounds(fight: Fight, old: list[Effect], new: list[Wound]) -> list[Effect]:
    def likeness(wound: Wound) -> tuple[Any, ...]:
        return wound.character_id, wound.location, wound.level, wound.shock, wound.stun

    rows = fight.scene.rows()
    former = [row for effect in old if isinstance(row := rows.get(effect.key), Wound)]
    sheets = {fighter.row.character_id: fighter.sheet for fighter in fight.scene.fighters.values()}
    standing = []
    for wound in new:
        if same := next((row for row in former if likeness(row) == likeness(wound)), None):
            former.remove(same)
        else:
            same = fight.create(wound)
            sheets[wound.character_id].belongings.append(same)
        standing.append(Effect(same.key, "removed", True, False))
    for row in former:
        fight.set(row, removed=True)
    return standing


def _swap_fields(fight: Fight, old: list[Effect], new: list[Effect]) -> list[str]:
    was, now = _net(old), _net(new)
    rows, difference = fight.scene.rows(), []
    for name in was | now:
        start = was[name].after if name in was else now[name].before
        end = now[name].after if name in now else was[name].before
        if name[1] == "down" and start and not end:
            # He never fell, so it does not matter how far he has got up since.
            start = read(rows[name[0]], "down")
        difference.append(Effect(*name, start, end))
    return fight.replay((effect for effect in difference if effect.before != effect.after), rows)


def _changed_now(fight: Fight, fallen: dict[Fighter, str]) -> Iterator[Words]:
    """A corrected wound adds to those taken since, so it can fell someone whom it would not have then."""
    for fighter, was in fallen.items():
        if (now := fighter.sheet.fallen) and now != was:
            consequences.knock_down(fight, fighter, fight.scene.book.whole("wound_recovery"))
            yield words(fighter, f" is {now}.")
        elif was and not now:
            yield words(fighter, f" is no longer {was}.")


def _involved(situation: Situation | None, result: Result | None) -> set[int]:
    assert situation is not None
    assert result is not None
    parties = (situation.attacker, situation.target, *situation.targets)
    return {figure.key for figure in parties if figure} | {hit.figure for hit in result.hits}


def _flag_later(fight: Fight, entry: Entry, figures: set[int]) -> str:
    later = fight.encounter.entries.filter(number__gt=entry.first_rolled, struck=False, flagged=False)
    later = later.filter(kind__in=[Entry.Kind.ROLL, Entry.Kind.CHANGE]).exclude(pk=entry.pk)
    rows = list(
        later.filter(reduce(or_, (Q(figures__contains=f",{number},") for number in figures))).order_by("number")
    )
    for row in rows:
        fight.set(row, flagged=True)
    numbers = ", ".join(str(row.number) for row in rows[:10]) + " …" * (len(rows) > 10)
    return f" Flagged for you to check: {numbers}." if rows else ""


def correct(fight: Fight, entry: Entry, past: Scene, deed: rolls.Deed, dice: Dice) -> None:
    """`deed` is drawn from `past`, the rewound scene, which this uses up."""
    fight.require_running()
    rolls.require_possible(deed)
    old: Story = entry.story
    result = resolve(deed.situation, past.book, dice)
    trial = _Trial(past)
    aftermath = consequences.apply(trial, deed.situation, result, deed.arm)

    fallen = {fighter: fighter.sheet.fallen for fighter in fight.scene.present}
    old_wounds = [effect for effect in old.consequences if effect.key.startswith("wound:")]
    wounds = _swap_wounds(fight, old_wounds, trial.wounds)
    left = _swap_fields(fight, [effect for effect in old.consequences if effect not in old_wounds], trial.effects)
    aftermath += [line for line in _changed_now(fight, fallen) if line not in aftermath]
    fight.set(entry, struck=True)
    flagged = _flag_later(fight, entry, _involved(old.situation, old.result) | _involved(deed.situation, result))
    fight.say(
        f"Corrects entry {entry.number}.{kept_note(left)}{flagged}",
        kind=Entry.Kind.ROLL,
        secret=deed.secret,
        situation=deed.situation,
        result=result,
        aftermath=aftermath,
        inputs=deed.inputs,
        consequences=[*trial.effects, *wounds],
        corrects=entry.first_rolled,
        unseen=tuple(fighter.number for fighter in past.fighters.values() if fighter.row.hidden),
    )


def accept(fight: Fight, number: int) -> None:
    """Takes the flag off an entry that the GM has checked."""
    entry = fight.encounter.entries.filter(number=number, flagged=True).first()
    if entry is None:
        raise RefusedError("that entry is not flagged")
    fight.set(entry, flagged=False)
    fight.say(f"Entry {number} is checked and stands.", secret=True)

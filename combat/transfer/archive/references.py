"""Checks what no single field can: that the numbers inside JSON name real rows, and that undo could run."""

import re
from collections import Counter
from typing import Any

from django.core.exceptions import ValidationError

from campaign.models import CarriedWeapon, Owned, Wound
from combat.models import Combatant, Effect, Encounter, Entry, Story
from combat.models.encounter import MAX_COMBATANTS
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind
from combat.services.ledger import KEYED, is_tracked
from combat.transfer.archive.contents import Contents, blaming, place_of
from combat.transfer.archive.schema import fields_of
from combat.transfer.archive.values import checked
from combat.transfer.limits import MAX_NUMBER, quoted

# Half of what the rules accept for one figure, so that he can still be hit.
MAX_POINTS = 500_000

_KEY = re.compile(r"([a-z]+):([1-9][0-9]{0,8})")
_FIGURES = re.compile(r"(,[0-9]+)*,?")


def _within(contents: Contents, model: type[Combatant | Entry], number: int, encounter: Encounter) -> None:
    row: Any = contents.one(model, number)
    if row.encounter is not encounter:
        raise ValidationError(f"{place_of(row)} belongs to another encounter")


def _pointers(contents: Contents, row: Owned, field: str, value: Any) -> None:
    """For the fields that hold other rows' numbers, whether as they stand or as an effect would set them."""
    if isinstance(row, Combatant) and value:
        if field == "weapon" and contents.one(CarriedWeapon, value).character is not row.character:
            raise ValidationError(f"carried weapon {value} is someone else's")
        if field == "habit" and value.get("target") is not None:
            _within(contents, Combatant, value["target"], row.encounter)
        if field == "actions" and len({action["index"] for action in value}) < len(value):
            raise ValidationError("two actions have the same index")
    if isinstance(row, Encounter) and value:
        if field == "up":
            _within(contents, Combatant, value[0], row)
        for number in value if field == "redo" else ():
            _within(contents, Entry, number, row)


def _effect(contents: Contents, entry: Entry, effect: Effect) -> None:
    key, (name, _, inner) = _KEY.fullmatch(effect.key), effect.field.partition(".")
    if not key or key[1] not in KEYED:
        raise ValidationError(f"{quoted(effect.key)} names nothing that a log can change")
    row = contents.one(KEYED[key[1]], int(key[2]))
    if not is_tracked(type(row), effect.field) or (name == "removed" and isinstance(row, Encounter | Entry)):
        raise ValidationError(f"a log cannot change {quoted(effect.field)} of {effect.key}")
    # Deleting a character also takes him out of the other encounters that he is planned for.
    withdrawal = isinstance(row, Combatant) and name in ("left", "hex")
    home = row if isinstance(row, Encounter) else getattr(row, "encounter", entry.encounter)
    if home is not entry.encounter and not withdrawal:
        raise ValidationError(f"{effect.key} belongs to another encounter")
    for value in (effect.before, effect.after):
        try:
            if name == "removed":
                if not isinstance(value, bool):
                    raise ValidationError("it must be true or false")
            elif name != effect.field:
                checked(fields_of(Encounter)[name], {inner: "wall" if value is None else value})
            else:
                checked(fields_of(type(row))[name], value)
                _pointers(contents, row, name, value)
        except ValidationError as error:
            raise ValidationError(f"{quoted(effect.field)} of {effect.key}: {error.messages[0]}") from None


def _roll(situation: Situation, result: Result) -> None:
    """What the log's wording takes for granted about a result."""
    parties = [situation.attacker.key, situation.target and situation.target.key]
    if [impact.figure for impact in result.impacts] != (parties if situation.kind == Kind.COLLISION else []):
        raise ValidationError("a collision, and only a collision, has an impact on each of its two figures")
    if any(impact.face is None for impact in result.impacts):
        raise ValidationError("an impact has no die")
    if result.band and situation.range_m is None:
        raise ValidationError("the result has a range band, but the situation has no range")
    if not all(0 <= hit.damage <= 1000 * MAX_NUMBER and hit.damage.adjusted() > -50 for hit in result.hits):
        raise ValidationError("a hit's damage is out of range")


def _story(contents: Contents, entry: Entry, story: Story) -> None:
    figures = {*story.names, *story.unseen}
    figures.update(part for words in (story.words, *story.aftermath) for part in words if isinstance(part, int))
    situation, result = story.situation, story.result
    if not (entry.kind == Entry.Kind.ROLL) == (situation is not None) == (result is not None):
        raise ValidationError("a roll, and only a roll, has a situation and a result")
    if situation and result:
        _roll(situation, result)
        figures.update(figure.key for figure in situation.figures)
        figures.update(part.figure for parts in (result.checks, result.impacts, result.hits) for part in parts)
    for number in figures:
        _within(contents, Combatant, number, entry.encounter)
    if story.corrects is not None:
        _within(contents, Entry, story.corrects, entry.encounter)
    for effect in story.consequences:
        _effect(contents, entry, effect)


def _entry(contents: Contents, entry: Entry) -> None:
    with blaming(place_of(entry, "payload")):
        # Not `entry.story`, which would keep a second copy of the whole log in memory.
        _story(contents, entry, Story.model_validate(entry.payload))
    with blaming(place_of(entry, "effects")):
        for effect in entry.changes:
            _effect(contents, entry, effect)
    with blaming(place_of(entry, "figures")):
        if not _FIGURES.fullmatch(entry.figures):
            raise ValidationError("it must look like “,3,5,”")


def _cast(contents: Contents) -> None:
    sizes, fighting = Counter[int](), set[int]()
    for combatant in contents.all(Combatant):
        encounter, character = combatant.encounter, combatant.character
        if combatant.left or combatant.removed:
            continue
        with blaming(place_of(combatant)):
            sizes[encounter.number] += 1
            if sizes[encounter.number] > MAX_COMBATANTS:
                raise ValidationError(f"an encounter holds at most {MAX_COMBATANTS} figures")
            if encounter.running and not encounter.removed:
                if character.number in fighting:
                    raise ValidationError(f"{quoted(character)} is already in a running encounter")
                fighting.add(character.number)


def _wounds(contents: Contents) -> None:
    points = Counter[int]()
    for wound in contents.all(Wound):
        points[wound.character.number] += wound.shock + wound.stun
        with blaming(place_of(wound)):
            if points[wound.character.number] > MAX_POINTS:
                raise ValidationError(f"one character's wounds add up to more than {MAX_POINTS:,} points")


def check(contents: Contents) -> None:
    for row in (*contents.all(Encounter), *contents.all(Combatant)):
        for field in fields_of(type(row)):
            with blaming(place_of(row, field)):
                _pointers(contents, row, field, getattr(row, field))
    _cast(contents)
    _wounds(contents)
    for entry in contents.all(Entry):
        _entry(contents, entry)

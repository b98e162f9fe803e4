"""Checks across rows: that the numbers inside JSON refer to real rows, and that undo could run."""

import re
from collections import Counter
from typing import Any

from django.core.exceptions import ValidationError

from campaign.models import CarriedWeapon, Character, Owned, WornArmour, Wound
from campaign.terms import quoted
from combat.engine.state.entity import Effect
from combat.engine.state.entry import EntryKind
from combat.engine.state.figure import MAX_COMBATANTS
from combat.engine.state.ledger import is_tracked
from combat.engine.state.story import Story
from combat.geometry.hexes import Hex
from combat.models import Combatant, Downtime, Encounter, Entry, Map
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.store.codec import ENTITIES
from combat.store.rows import MODELS
from combat.transfer.archive import figures
from combat.transfer.archive.contents import Contents, blaming, place_of
from combat.transfer.archive.schema import SECTIONS, fields_of, relations_of
from combat.transfer.archive.values import checked
from combat.transfer.limits import MAX_NUMBER

# The most shock, or stun, that the rules accept for one figure.
MAX_POINTS = 1_000_000

_KEY = re.compile(r"([a-z]+):([1-9][0-9]{0,8})")
_FIGURES = re.compile(r"(,[0-9]+)*,?")


def _within(contents: Contents, model: type[Combatant | Entry], number: int, encounter: int | None) -> None:
    if contents.links(model, number)["encounter"] != encounter:
        raise ValidationError(f"{place_of(model, number)} belongs to another encounter")


def _pointers(contents: Contents, model: type[Owned], number: int, field: str, value: Any) -> None:
    """Checks a field that refers to other rows, with either its stored value or one that an effect would set."""
    if model is Combatant and value:
        figures.check_field(contents, number, field, value)
    if field == "dropped_in" and value:
        contents.require(Encounter, value)
    if field == "dropped_at" and value:
        figures.require_on_a_map(Hex(*value))
    if model is Encounter and value:
        if field in ("map_number", "final_map"):
            contents.require(Map, value)
        if field == "up":
            _within(contents, Combatant, value[0], number)
        if field == "redo":
            for entry in value:
                _within(contents, Entry, entry, number)


def _changed_row(contents: Contents, effect: Effect) -> tuple[type[Owned], int]:
    key = _KEY.fullmatch(effect.key)
    if not key or key[1] not in ENTITIES:
        raise ValidationError(f"{quoted(effect.key)} names nothing that a log can change")
    kind = ENTITIES[key[1]]
    model, number = MODELS[kind], int(key[2])
    contents.require(model, number)
    if not is_tracked(kind, effect.field) or (effect.field == "removed" and model in (Encounter, Entry)):
        raise ValidationError(f"a log cannot change {quoted(effect.field)} of {effect.key}")
    return model, number


def _effect(contents: Contents, entry: Entry, effect: Effect) -> None:
    model, number = _changed_row(contents, effect)
    # A combatant may be of any encounter: a change to a character reaches every encounter planned for them.
    if model is Encounter and number != entry.encounter_id:
        raise ValidationError(f"{effect.key} belongs to another encounter")
    if model is Entry:
        _within(contents, Entry, number, entry.encounter_id)
    _values(contents, model, number, effect)


_ANY_VALUE = {"doors": False, "lines": {"ends": [0, 0, 1, 1]}, "sources": {"kind": "light", "x": 0, "y": 0}}


def _values(contents: Contents, model: type[Owned], number: int, effect: Effect) -> None:
    name, _, inner = effect.field.partition(".")
    for value in (effect.before, effect.after):
        try:
            if name == "removed":
                if not isinstance(value, bool):
                    raise ValidationError("it must be true or false")
            elif name == "holder":
                if type(value) is not int:
                    raise ValidationError("it must be a character's number")
                contents.require(Character, value)
            elif name != effect.field:
                # Null removes the key, so any valid value is checked in its place.
                absent = _ANY_VALUE.get(name.removeprefix("seen_"), "wall")
                checked(fields_of(Encounter)[name], {inner: absent if value is None else value})
            else:
                checked(fields_of(model)[name], value)
                _pointers(contents, model, number, name, value)
        except ValidationError as error:
            raise ValidationError(f"{quoted(effect.field)} of {effect.key}: {error.messages[0]}") from None


def _landings(situation: Situation, result: Result) -> None:
    if result.landing and not situation.traits.scatters:
        raise ValidationError("only a blast has a landing")
    for landing in filter(None, (*situation.landings, result.landing)):
        figures.require_on_a_map(landing.place)
        if any(place >= len(situation.exposed) for place in (*landing.inner, *landing.outer)):
            raise ValidationError("a landing reaches someone who is not there")
        if landing.bystander > len(situation.bystanders):
            raise ValidationError("a landing is on a bystander who is not there")


def _roll(situation: Situation, result: Result) -> None:
    """Checks what the log's wording assumes about a result."""
    parties = [situation.attacker.key, situation.target and situation.target.key]
    if [impact.figure for impact in result.impacts] != (parties if situation.traits.collides else []):
        raise ValidationError("a collision, and only a collision, has an impact on each of its two figures")
    if any(impact.face is None for impact in result.impacts):
        raise ValidationError("an impact has no die")
    if result.band and situation.range_m is None:
        raise ValidationError("the result has a range band, but the situation has no range")
    if not all(0 <= hit.damage <= 1000 * MAX_NUMBER and hit.damage.adjusted() > -50 for hit in result.hits):
        raise ValidationError("a hit's damage is out of range")


def _story(contents: Contents, entry: Entry, story: Story) -> None:
    named = {*story.names, *story.unseen}
    named.update(part for words in (story.words, *story.aftermath) for part in words if isinstance(part, int))
    situation, result = story.situation, story.result
    if not (entry.kind == EntryKind.ROLL) == (situation is not None) == (result is not None):
        raise ValidationError("a roll, and only a roll, has a situation and a result")
    if situation and result:
        _roll(situation, result)
        _landings(situation, result)
        named.update(figure.key for figure in situation.figures)
        named.update(part.figure for parts in (result.checks, result.impacts, result.hits) for part in parts)
    for number in named:
        _within(contents, Combatant, number, entry.encounter_id)
    if story.corrects is not None:
        _within(contents, Entry, story.corrects, entry.encounter_id)
    if story.step:
        _within(contents, Entry, story.step.first, entry.encounter_id)
    for effect in story.consequences:
        _effect(contents, entry, effect)


def _entry(contents: Contents, entry: Entry) -> None:
    with blaming(place_of(Entry, entry.number, "payload")):
        _story(contents, entry, entry.story)
    with blaming(place_of(Entry, entry.number, "effects")):
        for effect in entry.changes:
            _effect(contents, entry, effect)
    with blaming(place_of(Entry, entry.number, "figures")):
        if not _FIGURES.fullmatch(entry.figures):
            raise ValidationError("it must look like “,3,5,”")


def _downtime(contents: Contents, downtime: Downtime) -> None:
    with blaming(place_of(Downtime, downtime.number, "effects")):
        for effect in downtime.changes:
            model, number = _changed_row(contents, effect)
            # A weapon may have changed hands since it was restocked.
            if model is not CarriedWeapon and contents.links(model, number).get("character") != downtime.character_id:
                raise ValidationError(f"{effect.key} is not this character's")
            _values(contents, model, number, effect)


def _relations(contents: Contents, model: type[Owned]) -> None:
    for number in contents.numbers(model):
        for name, other in contents.links(model, number).items():
            if other is not None:
                with blaming(place_of(model, number, name)):
                    contents.require(relations_of(model)[name], other)


def _cast(contents: Contents) -> None:
    sizes, fighting = Counter[int](), set[int]()
    running = {row.number for row in contents.all(Encounter) if row.running and not row.removed}
    for combatant in contents.all(Combatant):
        encounter, character = combatant.encounter_id, combatant.character_id
        if combatant.left or combatant.removed:
            continue
        with blaming(place_of(Combatant, combatant.number)):
            sizes[encounter] += 1
            if sizes[encounter] > MAX_COMBATANTS:
                raise ValidationError(f"an encounter holds at most {MAX_COMBATANTS} figures")
            if encounter in running:
                if character in fighting:
                    name = quoted(contents.one(Character, character))
                    raise ValidationError(f"{name} is already in a running encounter")
                fighting.add(character)


def _wounds(contents: Contents) -> None:
    shock, stun = Counter[int](), Counter[int]()
    for wound in contents.all(Wound):
        # Healed and undone wounds accumulate without limit, and do not count.
        if wound.removed:
            continue
        shock[wound.character_id] += wound.shock
        stun[wound.character_id] += wound.stun
        with blaming(place_of(Wound, wound.number)):
            if max(shock[wound.character_id], stun[wound.character_id]) >= MAX_POINTS:
                raise ValidationError(f"one character's wounds add up to {MAX_POINTS:,} points or more")


def check(contents: Contents) -> None:
    for model in SECTIONS.values():
        _relations(contents, model)
    for model in (Encounter, Combatant, CarriedWeapon, WornArmour):
        for row in contents.all(model):
            for name, field in fields_of(model).items():
                with blaming(place_of(model, row.number, name)):
                    _pointers(contents, model, row.number, name, getattr(row, field.attname))
    figures.check_holds(contents)
    _cast(contents)
    _wounds(contents)
    for entry in contents.all(Entry):
        _entry(contents, entry)
    for downtime in contents.all(Downtime):
        _downtime(contents, downtime)

"""A character's sheet."""

from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from campaign import gear
from campaign.access import Seat
from campaign.models import CarriedWeapon, Character, Wound
from campaign.names import by_name, sort_key
from campaign.terms import ATTRIBUTES, CharacterKind
from combat.engine.state.belongings import Carried
from combat.engine.state.encounter import Status
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole
from combat.engine.state.sheet import Sheet
from combat.knowledge import visibility
from combat.knowledge.access import fight_for
from combat.models import Combatant, Downtime, Encounter
from combat.rulebook.store import rulebook_for
from combat.rules import fire
from combat.rules.situation import Profile, Situation
from combat.rules.terms import Kind
from combat.rules.values import changed
from combat.services import proposals
from combat.store import steps
from combat.store.loading import load_sheet
from combat.web.characters import notes
from combat.web.characters.anatomy import anatomy_of
from combat.web.characters.equipment import hand_over_card
from combat.web.characters.proposals import may_edit, on_sheet
from combat.web.characters.traits import gives, traits
from combat.web.common.fragments import fragment
from combat.web.encounter import tracker
from combat.web.encounter.states import Tag, condition_tag
from combat.web.log import log
from combat.web.party.health import health_of

HISTORY = 12
# Older rests, restockings and first aid are folded away.
DOWNTIME = 4


class _Score(NamedTuple):
    name: str
    level: int


class _Weapon(NamedTuple):
    carried: Carried
    level: int | None
    bands: list[dict[str, Any]]
    traits: list[str]


class _Gear(NamedTuple):
    name: str
    held: int
    # How many more the player has asked for.
    more: int


class _Step(NamedTuple):
    key: str
    name: str
    removed: bool
    done: str
    is_weapon: bool


def _step(step: steps.Step) -> _Step:
    is_weapon = isinstance(step.row, CarriedWeapon)
    if not step.removed:
        done = "given"
    elif isinstance(step.row, Wound):
        done = "healed"
    elif isinstance(step.row, CarriedWeapon) and step.row.weapon.natural:
        done = "removed"
    else:
        done = "dropped" if is_weapon else "taken off"
    return _Step(step.row.key, str(step.row), step.removed, done, is_weapon)


def _gear(character: Character) -> list[_Gear]:
    held, asked = gear.read(character.gear), proposals.gear_asked(character)
    return [_Gear(name, held.get(name, 0), asked.get(name, 0)) for name in held | asked]


def _bands(sheet: Sheet, arm: Carried) -> list[dict[str, Any]]:
    """The roll needed at each range against an average walking target, with the weapon in working order."""
    weapon, book = changed(arm.facts(), jammed=False, dam=0), sheet.book
    firer, bands = changed(sheet.profile(arm), weapon=weapon), []
    range_m = fire.effective_range(firer, book)
    if not (arm.item.ranged and range_m):
        return []
    for band in fire.bands_for(weapon, book):
        reach = band.multiple * range_m
        situation = Situation(kind=Kind.FIRE, attacker=firer, target=Profile(name=""), range_m=reach)
        bands.append({"label": band.label, "reach": reach, "check": fire.plan(situation, book).check})
    return bands


def _fights(seat: Seat, character: Character) -> list[Combatant]:
    places = Combatant.living(seat.campaign).filter(character=character, encounter__deleted_at=None)
    fought = places.exclude(encounter__status=Status.PLANNED).select_related("encounter")
    newest_first = sorted(fought, key=lambda place: (place.encounter.running, place.number), reverse=True)
    return [place for place in newest_first if visibility.sees_encounter(seat.viewer, place.encounter)]


def _history(seat: Seat, fights: list[Combatant], rules_url: str) -> list[tuple[Encounter, list[SafeString]]]:
    """The newest rolls; older encounters are only named."""
    history, room = [], HISTORY
    for place in fights:
        cards = []
        if room:
            fight = fight_for(seat, place.encounter.number)
            entries = log.shown_entries(fight, place.number).filter(kind=EntryKind.ROLL, struck=False)
            told = log.entry_views(entries, visibility.audience_of(seat.viewer, fight), place.number, room)
            cards = [log.card_html(view, rules_url) for view in told]
            room -= len(cards)
        history.append((place.encounter, cards))
    return history


def _conditions(seat: Seat, fight: Fight, figure: Figure) -> list[Tag]:
    if seat.is_gm:
        return [condition_tag(condition, fight.encounter.now) for condition in figure.conditions]
    now = tracker.seen_now(fight, visibility.audience_of(seat.viewer, fight))
    return [Tag(condition.with_time(now), "warn") for condition in visibility.seen_conditions(figure, now)]


def is_object(character: Character) -> bool:
    """A vehicle's template, or a vehicle or other object in an encounter."""
    if character.kind == CharacterKind.COPY:
        return Combatant.objects.filter(character=character, role=FigureRole.OBJECT).exists()
    return character.kind == CharacterKind.VEHICLE


def sheet_parts(seat: Seat, character: Character) -> dict[str, str]:
    slug, sheet = seat.campaign.slug, load_sheet(character, rulebook_for(seat.campaign))
    fights = _fights(seat, character)
    clicks = [_step(step) for step in steps.recent(character)] if seat.is_gm else []
    now = next((place for place in fights if place.encounter.running and not place.left), None)
    downtime = list(Downtime.living(seat.campaign).filter(character=character).defer("effects").order_by("-number"))
    inanimate = is_object(character)
    context = {
        "slug": slug,
        "is_gm": seat.is_gm,
        "character": character,
        "sheet": sheet,
        "inanimate": inanimate,
        "may_edit": may_edit(seat),
        "equipment_url": "equipment/" if seat.is_gm else "propose-equipment/",
        "gear": _gear(character),
        "health": health_of(sheet, fighting=now is not None),
        "downtime": downtime[:DOWNTIME],
        "older_downtime": downtime[DOWNTIME:],
        "attributes": [_Score(name, getattr(character, name)) for name in ATTRIBUTES],
        "skills": by_name(_Score(name, level) for name, level in character.skills.items()),
        "weapons": [
            _Weapon(
                carried,
                sheet.skill(carried.item.skill_name),
                [] if inanimate else _bands(sheet, carried),
                traits(carried.item, sheet.book, seat.is_gm),
            )
            for carried in by_name(sheet.weapons)
        ],
        "worn": sorted(sheet.worn, key=lambda row: sort_key(row.item.name)),
        "weapon_steps": [step for step in clicks if step.is_weapon],
        "body_steps": [step for step in clicks if not step.is_weapon],
        "has_ranges": not inanimate and any(carried.item.ranged for carried in sheet.weapons),
        "anatomy": anatomy_of(sheet),
        "starts": gives(sheet.starting_condition, sheet.starting_turns, sheet.book, seat.is_gm),
        "history": _history(seat, fights, reverse("rules_reference", args=[slug])),
    }
    if now:
        fight = fight_for(seat, now.encounter.number)
        standing = tracker.standing(fight, visibility.audience_of(seat.viewer, fight))
        context |= {"fight": now.encounter, "standing": fragment("encounter/standing.html", standing)}
        context["conditions"] = _conditions(seat, fight, fight.figures[now.number])
    templates = {name: name for name in ("head", "body", "weapons", "scores", "gear", "downtime", "history")}
    if inanimate:
        templates |= {"body": "object", "scores": "gm_notes"}
    parts = {
        f"sheet-{name}": mark_safe(render_to_string(f"sheet/{template}.html", context))
        for name, template in templates.items()
    }
    if seat.is_gm:
        parts["sheet-handing"] = mark_safe(hand_over_card(seat.campaign, character, sheet))
    parts["sheet-proposals"] = mark_safe(on_sheet(seat, character))
    return {**parts, "sheet-notes": notes.saved(character.notes)}

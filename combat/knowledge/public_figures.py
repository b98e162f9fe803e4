"""Each figure as a player knows it. Only the fields that are listed here are copied, so a new one is secret."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from campaign.locations import Location
from campaign.terms import ATTRIBUTES, CharacterKind, WoundLevel
from combat.engine.actions import loot
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Habit
from combat.engine.state.belongings import Carried, Wound
from combat.engine.state.conditions import Condition
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.state.turn import Turn
from combat.engine.state.watch import Watch
from combat.knowledge.visibility import UNSEEN, Audience
from combat.rules.collision import mass_steps
from combat.rules.situation import BARE_HANDS, MOST, Profile
from combat.rules.values import changed

T = TypeVar("T")

# The public fields of any visible figure.
_PLAIN_TO_SEE = (
    *("number", "label", "role", "side", "hidden", "left", "hex", "facing", "turned", "posture", "down", "unaware"),
    *("movement", "speed_m", "stride", "wrong_hand", "two_weapons", "one_handed", "exposed", "lit", "flash"),
)
_OF_OWN_FIGURE = (
    *(*_PLAIN_TO_SEE, "reserve", "weapon", "second_weapon", "shield", "cover"),
    *("zones", "held_by", "vehicle", "damage"),
)
_OF_OWN_SHEET = (
    *("body", "walk_m", "run_m"),
    *("number", "name", "kind", "owner_id", *ATTRIBUTES, "mass_kg", "height_m", "coolness", "eyesight"),
    *("consciousness", "life", "skills", "hull", "structure", "belongings", "night_sight"),
    *("width_m", "cover_height_m"),
)
_OF_OTHERS_HABIT = ("kind", "target", "range_m", "turn", "attacked")
_OF_OWN_HABIT = (*_OF_OTHERS_HABIT, "secret", "bystanders", "closing", "used")
# The public ones among the options declared with a careful aim.
_AIMED_WITH = ("called", "place", "crowd", "range_m")
# The public fields of a weapon that the player could take or use.
_OF_A_WEAPON = ("number", "holder", "item", "rounds", "mq", "dam", "jammed")
_OF_A_FRIENDS_WOUND = ("number", "holder", "location", "level", "first_aid", "cause")

# Placeholder wounds that give the same state as the real ones, whose points are secret.
_PLACEHOLDER_WOUNDS = {
    "": [],
    "unconscious": [Wound(Location.HEAD, WoundLevel.NONE, stun=MOST)],
    "dead": [Wound(Location.HEAD, WoundLevel.KILL)],
}


def only(original: T, listed: Iterable[str], /, **others: Any) -> T:
    """A value with the listed fields of the original. The rest have their defaults, unless given."""
    return type(original)(**{name: getattr(original, name) for name in listed}, **others)


def _looks_of(figure: Figure) -> dict[str, object]:
    """The fields of a profile that come from the sheet, modify a roll, and are plain to see."""
    real = figure.sheet.profile(figure.melee_weapon)
    # That a figure is hurt shows, and where, but not how badly.
    hurt = {"stun": 1} if (real.shock or real.stun) and not figure.sheet.fallen else {}
    return {
        "weapon": changed(BARE_HANDS, long=real.weapon.long, two_handed=real.weapon.two_handed),
        "full_rigid_armour": real.full_rigid_armour,
        "wounded": real.wounded,
        **hurt,
    }


@dataclass(slots=True, eq=False)
class _PublicSheet(Sheet):
    """An average person's sheet, plus what is visible of the real one. `looks` is computed only for a roll."""

    looks: Callable[[], dict[str, object]] = dict

    def profile(self, weapon: Carried | None, facts: dict[str, Any] | None = None) -> Profile:
        return Sheet.profile(self, weapon, self.looks() | (facts or {}))


def _ordinary_sheet(fight: Fight, figure: Figure) -> _PublicSheet:
    return _PublicSheet(fight.book, number=figure.sheet.number, life=MOST, consciousness=MOST)


def _public_sheet(fight: Fight, figure: Figure, own: list[Figure]) -> Sheet:
    """A player sees the weapons of the fallen, of wrecks and of their own vehicle, and a nearby friend's wounds."""
    real, sheet = figure.sheet, _ordinary_sheet(fight, figure)
    sheet.looks, sheet.height_m = lambda: _looks_of(figure), real.height_m
    sheet.width_m, sheet.cover_height_m = real.width_m, real.cover_height_m
    # Its body shows, and its mass only as far as a collision tells it.
    steps = mass_steps(real.mass_kg, fight.book)
    sheet.body, sheet.mass_kg = real.body, fight.book.number("heavy_kg") * (2**steps // 2)
    sheet.belongings = [*_PLACEHOLDER_WOUNDS[real.fallen], *(found.piece for found in loot.dropped_by(fight, figure))]
    ridden = any(rider.vehicle == figure.number for rider in own)
    if ridden or loot.is_helpless(figure):
        # Of the spare rounds, only those that a reload would put in.
        sheet.belongings += [only(weapon, _OF_A_WEAPON, spare=weapon.to_load) for weapon in real.weapons]
    if figure.inanimate:
        sheet.kind = CharacterKind.VEHICLE if figure.is_vehicle else sheet.kind
        sheet.structure = Decimal(1) if figure.wrecked else None
        sheet.hull = Decimal(1 if ridden and real.hull else 0)
    elif real.wounds and any(not near.opposes(figure) and Ground(fight).within_reach(near, figure) for near in own):
        sheet.belongings += [only(wound, _OF_A_FRIENDS_WOUND, shock=min(wound.shock, 1)) for wound in real.wounds]
    return sheet.update()


def _condition(condition: Condition) -> Condition:
    """Of a secret one, a player knows how it stops or slows the figure, and its name only if that is obvious."""
    if not condition.secret:
        return condition
    name = condition.name if condition.is_seen else ""
    return Condition(name, skips=condition.skips, pace=condition.pace, until=condition.until)


def _in_the_turn(figure: Figure, turn: Turn) -> dict[str, Any]:
    """The player's count may be ahead of the real one, if that waits for someone unseen."""
    conditions = tuple(_condition(condition) for condition in figure.conditions if not condition.is_over(turn.now))
    return {"actions": turn.of(figure.number), "tie": figure.tie_order[:2], "conditions": conditions}


def _own_figure(figure: Figure, turn: Turn) -> Figure:
    declared = {name: value for name, value in figure.habit.declared.items() if name in _AIMED_WITH}
    habit = only(figure.habit, _OF_OWN_HABIT, declared=declared)
    sheet = only(figure.sheet, _OF_OWN_SHEET, book=figure.sheet.book).update()
    return only(figure, _OF_OWN_FIGURE, sheet=sheet, habit=habit, **_in_the_turn(figure, turn))


def _public_figure(fight: Fight, figure: Figure, turn: Turn, own: list[Figure], hidden: frozenset[int]) -> Figure:
    sees_vehicle = figure.vehicle not in hidden or any(rider.vehicle == figure.vehicle for rider in own)
    return only(
        figure,
        _PLAIN_TO_SEE,
        sheet=_public_sheet(fight, figure, own),
        damage=Decimal(figure.wrecked),
        shield=figure.shielded,
        # What is covered shows, but not how well.
        cover=figure.cover and changed(figure.cover, value=Decimal(0)),
        zones=tuple(zone for zone in figure.zones if not zone.secret),
        habit=Habit() if figure.habit.secret else only(figure.habit, _OF_OTHERS_HABIT),
        held_by=0 if figure.held_by in hidden else figure.held_by,
        vehicle=figure.vehicle if sees_vehicle else 0,
        # Whether he has had his look at the player's own in this action, which anyone in his arc can tell.
        watch=Watch(rolled=tuple(roll for roll in figure.watch.rolled if any(one.number == roll[0] for one in own))),
        **_in_the_turn(figure, turn),
    )


def _unseen_in_contact(fight: Fight, figure: Figure, own: list[Figure]) -> Figure | None:
    """An unseen figure that the player's own holds, is held by or rides in. The player knows only that it is there."""
    there: dict[str, Any] = {"number": figure.number, "side": Side.NEUTRAL, "hidden": True}
    if any(rider.riding_in is figure for rider in own):
        sheet, damage = _public_sheet(fight, figure, own), Decimal(figure.wrecked)
        return Figure(sheet, "the vehicle", FigureRole.OBJECT, hex=figure.hex, damage=damage, **there)
    for near in own:
        if figure in (near.holder, near.holding):
            sheet, held_by = _ordinary_sheet(fight, figure).update(), near.number if figure.holder is near else 0
            return Figure(sheet, UNSEEN, FigureRole.BYSTANDER, vehicle=near.vehicle, held_by=held_by, **there)
    return None


def figures_known(fight: Fight, audience: Audience, turn: Turn) -> list[Figure]:
    own, figures = fight.among(sorted(audience.own)), []
    for figure in fight.figures.values():
        if figure.removed or not (figure.present or loot.dropped_by(fight, figure)):
            continue
        if figure.number in audience.own:
            figures.append(_own_figure(figure, turn))
        elif figure.number not in audience.hidden:
            figures.append(_public_figure(fight, figure, turn, own, audience.hidden))
    # These come last, since their place in the list would say when they joined.
    felt = (_unseen_in_contact(fight, figure, own) for figure in fight.among(sorted(audience.hidden)))
    return [*figures, *filter(None, felt)]

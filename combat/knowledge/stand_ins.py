"""Each figure as a player knows him: what is plain to see, with ordinary numbers in place of the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from campaign.models import Character, Owned, Wound
from campaign.terms import Location, WoundLevel
from combat.engine.actions import loot
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import shallow_copy
from combat.engine.state.sheet import Carried, Sheet
from combat.engine.state.turn import Turn
from combat.knowledge.visibility import UNSEEN, Audience
from combat.models import Combatant, Side
from combat.rules.situation import BARE_HANDS, MOST, Profile

# Nothing else fells a stand-in.
_FELLING = {
    "": [],
    "unconscious": [Wound(location=Location.HEAD, level=WoundLevel.NONE, stun=MOST)],
    "dead": [Wound(location=Location.HEAD, level=WoundLevel.KILL)],
}
_ORDINARY = Character(life=MOST, consciousness=MOST)
# What a firer knows of all that was declared with his aim.
_AIMED_WITH = ("called", "place", "crowd", "range_m")
# The fields of another's row that are the GM's business.
_BLANK: dict[str, object] = {
    **dict.fromkeys(("weapon", "second_weapon", "group"), 0),
    "cover": None,
    "morale_checked": False,
    "last_seen": {},
}


def _looks_of(figure: Figure) -> dict[str, object]:
    """The fields of a profile that modify a roll and are plain to see. His row holds the rest, such as his speed."""
    real = figure.sheet.profile(figure.melee_weapon)
    # That he is hurt shows, and where, but not how badly.
    hurt = {"stun": 1} if (real.shock or real.stun) and not figure.sheet.fallen else {}
    held = {"long": real.weapon.long, "two_handed": real.weapon.two_handed}
    return {
        "size_m": real.size_m,
        "weapon": BARE_HANDS.model_copy(update=held),
        "full_rigid_armour": real.full_rigid_armour,
        "wounded": real.wounded,
        **hurt,
    }


@dataclass
class _Outward(Sheet):
    """An ordinary person's sheet, but for what shows of the real one. That is worked out only for a roll."""

    looks: Callable[[], dict[str, object]] = dict

    def _profile(self, weapon: Carried | None) -> Profile:
        return super()._profile(weapon).model_copy(update=self.looks())


def _row(figure: Figure, turn: Turn) -> Combatant:
    """Without the GM's secret modifiers, and with the actions that the players see."""
    row = shallow_copy(figure.row)
    row.conditions = [held.stored() | ({"modifier": 0} if held.secret else {}) for held in figure.conditions]
    row.actions = [vars(action) for action in turn.of(figure.number)]
    row.tie = list(figure.tie[:2])
    return row


def _own(figure: Figure, turn: Turn) -> Figure:
    row, declared = _row(figure, turn), figure.habit.declared
    row.habit = {**row.habit, "declared": {name: value for name, value in declared.items() if name in _AIMED_WITH}}
    return Figure(row, figure.sheet)


def _to_the_eye(wound: Wound) -> Wound:
    seen = shallow_copy(wound)
    seen.shock, seen.stun = min(wound.shock, 1), 0
    return seen


def _in_the_hand(weapon: Carried) -> Owned:
    """Of its spare rounds, he knows only what a reload would put in."""
    seen = shallow_copy(weapon.row)
    seen.spare, seen.full_spare = weapon.to_load, None
    return seen


def _sheet(fight: Fight, figure: Figure, own: list[Figure]) -> Sheet:
    """He sees the weapons of the fallen, of wrecks and of his own vehicle, and the wounds of a friend beside him."""
    character, sheet = _ORDINARY, figure.sheet
    belongings: list[Owned] = [*_FELLING[sheet.fallen], *(found.piece for found in loot.dropped_by(fight, figure))]
    ridden = any(rider.row.vehicle == figure.number for rider in own)
    if ridden or loot.is_helpless(figure):
        belongings += map(_in_the_hand, sheet.weapons)
    if figure.inanimate:
        character = shallow_copy(_ORDINARY)
        character.height_m = sheet.character.height_m
        if figure.is_vehicle:
            character.kind = Character.Kind.VEHICLE
        character.structure = Decimal(1) if figure.wrecked else None
        if ridden:
            character.hull = Decimal(1 if sheet.character.hull else 0)
    elif sheet.wounds and any(not near.opposes(figure) and Ground(fight).within_reach(near, figure) for near in own):
        belongings += map(_to_the_eye, sheet.wounds)
    return _Outward(character, fight.book, belongings, lambda: _looks_of(figure))


def _other(fight: Fight, figure: Figure, turn: Turn, own: list[Figure], hidden: frozenset[int]) -> Figure:
    row = _row(figure, turn)
    vars(row).update(_BLANK)
    row.damage, row.shield = Decimal(figure.wrecked), figure.shielded
    row.zones = [zone for zone in row.zones if not zone.get("secret")]
    if row.habit.get("secret"):
        row.habit = {}
    if row.held_by in hidden:
        row.held_by = 0
    if row.vehicle in hidden and not any(rider.row.vehicle == row.vehicle for rider in own):
        row.vehicle = 0
    return Figure(row, _sheet(fight, figure, own))


def _felt(fight: Fight, figure: Figure, own: list[Figure]) -> Figure | None:
    """One whom he cannot see, but holds, is held by or rides in. He knows only that it is there."""
    row = Combatant(number=figure.number, label=UNSEEN, role=Combatant.Role.BYSTANDER, side=Side.NEUTRAL, hidden=True)
    if any(rider.vehicle is figure for rider in own):
        row.label, row.role, row.hex = "the vehicle", Combatant.Role.OBJECT, figure.row.hex
        row.damage = Decimal(figure.wrecked)
        return Figure(row, _sheet(fight, figure, own))
    for near in own:
        if figure in (near.holder, near.holding):
            row.vehicle, row.held_by = near.row.vehicle, near.number if figure.holder is near else 0
            return Figure(row, Sheet(_ORDINARY, fight.book))
    return None


def figures_known(fight: Fight, audience: Audience, turn: Turn) -> dict[int, Figure]:
    own, figures = fight.among(sorted(audience.own)), {}
    for figure in fight.figures.values():
        if figure.row.removed or not (figure.present or loot.dropped_by(fight, figure)):
            continue
        if figure.number in audience.own:
            figures[figure.number] = _own(figure, turn)
        elif figure.number not in audience.hidden:
            figures[figure.number] = _other(fight, figure, turn, own, audience.hidden)
    # They come last, since their place in the list would say when they joined.
    felt = (_felt(fight, figure, own) for figure in fight.among(sorted(audience.hidden)))
    return figures | {figure.number: figure for figure in felt if figure}

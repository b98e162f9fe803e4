"""From a hit to a wound: location, cover, armour, force."""

from decimal import Decimal
from functools import lru_cache
from operator import attrgetter

from campaign.locations import Location
from campaign.terms import RefusedError, WeaponType, WoundLevel, plain
from combat.geometry.hexes import Face
from combat.rules.bodies import Body, Part
from combat.rules.dice import D10, Dice
from combat.rules.result import Hit
from combat.rules.situation import Armour, Profile, Situation, Weapon
from combat.rules.tables import Rulebook
from combat.rules.terms import Purpose
from combat.rules.values import changed, value

# Among the keys of the modifiers that the GM sets aside.
COVER = "cover"


@value
class Blow:
    """What an attack delivers, and where a called shot pulls it."""

    damage: Decimal
    blunt: bool
    working: str
    called: Location | None = None
    shift: int = 0
    from_behind: bool = False
    ignores_armour: bool = False


@lru_cache(1024)
def _damage_working(dpv: Decimal, factor: Decimal, bonus: Decimal) -> str:
    working, damage = f"DPV {plain(dpv)}", plain(dpv * factor + bonus)
    if factor != 1:
        working += f" × {plain(factor)} for range = {damage}"
    return f"{working} + {plain(bonus)} for Strength = {damage}" if bonus else working


def blow_from(weapon: Weapon, book: Rulebook, factor: Decimal = Decimal(1), bonus: Decimal = Decimal(0)) -> Blow:
    unarmed = weapon.type == WeaponType.UNARMED
    if weapon.dpv is None and not unarmed:
        raise RefusedError("the weapon has no dpv", "weapon")
    dpv = book.number("bare_hands_dpv") if weapon.dpv is None else weapon.dpv
    damage = dpv * factor + bonus
    return Blow(damage, weapon.blunt or unarmed, _damage_working(dpv, factor, bonus))


def callable_part(situation: Situation, book: Rulebook) -> Part:
    """The part of the target that is called. Refuses one that its body lacks, or that cannot be called."""
    assert situation.called is not None
    body, name = book.body(situation.opponent.body), situation.called.label
    location, noun = body.current(situation.called), "shot" if situation.traits.ranged else "blow"
    if location not in body.parts:
        raise RefusedError(f"that {noun} cannot be called: {situation.opponent.name} has no {name}", "called")
    if location not in body.callable:
        raise RefusedError(f"that {noun} cannot be called: the rules give no modifier for the {name}", "called")
    return body.callable[location]


def shifted(face: int, blow: Blow, body: Body) -> int:
    called = body.current(blow.called) if blow.called else None
    wanted = [candidate for row in body.rows if row.location == called for candidate in row.faces] if called else ()
    if not wanted:
        return face
    nearest = min(wanted, key=lambda candidate: abs(candidate - face))
    return face + max(-blow.shift, min(blow.shift, nearest - face))


@value
class Force:
    """A blow after armour. When `keeps_on` is set, a d10 above it drops the wound a level."""

    armour: Armour | None
    penetrates: bool
    amount: Decimal
    start: WoundLevel
    level: WoundLevel
    keeps_on: int | None = None
    cover: Armour | None = None
    # The cover took all of it.
    stopped: bool = False


def best_armour(pieces: tuple[Armour, ...], location: Location) -> Armour | None:
    covering = [piece for piece in pieces if location in piece.covers]
    return max(covering, key=attrgetter("value", "rigid")) if covering else None


def shield_cover(body: Body, book: Rulebook) -> tuple[Armour, ...]:
    value = book.number("shield_armour")
    return (Armour(value, body.behind_a_shield, "shield"),) if value and body.behind_a_shield else ()


def cover_at(victim: Profile, location: Location) -> Armour | None:
    return best_armour(victim.cover, location) if victim.cover and COVER not in victim.waived else None


def natural_armour(part: Part) -> Armour:
    return Armour(part.armour, (part.location,), "shell" if part.rear_only else "natural armour", part.rigid)


def _armour_at(blow: Blow, victim: Profile, part: Part) -> Armour | None:
    """Natural armour is one more piece, and only the best counts."""
    pieces = victim.armour
    if part.armour and not blow.ignores_armour:
        is_behind = blow.from_behind or victim.struck_on == Face.REAR
        pieces += (natural_armour(part),) if is_behind or not part.rear_only else ()
    return best_armour(pieces, part.location)


def force_of(blow: Blow, victim: Profile, row: Part, book: Rulebook) -> Force:
    cover = cover_at(victim, row.location)
    damage = blow.damage - cover.value if cover else blow.damage
    if cover and damage <= 0:
        return Force(None, False, Decimal(0), WoundLevel.NONE, WoundLevel.NONE, cover=cover, stopped=True)
    armour = _armour_at(blow, victim, row)
    value = armour.value if armour else Decimal(0)
    penetrates = not blow.blunt and damage > value
    amount = damage - (value if penetrates else value * book.number("armour_share"))
    start = row.potential if penetrates else row.potential.shifted(-book.whole("stopped_levels"))
    if amount <= 0:
        return Force(armour, penetrates, amount, start, WoundLevel.NONE, cover=cover)
    if amount < book.number("force_stands"):
        return Force(armour, penetrates, amount, start, start, int(amount * book.number("force_scale")), cover)
    return Force(armour, penetrates, amount, start, start.shifted(amount >= book.number("force_rises")), cover=cover)


def points(level: WoundLevel, life: int, stunning: bool, book: Rulebook) -> tuple[int, int]:
    """The (shock, stun) that a wound costs."""
    if level == WoundLevel.KILL:
        return life, 0
    row = book.wound(level)
    amount = row.points if row else 0
    return (0, amount) if stunning or level == WoundLevel.GRAZE else (amount, 0)


def kill_shock(force: Force, victim: Profile, book: Rulebook) -> int:
    """A killing wound costs the Life level, unless that is more than its force can take."""
    most = book.whole("kill_shock")
    return min(victim.life, max(most, int(most * force.amount)))


def survives_a_kill(force: Force, victim: Profile, book: Rulebook) -> bool:
    return victim.shock + kill_shock(force, victim, book) < victim.life


def is_floored(level: WoundLevel, cost: int, victim: Profile, book: Rulebook) -> bool:
    """Something heavy shrugs off a wound that costs little of its Life. Otherwise one archer would keep a bear down."""
    row = book.wound(level)
    if not (row and row.knocks_down):
        return False
    return victim.mass_kg < book.number("heavy_kg") or cost >= victim.life * book.number("heavy_floored_share")


def _force_working(blow: Blow, force: Force) -> str:
    armour, cover, working = force.armour, force.cover, blow.working
    if cover and force.stopped:
        return f"{working} against {cover.name} {plain(cover.value)}: stopped"
    if cover:
        working += f" − {plain(cover.value)} for the {cover.name} = {plain(blow.damage - cover.value)}"
    against = f"{armour.name} {plain(armour.value)}" if armour else "no armour"
    if armour and armour.rigid:
        against = f"rigid {against}"
    if force.penetrates:
        how = "penetrates"
    elif blow.blunt:
        how = "blunt"
    else:
        how = "stopped"
    working = f"{working} against {against}: {how}, force {plain(force.amount)}"
    return working if force.amount <= 0 else f"{working}, starts as {force.start}"


def structure_lost(blow: Blow, victim: Profile) -> Decimal:
    return min(max(Decimal(0), blow.damage - victim.hull), victim.structure or Decimal(0))


def _on_object(hit: Hit, blow: Blow, victim: Profile) -> Hit:
    if victim.structure is None:
        return hit
    lost = structure_lost(blow, victim)
    working = (
        f"{blow.working} against armour {plain(victim.hull)}: {plain(lost)} off structure {plain(victim.structure)}"
    )
    return changed(hit, structure=lost, steps=(working,))


def strike(victim: Profile, blow: Blow, book: Rulebook, dice: Dice, stray: bool = False) -> Hit:
    if not blow.damage:
        return Hit(victim.key, victim.name, stray, blow.damage)
    if victim.inanimate:
        return _on_object(Hit(victim.key, victim.name, stray, blow.damage, steps=(blow.working,)), blow, victim)
    if stray:
        blow = changed(blow, called=None, from_behind=False)
    face = dice.roll(Purpose.LOCATION, D10, f"Hit location on {victim.name}")
    body = book.body(victim.body)
    moved = shifted(face, blow, body) if blow.called else face
    row = body.by_face[moved]
    force = force_of(blow, victim, row, book)
    steps = [
        f"Location d10 {face}{f', shifted to {moved}' if moved != face else ''}: {row.location.label}",
        _force_working(blow, force),
    ]
    level = force.level
    if force.keeps_on is not None:
        wound_face = dice.roll(Purpose.WOUND, D10, f"Wound roll for {victim.name}")
        drops = wound_face > force.keeps_on
        if drops:
            level = level.shifted(-1)
        steps.append(f"Wound d10 {wound_face} against {force.keeps_on}: {'drops a level' if drops else 'stands'}")
    elif force.amount > 0 and level != force.start:
        steps.append("That much force raises it a level")
    stopped_by_rigid = not force.penetrates and force.armour is not None and force.armour.rigid
    shock, stun = points(level, victim.life, blow.blunt or stopped_by_rigid, book)
    if level == WoundLevel.KILL:
        shock = kill_shock(force, victim, book)
        if survives_a_kill(force, victim, book):
            level = WoundLevel.SERIOUS
            steps.append(f"A killing wound of that force is {shock} shock. {victim.name} lives, so it is serious")
    knocks_down = is_floored(level, shock + stun, victim, book)
    hit = Hit(
        victim.key, victim.name, stray, blow.damage, row.location, level, shock, stun, knocks_down, steps=tuple(steps)
    )
    return changed(hit, cover=force.cover.name, stopped=force.stopped) if force.cover else hit


def gives_condition(weapon: Weapon, hit: Hit) -> bool:
    return hit.wound != WoundLevel.NONE if weapon.only_on_a_wound else not hit.stopped


def pick_victim(candidates: tuple[Profile, ...], dice: Dice) -> int:
    """The index of a figure chosen at random."""
    if len(candidates) == 1:
        return 0
    listing = ", ".join(f"{place} {figure.name}" for place, figure in enumerate(candidates, 1))
    return dice.roll(Purpose.VICTIM, range(1, len(candidates) + 1), f"Who is hit ({listing})") - 1


def stray(bystanders: tuple[Profile, ...], blow: Blow, book: Rulebook, dice: Dice) -> tuple[Hit, ...]:
    if not bystanders:
        return ()
    return (strike(bystanders[pick_victim(bystanders, dice)], blow, book, dice, stray=True),)

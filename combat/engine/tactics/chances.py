"""How good one attack looks to the figure who would make it.

An attacker knows its own numbers. Of the target it knows only what shows: size, posture, pace, armour, cover and what
is in hand. For the rest it supposes an ordinary, unhurt person, as deft as itself.
"""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from campaign.cache import Cache
from campaign.locations import Location
from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions.attack import Attack
from combat.engine.actions.blast import Blast
from combat.engine.actions.fire import Fire
from combat.engine.board import pace
from combat.engine.state.belongings import Carried, WeaponItem
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry.hexes import Face
from combat.rules import area_fire, blast, fire, melee, wounds
from combat.rules.odds import success_chance, wound_chances
from combat.rules.situation import BARE_HANDS, Armour, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, Option, Posture, Ring
from combat.rules.values import changed

_ORDINARY_MASS_KG = 80
_CHANCES_KEPT = 16_384
# An attack is called only for a vital part, and only if that is worth this many times a plain one.
_WORTH_CALLING = 1.1
_OUT_OF_RANGE = Decimal(10**9)


class Chance(NamedTuple):
    hit: float
    # How much of putting an ordinary man out one roll is expected to do, from 0 to 1.
    worth: float
    # The same, if it hits.
    harm: float
    # That one roll gives any wound at all.
    hurt: float


@dataclass(frozen=True, eq=False)
class Party:
    """One side of an attack. Equal ones are one object, so that a key holds it by identity and is quick to compare."""

    book: Rulebook
    profile: Profile
    options: tuple[Option, ...] = ()


_NO_CHANCE = Chance(0, 0, 0, 0)
_parties: Cache[Party] = Cache(lambda party: 5000)
_harms: Cache[tuple[float, float]] = Cache(lambda harm: 2500)


def _party(fight: Fight, profile: Profile, options: tuple[Option, ...] = ()) -> Party:
    return _parties.get((fight.book_digest, profile, options), lambda: Party(fight.book, profile, options))


def as_attacker(
    fight: Fight, actor: Figure, kind: type[Attack], weapon: Carried | None, movement: Movement, aims: bool = False
) -> Party:
    options: tuple[Option, ...] = (Option.CAREFUL_AIM,) if aims else ()
    if shift := actor.shift:
        if shift == "hasty":
            options = (Option.HASTY,)
        elif kind in (Fire, Blast) and actor.holds_aim:
            options = (Option.CAREFUL_AIM,)
    sheet, extras = actor.sheet, fight.extras(actor, *kind.conditions)
    grips, hurt = (actor.wrong_hand, actor.two_weapons, actor.one_handed), int(bool(sheet.shock or sheet.stun))
    held = (weapon.number, weapon.jammed, weapon.dam) if weapon else None
    key = (held, actor.posture, movement, grips, extras, options, hurt, sheet.wounded)
    # A vehicle's weapon changes without the rider's sheet.
    attacker: Party | None = None if actor.vehicle else sheet.answers.get(key)
    if attacker is None:
        # How badly the attacker is hurt makes no difference, and neither does its armour.
        alike: dict[str, Any] = {
            "key": 0,
            "name": "",
            "shock": hurt,
            "stun": 0,
            "armour": (),
        }
        grounded = actor.effective_posture == Posture.LYING
        profile = actor.profile(weapon, movement=movement, extras=extras, grounded=grounded, **alike)
        attacker = sheet.answers[key] = _party(fight, profile, options)
    return attacker


def as_enemy(fight: Fight, judge: Figure, item: WeaponItem | None) -> Party:
    """Someone with this weapon, whom the judge supposes to be unhurt, and as good as itself at its best."""
    sheet, key = judge.sheet, ("enemy", item)
    party: Party | None = sheet.answers.get(key)
    if party is None:
        skills = (sheet.skill(weapon.item.skill_name) or 0 for weapon in sheet.weapons)
        weapon = Carried(item, quality=fight.book.whole("default_mq")).facts() if item else BARE_HANDS
        scores: dict[str, Any] = {"strength": sheet.strength, "dexterity": sheet.dexterity}
        party = sheet.answers[key] = _party(
            fight, Profile(name="", skill=max(skills, default=0), weapon=weapon, **scores)
        )
    return party


def as_target(
    fight: Fight,
    target: Figure,
    ranged: bool,
    behind: tuple[Armour, ...],
    is_dim: bool,
    pose: tuple[Posture, Movement] | None = None,
    shows_its_shell: bool = False,
) -> Party:
    """`behind` is what the ground covers of it. With a `pose` that it might take, that is all its cover."""
    sheet, held, posture = target.sheet, target.melee_weapon, target.effective_posture
    # Movement modifies only ranged attacks.
    posture, movement = pose or (posture, pace.under_fire(fight, target) if ranged else Movement.WALKING)
    cover, long = (target.cover, *behind) if target.cover and not pose else behind, bool(held and held.item.long)
    aboard = target.all_armour if target.vehicle else ()
    shield, against = target.shielded, fight.extras(target, "against")
    guarding, charged = (False, False) if ranged else (pace.is_on_guard(target), target.stride.charged)
    bearing = (posture, movement, target.speed_m, guarding, charged, shows_its_shell)
    key = (bearing, shield, long, against, cover, aboard, is_dim)
    party: Party | None = sheet.answers.get(key)
    if party is None:
        stranger = Profile(
            name="",
            posture=posture,
            movement=movement,
            speed_m=target.speed_m,
            size_m=sheet.height_m,
            body=sheet.anatomy.key,
            armour=aboard or sheet.armour,
            cover=cover,
            light="dim" if is_dim else "bright",
            weapon=changed(BARE_HANDS, long=long),
            shield=shield,
            guarding=guarding,
            charged=charged,
            grounded=posture == Posture.LYING,
            struck_on=Face.REAR if shows_its_shell else Face.FRONT,
            against=against,
        )
        party = sheet.answers[key] = _party(fight, stranger)
    return party


def _harm(situation: Situation, blow: wounds.Blow, book: Rulebook) -> tuple[float, float]:
    """And the chance of any wound."""
    victim = situation.aimed_at[0]
    enough = max(1, _ORDINARY_MASS_KG // book.whole("consciousness_mass"))
    harm = wounded = 0.0
    for level, likelihood in wound_chances(situation, victim, blow, book).items():
        points = enough if level == WoundLevel.KILL else sum(wounds.points(level, enough, False, book))
        harm += float(likelihood) * min(1, points / enough)
        wounded += float(likelihood) if points else 0
    return harm, wounded


@lru_cache(_CHANCES_KEPT)
def band_end(attacker: Party, range_m: Decimal) -> Decimal:
    """Aimed fire is the same at every range of a band, so its chances are worked out for the band's end alone."""
    try:
        band = fire.band_of(attacker.profile, range_m, attacker.book)
    except RefusedError:
        return _OUT_OF_RANGE
    return band.multiple * (fire.effective_range(attacker.profile, attacker.book) or 0)


@lru_cache(_CHANCES_KEPT)
def chance(
    kind: Kind,
    attacker: Party,
    target: Party,
    range_m: Decimal | None,
    bursts: int,
    ring: Ring,
    called: Location | None = None,
) -> Chance:
    """Of a blast, it is the chance that it lands on target and hits someone in `ring`."""
    book, stranger = attacker.book, changed(target.profile, dexterity=attacker.profile.dexterity)
    aimed_at: dict[str, Any] = {"target": stranger}
    if kind in (Kind.AREA_FIRE, Kind.BLAST):
        aimed_at = {"targets": (changed(stranger, ring=ring),)}
    situation = Situation(
        kind, attacker.profile, range_m=range_m, bursts=bursts, options=attacker.options, called=called, **aimed_at
    )
    try:
        if situation.kind == Kind.FIRE:
            shot = fire.plan(situation, book)
            hit, blow = shot.check.chance, shot.blow
        elif situation.kind == Kind.AREA_FIRE:
            volley = area_fire.plan(situation, book)
            hit, blow = volley.checks[0].chance, volley.blow
        elif situation.kind == Kind.BLAST:
            victim = situation.targets[0]
            assert victim.ring is not None
            hit = blast.plan(situation, book).check.chance * blast.caught_check(victim, victim.ring, book).chance
            blow = blast.blow_in(victim.ring, situation, book)
        else:
            exchange = melee.plan(situation, book)
            hit, blow = success_chance(tuple(filter(None, (exchange.strike, exchange.block)))), exchange.blow
    except RefusedError:
        return _NO_CHANCE
    harm, wounded = _harms.get((target, blow, called), lambda: _harm(situation, blow, book))
    return Chance(float(hit), float(hit) * harm, harm, float(hit) * wounded)


@lru_cache(_CHANCES_KEPT)
def best_call(attacker: Party, target: Party, range_m: Decimal | None) -> tuple[Chance, Location | None]:
    """Of aimed fire, or with no range of a strike: the part to call, if any, and the chance with it."""
    kind = Kind.MELEE if range_m is None else Kind.FIRE
    plain = chance(kind, attacker, target, range_m, 1, Ring.INNER)
    vitals = attacker.book.body(target.profile.body).vitals
    calls = [(chance(kind, attacker, target, range_m, 1, Ring.INNER, part), part) for part in vitals]
    best = max(calls, key=lambda call: call[0].worth, default=(plain, None))
    return best if best[0].worth > _WORTH_CALLING * plain.worth else (plain, None)

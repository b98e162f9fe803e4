from decimal import Decimal
from functools import cache

from hypothesis import strategies as st
from pydantic import TypeAdapter

from campaign.locations import HUMAN_LOCATIONS
from campaign.terms import Eyesight, WeaponType
from combat.geometry.hexes import Face, Heading
from combat.rulebook.stock import STOCK
from combat.rules.situation import BARE_HANDS, Armour, Profile, Situation, Weapon
from combat.rules.tables import RULING_CHOICES
from combat.rules.terms import Kind, Movement, Option, Posture, Ring
from combat.rules.values import changed


def tenths(high):
    return st.integers(0, high * 10).map(lambda count: Decimal(count) / 10)


rarely = st.sampled_from([False, False, False, True])
locations = st.lists(st.sampled_from(HUMAN_LOCATIONS), unique=True).map(tuple)
books = st.fixed_dictionaries({key: st.sampled_from(choices) for key, choices in RULING_CHOICES.items()}).map(
    STOCK.with_rulings
)
guns = st.builds(
    Weapon,
    type=st.sampled_from([WeaponType.SIDEARM, WeaponType.RIFLE, WeaponType.HEAVY]),
    dpv=tenths(2),
    range_m=st.just(Decimal(100)),
    afv=st.sampled_from([Decimal("0.5"), Decimal(2)]),
    area_range_m=st.just(Decimal(400)),
    dam=st.integers(0, 4),
    guided=rarely,
    thrown=rarely,
)
blades = st.just(BARE_HANDS) | st.builds(
    Weapon, type=st.just(WeaponType.MELEE), dpv=tenths(1), long=rarely, blunt=rarely, dam=st.integers(0, 4)
)


def figures(key, weapons=blades):
    return st.builds(
        Profile,
        key=st.just(key),
        name=st.just(f"Figure {key}"),
        strength=st.integers(1, 18),
        dexterity=st.integers(7, 13),
        skill=st.none() | st.integers(0, 9),
        marksmanship=st.integers(0, 2),
        eyesight=st.sampled_from(Eyesight),
        posture=st.sampled_from(Posture),
        movement=st.sampled_from(Movement),
        shock=st.integers(0, 2),
        wounded=locations,
        armour=st.lists(st.builds(Armour, value=tenths(2), rigid=st.booleans(), covers=locations), max_size=2).map(
            tuple
        ),
        weapon=weapons,
        speed=st.integers(0, 12),
        tackling=rarely,
        heading=st.sampled_from(Heading),
        struck_on=st.sampled_from(Face),
        grounded=rarely,
        coolness=st.integers(0, 9),
        ring=st.sampled_from(Ring),
    )


_OPTIONS = {
    Kind.FIRE: [Option.CAREFUL_AIM, Option.HASTY, Option.BLIND, Option.CROWD],
    Kind.AREA_FIRE: [Option.HASTY, Option.BLIND],
    Kind.MELEE: [Option.HASTY, Option.BEHIND, Option.SURPRISE, Option.CLOSE_COMBAT],
    Kind.GRAPPLE: [Option.HASTY, Option.BEHIND, Option.SURPRISE, Option.CLOSE_COMBAT],
    Kind.BLAST: [Option.CAREFUL_AIM, Option.HASTY, Option.BLIND, Option.CROWD],
}


def situations(kind):
    weapons = {
        Kind.MELEE: blades,
        Kind.GRAPPLE: blades,
        Kind.UNJAM: guns.map(lambda gun: changed(gun, jammed=True)),
    }
    return st.builds(
        Situation,
        kind=st.just(kind),
        attacker=figures(1, weapons.get(kind, guns)),
        target=figures(2),
        targets=st.tuples(figures(2)),
        bystanders=st.just(()) | st.tuples(figures(3)),
        range_m=tenths(400),
        bursts=st.integers(1, 4),
        called=st.none() | st.sampled_from(HUMAN_LOCATIONS) if kind in (Kind.FIRE, Kind.MELEE) else st.none(),
        options=st.lists(st.sampled_from(_OPTIONS.get(kind, [Option.HASTY])), unique=True, max_size=2).map(tuple),
    )


def through_json(value):
    adapter = _adapter(type(value))
    return adapter.validate_json(adapter.dump_json(value))


_adapter = cache(TypeAdapter)

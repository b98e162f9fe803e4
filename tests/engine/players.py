"""Intents for tests: likely ones, random ones, and the state that they lead to."""

from campaign.locations import Location
from campaign.terms import WoundLevel
from combat.engine.actions import loot, order
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.drive import Drive, is_driven
from combat.engine.actions.exploring import AdvancePatrols, Explore, StartCount
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.handling import Drop, Give, Take
from combat.engine.actions.morale import CheckMorale, DeclineMorale
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.actions.place import Place
from combat.engine.actions.reload import Reload
from combat.engine.actions.ride import Seat
from combat.engine.actions.sentry import SetAwareness, SetPatrol
from combat.engine.actions.take_aim import taking_aim
from combat.engine.board.ground import Ground
from combat.engine.edits import by_hand, placing
from combat.engine.forecast import raids
from combat.engine.kinds import offers, roll_of, usual_kind
from combat.engine.state.belongings import Wound
from combat.engine.state.ledger import read
from combat.engine.upkeep import groups
from combat.geometry.hexes import Hex
from combat.rules.terms import Kind, Movement, Posture

# The other kinds follow from what has happened, and come as offers.
_CHOSEN = (
    *(Kind.FIRE, Kind.AREA_FIRE, Kind.BLAST, Kind.MELEE, Kind.CHARGE, Kind.GRAPPLE),
    *(Kind.COLLISION, Kind.UNJAM, Kind.TASK),
)


def named(fight, label):
    return next(figure for figure in fight.figures.values() if figure.label == label)


def usual(fight, actor=None, kind=None, target=None, **choices):
    actor = actor or fight.up
    roll = roll_of(kind or usual_kind(actor)).usual(fight, actor, target)
    known = {name: value for name, value in choices.items() if name in type(roll).model_fields}
    return roll.model_copy(update={"overrule": True, **known})


def random_roll(fight, rng, actor=None, kind=None):
    option = rng.choice(["", "", "", "", "hasty", "careful_aim", "crowd", "attacker_tackling", "attacker_two_weapons"])
    target = rng.choice([None, None, *fight.present])
    kind = kind or rng.choice([None] * 6 + [Kind.COLLISION, Kind.AREA_FIRE, *_CHOSEN])
    choices = {"bursts": rng.randint(1, 3), option: True}
    if rng.random() < 0.3:
        choices |= {"place": Hex(rng.randint(0, 9), rng.randint(0, 9)), "keep_firing": rng.random() < 0.5}
        if kind is None and fight.encounter.is_murky:
            kind = rng.choice([Kind.BLIND_FIRE, Kind.BLAST])
    return usual(fight, actor, kind, target, **choices)


def random_offer(fight, rng, actor):
    """Something ready-made, for him or for anyone: waiting, breaking free, getting on, first aid and the like."""
    found = offers(fight, actor) + offers(fight, rng.choice(fight.present))
    found += [offer for figure in fight.present if figure.waiting or figure.holding for offer in offers(fight, figure)]
    # Equipment has a chance of its own, and would crowd out the rare ones.
    found = [offer for offer in found if not isinstance(offer.intent, Drop | Give | Take)]
    return rng.choice(found).intent.model_copy(update={"overrule": True}) if found else None


def random_move(fight, rng, actor):
    """By the actor, or by whoever has just attacked."""
    lingering = [figure for figure in fight.present if figure.stride.lingers]
    mover = rng.choice([actor, *lingering])
    other, ground = rng.choice(fight.present), Ground(fight)
    free = [place for row in range(10) for place in (Hex(0, row), Hex(5, row)) if not ground.obstacle(place)]
    own = {"actor": mover.number, "overrule": True}
    return rng.choice(
        [
            *[Move(place=Hex(rng.randint(0, 12), rng.randint(0, 9)), **own)] * 5,
            ChangePosture(posture=rng.choice(list(Posture)), **own),
            placing.TurnFigure(facing=rng.randint(0, 5), **own),
            WorkDoor(door=1, open=rng.random() < 0.5, **own),
            placing.PlaceGroup(places=dict(zip([mover.number, other.number], rng.sample(free, 2), strict=True))),
            Place(place=None, **own),
        ]
    )


def random_handling(fight, rng, actor):
    """Taking whatever is there to be taken, at any distance, or parting with something."""
    own = {"actor": actor.number, "overrule": True}
    choices = [Take(item=found.piece.key, **own) for found in loot.around(fight, actor)]
    for piece in actor.sheet.equipment[-2:]:
        choices += [Drop(item=piece.key, **own), Give(item=piece.key, taker=rng.choice(fight.present).number, **own)]
    return rng.choice(choices or [order.Pass(**own)])


def random_sneaking(fight, rng, anyone):
    enemies = tuple(figure.number for figure in fight.present if figure.side == "enemies")
    return rng.choice(
        [
            *[random_move(fight, rng, anyone)] * 3,
            *[AdvancePatrols()] * 2,
            *[SetAwareness(figures=enemies, unaware=True)] * 2,
            SetAwareness(figures=(anyone.number,), unaware=rng.random() < 0.5),
            SetPatrol(figures=(anyone.number,), route=(Hex(5, rng.randint(0, 9)), Hex(0, rng.randint(0, 8)))),
            rng.choice([StartCount(held=True), Explore()]),
        ]
    )


def random_intent(fight, rng):
    """Mostly for whoever is up. Many are refused, as they would be at the table."""
    anyone = rng.choice(fight.present)
    actor = fight.up if fight.up and rng.random() < 0.85 else anyone
    if raids.is_raid(fight) and rng.random() < (0.7 if fight.encounter.exploring else 0.1):
        return random_sneaking(fight, rng, anyone)
    if rng.random() < 0.15 and (offered := random_offer(fight, rng, actor)):
        return offered
    if (shaken := list(groups.shaken(fight))) and rng.random() < 0.2:
        return rng.choice([CheckMorale, DeclineMorale])(group=rng.choice(shaken))
    if rng.random() < 0.6:
        return random_roll(fight, rng, actor)
    own, other = {"actor": actor.number, "overrule": True}, {"actor": anyone.number}
    if fight.encounter.movement_follows_map and rng.random() < 0.5:
        return random_move(fight, rng, actor)
    putting = Drive if is_driven(fight, anyone) else Place
    return rng.choice(
        [
            *[order.Pass(**own)] * 4,
            Reload(weapon=actor.weapon, **own),
            GetUp(**other, overrule=True),
            taking_aim(usual(fight, actor, rng.choice([Kind.FIRE, Kind.BLAST]), careful_aim=True), overrule=True),
            order.Hasten(index=rng.randint(0, 1), **other),
            order.Call(**other),
            order.WinTie(**other),
            by_hand.SetPosture(posture=rng.choice(list(Posture)), **other),
            by_hand.SetMovement(movement=rng.choice(list(Movement)), **other),
            by_hand.KnockDown(**other),
            by_hand.Afflict(name=rng.choice(["stunned", "slowed", "bleeding"]), turns=rng.randint(1, 2), **other),
            by_hand.Injure(location=Location.LEG, level=rng.choice(list(WoundLevel)[1:4]), **other),
            putting(place=Hex(rng.randint(0, 9), rng.randint(0, 9)), overrule=True, **other),
            random_move(fight, rng, actor),
            *[random_handling(fight, rng, actor)] * 2,
            Seat(vehicle=rng.choice([0, *(figure.number for figure in fight.present if figure.inanimate)]), **other),
        ]
    )


def state_of(fight):
    """Everything that play can change. Wounds are compared by what they are, not by their numbers."""
    state = {"encounter": {field: read(fight.encounter, field) for field in fight.encounter.TRACKED}}
    for figure in fight.figures.values():
        rows = [figure, *(row for row in figure.sheet.belongings if not isinstance(row, Wound))]
        state |= {f"{figure.label}, {row.key}": {field: read(row, field) for field in row.TRACKED} for row in rows}
        wounds = sorted((w.location, w.level, w.shock, w.stun, w.first_aid) for w in figure.sheet.wounds)
        state[f"{figure.label}, wounds"] = wounds
    return state


def unlogged_copy(fight):
    """As a forecast plays it."""
    copy = fight.copy()
    copy.keeps_log = False
    return copy

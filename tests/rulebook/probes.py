"""Situations that between them touch every row, and what comes of them in numbers alone."""

import json
import random
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

from campaign.locations import Location
from campaign.terms import RefusedError, WoundLevel
from combat.engine.state.belongings import Wound
from combat.engine.state.encounter import EncounterState
from combat.engine.state.figure import Figure
from combat.engine.state.sheet import Sheet
from combat.engine.state.turn import Turn
from combat.engine.upkeep.groups import wavering
from combat.rulebook.stock import STOCK
from combat.rules.blast import ring_at, scatter_m
from combat.rules.dice import Dice
from combat.rules.healing import Injury, after_rest
from combat.rules.odds import odds
from combat.rules.resolution import resolve
from combat.rules.situation import Situation, validated
from combat.rules.wounds import shield_cover

RIFLE = {"type": "rifle", "dpv": "0.4", "range_m": 100, "afv": 2, "area_range_m": 100}


def situation(kind, attacker=None, target=None, **facts):
    attacker, target = {"name": "A", **(attacker or {})}, {"name": "B", **(target or {})}
    victims = {"targets": [target]} if kind in ("area_fire", "blast") else {"target": target}
    return validated({"kind": kind, "attacker": attacker, **victims, **facts})


def shot(target=None, weapon=None, range_m=40, kind="fire", firer=None, **facts):
    firer = {"skill": 5, "weapon": RIFLE | (weapon or {}), **(firer or {})}
    return situation(kind, firer, target, range_m=range_m, **facts)


def _cases():
    for path in sorted((Path(__file__).parents[1] / "rules" / "cases").glob("*.jsonl")):
        for line in path.read_text().splitlines():
            case = json.loads(line, parse_float=Decimal)
            if "refused" not in case["expect"]:
                yield validated({k: v for k, v in case.items() if k in Situation.__annotations__})


def _edges():
    """At the end of each band and column, where the worked cases may not reach."""
    for rating in range(1, 31):
        yield situation("collision", {"strength": rating, "speed": 5})
    yield situation("collision", {"inanimate": True, "size_m": 2, "speed": 5})
    for band in STOCK.size_bands:
        yield shot({"size_m": band.up_to or 99})
    for band in STOCK.speed_bands:
        yield shot({"speed_m": band.up_to or 999})
    for band in STOCK.range_bands:
        yield shot(range_m=band.multiple * 100, called="head", firer={"skill": 20})
    for body in STOCK.every_body.values():
        for location in body.locations:
            if location in body.callable:
                yield shot({"body": body.key}, called=location)
            yield situation("melee", {"body": body.key, "wounded": [location]})
        for face in ("front", "rear"):
            yield shot({"body": body.key, "struck_on": face}, {"dpv": 1})
        yield situation("collision", {"speed": 5}, {"body": body.key, "mass_kg": 150})
    yield shot({"life": 16})
    yield shot({"body": "single", "mass_kg": 200, "life": 20}, {"dpv": 1})
    yield shot(firer={"eyesight": "poor"})
    yield shot({"light": "dim"})
    for row in STOCK.difficulties:
        yield situation("task", difficulty=row.key)
    for dam in (0, 4):
        yield shot(weapon={"dam": dam}, firer={"skill": 1})
    for dpv in ("0.95", "1", "2.95", "3"):
        yield shot(weapon={"dpv": dpv}, range_m=100)
    yield shot(kind="area_fire", range_m=50)
    yield shot(weapon={"dam": 4, "jammed": True}, kind="unjam")
    for ring in ("inner", "outer"):
        yield shot({"ring": ring}, {"thrown": True}, range_m=20, kind="blast")
    yield situation("melee", {"grounded": True})
    yield situation("melee", {}, {"guarding": True, "charged": True}, options=["charge"])


SITUATIONS = [*_edges(), *_cases()]


def outcome(situation, book):
    """The odds and a few seeded rolls, without the words, which would change with a value that is only printed."""
    try:
        chances = odds(situation, book)
        results = [resolve(situation, book, Dice(rng=random.Random(seed))) for seed in (0, 5, 7)]
    except RefusedError:
        return "refused"
    return (
        chances.bars,
        [check.needed for check in chances.checks],
        [impact.rating for impact in chances.impacts],
        [(hit.wound, hit.shock, hit.stun, hit.knocks_down) for result in results for hit in result.hits],
        [impact.phases for result in results for impact in result.impacts],
    )


def sheets(book):
    def hurt(levels, **state):
        wounds = [Wound(Location.LEG, WoundLevel(level), **state) for level in levels]
        return Sheet(book, coolness=6, belongings=wounds).update()

    for levels in ([], ["graze"], ["light"], ["serious"], ["serious"] * 9):
        sheet = hurt(levels)
        yield sheet.life_level, sheet.consciousness_level, sheet.initiative, sheet.wounded
    treated = hurt(["serious"], first_aid="treated")
    yield treated.life_level, treated.consciousness_level, treated.initiative


def blasts(book):
    """What the engine asks of the rules to lay a blast on a map."""
    yield [scatter_m(2, Decimal(range_m), book) for range_m in (5, 50)]
    yield [ring_at(Decimal(metres), Decimal(10), book) for metres in range(12)]


def shields(book):
    return [shield_cover(body, book) for body in book.every_body.values()]


def groups(book):
    for fallen in range(1, 10):
        sheets = [Sheet(book, belongings=[Wound(Location.HEAD, WoundLevel.KILL)] * (n < fallen)) for n in range(10)]
        members = [Figure(sheet.update(), "A") for sheet in sheets]
        yield len(wavering(SimpleNamespace(book=book), members))
    for treated in (False, True):
        yield after_rest(Injury(WoundLevel.SERIOUS, 3, treated), Decimal(7), book)


def turns(book):
    for move in (Turn.hasten, Turn.take_aim):
        sheets = {1: Sheet(book, coolness=6).update(), 2: Sheet(book, coolness=9).update()}
        figures = {number: Figure(sheet, "A", number=number) for number, sheet in sheets.items()}
        turn = Turn(book, figures, EncounterState("Probe"))
        turn.begin()
        move(turn, turn.next_of(1))
        yield [action.point for action in turn.actions]

"""200 seeded fights with vehicles, blasts, holds, fog, uneven ground, reserves and corrections.

recorded.json holds a digest of each, so that a change of the engine that alters any of them is seen. When one is meant
to, as a new rule is, write the digests again with

    KNOCKDOWN_RECORD=1 python3 manage.py test -n 0 -m "" tests/engine/test_recorded.py
"""

import hashlib
import json
import random
from contextlib import suppress
from decimal import Decimal
from unittest.mock import patch

from campaign.terms import RefusedError, Tactic, plain
from combat.engine.actions import ride
from combat.engine.board import room
from combat.engine.edits import maps, roster
from combat.engine.forecast import forecast
from combat.engine.state.sides import Side
from combat.engine.upkeep import reserves
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.store.codec import to_column
from tests.engine.board.uneven import roughen
from tests.engine.history.law import Game
from tests.engine.history.test_replay import scene
from tests.engine.players import named
from tests.engine.raid import TEMPLATES

AT_THE_TABLE, ON_TACTICS = range(160), range(160, 200)
# These serve only the players' view, which a fight with no log does not keep up.
_FOR_PLAYERS = ("explored", "seen_terrain", "seen_doors", "label")


def _stored(entity, field):
    value = to_column(type(entity), field, getattr(entity, field))
    return plain(value) if isinstance(value, Decimal) else value


def state(fight, leaving_out=()):
    entities = [
        fight.encounter,
        *(own for figure in fight.figures.values() for own in (figure, *figure.sheet.belongings)),
    ]
    return {
        entity.key: {field: _stored(entity, field) for field in entity.TRACKED if field not in leaving_out}
        for entity in entities
    }


def log(fight):
    return [
        [
            *(
                entry.number,
                entry.kind,
                entry.turn,
                entry.secret,
                entry.struck,
                entry.flagged,
                entry.folded,
                entry.remark,
            ),
            entry.story.model_dump(mode="json", exclude={"consequences", "version"}),
        ]
        for entry in fight.entries
    ]


def at_the_table(start, seed):
    """Random presses, and then up to two corrections, each with its replay."""
    game = Game(scene(start, seed), seed)
    played = state(game.fight, _FOR_PLAYERS)
    for _ in range(2 if game.dice() else 0):
        try:
            game.correct_any()
        except RefusedError:
            break
        with suppress(RefusedError):
            game.replay()
    return {"played": played, "state": state(game.fight), "log": log(game.fight)}


def battle(start, seed):
    rng, fight = random.Random(seed), start.copy()
    fight.set(fight.encounter, movement_follows_map=seed % 4 != 0)
    for side, column in ((Side.PARTY, 2), (Side.ENEMIES, 12)):
        template = TEMPLATES[rng.choice(["Thug", "Guard", "Soldier", "Commando"])]
        for figure in roster.add_copies(fight, template, rng.randint(2, 4), side):
            place = room.nearest_free(fight, figure, Hex(column, rng.randint(2, 8)))
            fight.set(figure, hex=place, tactic=Tactic(rng.choice(["advance", "advance", "charge", "hold"])))
    close(fight)
    if seed % 7 < 3:
        roughen(fight, seed)
    if seed % 2:
        ride.seat(fight, named(fight, "Okafor"), named(fight, "Truck"))
    if seed % 3 == 0:
        reserves.hold_back(fight, [named(fight, "Guard 3")], arrives=2)
    if seed % 5 == 0:
        maps.put_away(fight)
    fight.say("Ready.")
    close(fight)
    return forecast.opening(fight)


def _dice_as_recorded(seed, run, roll):
    return Dice(rng=random.Random(f"{seed} {run} {roll}"))


def on_tactics(start, seed, keeps_log=True):
    fight = battle(start, seed).copy()
    fight.keeps_log = keeps_log
    with patch.object(forecast, "dice_for", _dice_as_recorded):
        forecast.play_out(fight, seed, 0)
    return {"played": state(fight, _FOR_PLAYERS), "state": state(fight), "log": log(fight)}


def digest(outcome):
    return hashlib.sha256(json.dumps(outcome, sort_keys=True).encode()).hexdigest()[:16]

"""Fills a scratch database for the benchmark, and prints what is where. Run through `manage.py shell`."""

import json
import random
from decimal import Decimal
from functools import partial
from io import BytesIO
from itertools import pairwise, product

from django.conf import settings
from django.db import transaction
from django.test import Client
from PIL import Image

from campaign.models import Character, User
from campaign.services import members, writing
from campaign.terms import Residue
from combat.engine.board.ground import Ground
from combat.engine.edits import lighting, maps
from combat.engine.state.encounter import Fog, TimeOfDay
from combat.engine.state.map_grid import Grid
from combat.engine.state.sides import Side
from combat.engine.state.sources import Source
from combat.geometry.hexes import Hex
from combat.geometry.plane import centre
from combat.models import Entry, Map
from combat.services import encounters
from combat.services.fights import Submission, perform
from combat.services.pictures import new_picture
from combat.services.sample import create_sample
from combat.store.rows import twin
from tests.benchmarks import simulated
from tests.flat import flatten_the_sample
from tests.table import Table

CAMPAIGNS = 150
PLAYERS = 6


def client_of(user):
    client = Client(headers={"host": "127.0.0.1"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def fill(fight, figures, players):
    guard = Character.living(fight.campaign.id).get(name="Guard")
    added = encounters.add_copies(fight, guard, figures - len(fight.present), Side.ALLIES)
    maps.set_fog(fight, Fog.NONE)
    maps.lay_out(fight, 30, 20, fight.encounter.hex_m)
    for index, fighter in enumerate(added):
        fight.set(fighter, hex=Hex(index % 30, 11 + index // 30))
    # Each player has a figure of his own, which makes him an audience of his own.
    for player, fighter in zip(players, [*fight.present[:3], *added], strict=False):
        fight.set(fighter.sheet, owner_id=player.pk)


def lengthen(campaign, table, entries):
    """Twenty real rolls, then copies of them."""
    for _ in range(20):
        table.roll(actor="Vasquez", target="Truck", dice={"attack": [random.randint(2, 10)]})
    rolls, encounter = list(table.encounter.entries.filter(kind="roll")), table.encounter
    with writing.writing(campaign) as locked:
        first, locked.counters["entry"] = locked.counters["entry"] + 1, entries
        Entry.objects.bulk_create(
            (twin(rolls[number % 20], number=number, token=f"{number}") for number in range(first, entries + 1)),
            batch_size=500,
        )
    assert encounter.entries.count() == entries


def dungeon(campaign):
    """100 x 60 hexes of 1 m under a picture, in 24 rooms with doors, with crates, roofs and trenches.

    It has 500 walls, most of them around pillars, and a third of them low.
    """
    dice, encoded = random.Random(1), BytesIO()
    Image.effect_noise((346, 240), 60).resize((4152, 2880)).convert("RGB").save(encoded, "WEBP", method=0)
    map = Map(name="Dungeon", **dict(Grid.over(Decimal("86.5"), Decimal(60), Decimal(1))))
    for x, y in product((14.4 * column for column in range(6)), (15 * row for row in range(4))):
        map.walls += [[x, y, x + 6, y], [x + 8, y, x + 14.4, y], [x, y, x, y + 6], [x, y + 9, x, y + 15]]
        map.doors.append({"id": len(map.doors) + 1, "ends": [x + 6, y, x + 8, y], "open": False})
    while len(map.walls) < 500:
        x, y = dice.uniform(1, 85), dice.uniform(1, 59)
        corners = [(x, y), (x + 0.4, y), (x + 0.4, y + 0.4), (x, y + 0.4), (x, y)]
        map.walls += [[*start, *end] for start, end in pairwise(corners)]
    map.walls, low = map.walls[:332], map.walls[332:500]
    # Long enough to hide behind.
    map.lines = [
        {"ends": [x, y, x + 8 * (right - x), y + 8 * (down - y)], "kind": "low_wall"} for x, y, right, down in low
    ]
    for height_m, side, count in ((3, 4, 20), (-1, 3, 20), (1, 1, 120)):
        for column, row in ((dice.randrange(96), dice.randrange(56)) for _ in range(count)):
            square = product(range(column, column + side), range(row, row + side))
            map.terrain |= {Hex(*place).name: {"height_m": height_m} for place in square}
    map.last_door = len(map.doors)
    with writing.writing(campaign) as locked:
        map.picture = writing.insert(locked, new_picture(encoded.getvalue(), encoded.getvalue()))
        return writing.insert(locked, map)


def befog(fight, map):
    maps.use(fight, map.number)
    for index, figure in enumerate(fight.present):
        fight.set(figure, hex=Hex(8 * index + 3, 24 + index % 3))
    maps.set_fog(fight, Fog.SIGHT)


def benight(fight, map):
    """With 30 lamps, 3 clouds and 12 sentries, none of whom is a match for Vasquez's Stealth."""
    befog(fight, map)
    dice, ground = random.Random(2), Ground(fight)
    for figure in fight.present:
        if figure.side == Side.ENEMIES:
            fight.set(figure, side=Side.ALLIES)
    free = [Hex(*at) for at in product(range(2, 90), range(28, 54)) if not ground.obstacle(Hex(*at))]
    guard = Character.living(fight.campaign.id).get(name="Guard")
    sentries = encounters.add_copies(fight, guard, 12, Side.ENEMIES)
    for sentry, place in zip(sentries, dice.sample([at for at in free if at.row not in (35, 49)], 12), strict=True):
        fight.set(sentry, hex=place, facing=dice.randrange(6), turned=True, unaware=True, actions=())
    fight.set(fight.present[0].sheet, skills={"Stealth": 20})
    kinds = [Residue.LIGHT] * 30 + [Residue.SMOKE] * 3
    lighting.put_sources(fight, [Source(kind, *centre(dice.choice(free), 1), 4.0) for kind in kinds])
    lighting.set_time_of_day(fight, TimeOfDay.NIGHT)


@transaction.atomic
def main():
    flatten_the_sample()
    gm = User.objects.create_user("gm")
    players = [User.objects.create_user(f"player{number}") for number in range(PLAYERS)]
    campaigns = [create_sample(gm) for _ in range(CAMPAIGNS)]
    for campaign in campaigns:
        for player in players:
            members.join(campaign, player)
    shapes = {
        "usual": (12, 100),
        "short log": (12, 100),
        "long log": (12, 10_000),
        "crowd": (120, 100),
        "fog": (12, 100),
        "night": (12, 100),
    }
    for campaign, (figures, entries) in zip(campaigns, shapes.values(), strict=False):
        perform(Submission(campaign, 1, "gm"), lambda fight, figures=figures: fill(fight, figures, players))
        lengthen(campaign, Table(client_of(gm), campaign.slug), entries)
    for name, set_up in (("fog", befog), ("night", benight)):
        campaign = campaigns[list(shapes).index(name)]
        perform(Submission(campaign, 1, "gm"), partial(set_up, map=dungeon(campaign)))
    foreseen = campaigns[len(shapes)]
    roll_ms = simulated.roll_ms(perform(Submission(foreseen, 1, "gm"), simulated.six_a_side))
    sessions = [client_of(user).cookies[settings.SESSION_COOKIE_NAME].value for user in (gm, *players)]
    slugs = [campaign.slug for campaign in campaigns]
    named = dict(zip([*shapes, "forecast"], slugs, strict=False))
    print(json.dumps({"sessions": sessions, "slugs": slugs, "shapes": named, "simulated roll": roll_ms}))

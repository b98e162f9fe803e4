"""Fills a scratch database for `load.py`, and prints what is where. Run through `manage.py shell`."""

import json

from django.conf import settings
from django.db import transaction

from campaign.models import Character, User
from campaign.services import members
from campaign.terms import Tactic
from combat.engine.edits import maps, roster, tactic_edits
from combat.engine.state.sides import Side
from combat.services import encounters
from combat.services.fights import Submission, perform
from combat.services.sample import create_sample
from tests.benchmarks import simulated
from tests.benchmarks.populate import PLAYERS, client_of, fill
from tests.flat import flatten_the_sample
from tests.table import Table

FOGGED = 12
CROWD = 300
ROLLS = 1000


def crowd(fight):
    """Soldiers against as many guards, all on tactics, with no map."""
    for figure in fight.present:
        roster.withdraw(fight, figure)
    maps.put_away(fight)
    for name, side in (("Soldier", Side.ALLIES), ("Guard", Side.ENEMIES)):
        for _ in range(CROWD // 2):
            encounters.add_copies(fight, Character.living(fight.campaign).get(name=name), 1, side)
        tactic_edits.set_side_tactic(fight, side, Tactic.ADVANCE)


def long_log(table):
    """Returns the form that corrects the first of its rolls."""
    shot = table.form(actor="Vasquez", target="Truck")
    refill = {"fighter": "Vasquez", "arm": table["Vasquez"].weapon, "rounds": 10, "mq": 5, "dam": 0}
    for count in range(ROLLS):
        table.post("roll/", shot | {"revision": table.encounter.revision, "mode": "roll", "die-attack-0": 5})
        if count == 0:
            first = table.last.number
        if count % 5 == 4:
            table.do("service", **refill)
    return table.form(entry=first, dice={"attack": [2]}) | {"mode": "roll"}


@transaction.atomic
def main(rows):
    flatten_the_sample()
    gm = User.objects.create_user("gm")
    players = [User.objects.create_user(f"player{number}") for number in range(PLAYERS)]
    world = {"sessions": [client_of(user).cookies[settings.SESSION_COOKIE_NAME].value for user in (gm, *players)]}

    def campaign_with(change):
        campaign = create_sample(gm)
        for player in players:
            members.join(campaign, player)
        perform(Submission(campaign, 1, "gm"), change)
        return campaign.slug

    world["fogged"] = [campaign_with(lambda fight: None) for _ in range(FOGGED)]
    world["usual"] = campaign_with(lambda fight: fill(fight, 12, players))
    world["six"] = campaign_with(simulated.six_a_side)
    world["crowd"] = campaign_with(crowd)
    if "correction" in rows:
        world["long log"] = campaign_with(lambda fight: fill(fight, 12, players))
        world["correction"] = long_log(Table(client_of(gm), world["long log"]))
    print(json.dumps(world))

"""Players are not shown a secret door, a lock or a wall's armour."""

import pytest

from campaign.access import ONLOOKER, Viewer
from combat.geometry.hexes import Hex
from combat.knowledge.known import known_to
from combat.knowledge.visibility import audience_of
from combat.web.encounter.parts import board_parts
from tests.knowledge.test_map_secrets import MAP_PARTS, players_map
from tests.phone import Phone, set_campaign
from tests.web.maps.strokes import WEST_DOORWAY, lines
from tests.web.maps.test_editing import Tab

# Stretches of the warehouse's walls. From the yard, the players see the west one and only the start of the south one.
WEST, SOUTH = [17.6, 14, 17.6, 17], [20, 19.5, 21.5, 19.5]
SLANTED, IN_SLANTED = [3, 18, 12, 21], [5.1234567, 18.7078189, 7.7654321, 19.5884774]


@pytest.fixture(params=["editor", "fight"])
def place(request, cast, table):
    return Tab(cast.gm) if request.param == "editor" else table


def shown(cast, table):
    """A player's map with its tiles, the table's screen, and the steps that a player's paths may take."""
    fight = table.fight
    screen = board_parts(ONLOOKER, fight)
    layout = known_to(audience_of(Viewer(cast.player.user.pk, False), fight), fight).fight.site.layout
    steps = [layout.neighbours(Hex(column, row)) for column in range(18) for row in range(11)]
    return players_map(cast, table), [screen[name] for name in MAP_PARTS], steps


@pytest.mark.parametrize("fog", ["none", "sight"])
def test_a_secret_door_is_a_plain_wall_until_it_is_opened(cast, table, place, fog):
    place.draw(draw=lines(SLANTED, height_m=2.5))
    table.do("fog", fog=fog)
    # Okafor has seen the walls from inside, so they are remembered where they are not in sight.
    for hex in ("12,8", table["Okafor"].hex.name):
        table.do("place", fighter="Okafor", place=hex)
    plain = shown(cast, table)
    for ends in (WEST, SOUTH, [24.8, 19.5, 29.7, 19.5]):
        place.draw(draw=lines(ends, kind="secret_door"))
        assert shown(cast, table) == plain
    place.draw(draw=lines(IN_SLANTED, kind="secret_door"))
    assert players_map(cast, table)[0][1] == plain[0][0][1]
    assert "secret_door" not in cast.player.get(table.url).text

    west = next(door for door in table.fight.site.map.doors if list(door.ends) == WEST)
    table.do("thin_door", door=west.id)
    assert "thin-door open" in players_map(cast, table)[0][1]


def test_a_secret_door_that_is_opened_out_of_sight_stays_a_wall(cast, table, place):
    east = [29.7, 12, 29.7, 15]
    table.do("fog", fog="sight")
    for hex in ("14,6", table["Okafor"].hex.name):
        table.do("place", fighter="Okafor", place=hex)
    plain = shown(cast, table)
    place.draw(draw=lines(east, kind="secret_door"))
    table.do("thin_door", door=next(door.id for door in table.fight.site.map.doors if list(door.ends) == east))
    assert shown(cast, table) == plain
    assert "door opens" not in table.log(cast.player)


def test_an_opening_cut_out_of_sight_is_not_given_away_by_the_end_of_its_wall(cast, table, place):
    table.do("fog", fog="sight")
    for hex in ("14,6", table["Okafor"].hex.name):
        table.do("place", fighter="Okafor", place=hex)
    place.draw(draw=lines([10, 16, 28, 16]))
    for hex in ("14,6", "2,2"):
        table.do("place", fighter="Okafor", place=hex)
    whole = players_map(cast, table)[0][1]
    place.draw(draw=lines([24, 16, 26, 16], kind="window"))
    assert players_map(cast, table)[0][1] == whole
    table.do("place", fighter="Okafor", place="14,6")
    assert "window" in players_map(cast, table)[0][1]


@pytest.mark.parametrize("fog", ["none", "sight"])
def test_a_lock_and_armour_do_not_show_and_a_player_finds_the_lock_by_trying_it(cast, table, place, fog):
    set_campaign(players_act="freely")
    table.do("fog", fog=fog)
    table.do("place", fighter="Vasquez", place="9,5", reposition="on")
    plain = shown(cast, table)
    place.draw(draw=lines(WEST_DOORWAY, kind="locked_door") + lines(WEST, armour=9))
    assert shown(cast, table) == plain
    Phone(cast.player).press("Open door")
    assert "Vasquez tries a door, and finds it locked." in table.log(cast.player)
    assert shown(cast, table) == plain

"""Steps for `twins` with areas, blasts, holds, groups and vehicles. Each slips in the secrets that could spoil it."""

from campaign.models import Character
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.morale import Morale
from combat.engine.actions.ride import Seat
from combat.engine.edits import roster
from combat.engine.upkeep import reserves
from combat.geometry.hexes import Hex
from combat.rules.terms import Posture
from tests.web.firefight import arm, armed_truck, by_gm, change, set_row, set_sheet


def _lurker(run, place=None, side="enemies"):
    template = Character.objects.get(name="Guard").number
    run.table.do("copies", template=template, count=1, side=side, hidden="on")
    label = run.table.fight.present[-1].label
    set_row(run.table, label, hex=place and Hex(*place))
    return label


def _look(run, when, *picks):
    run.hear_streams(when)
    for picked in ({}, *picks):
        run.received[f"{when}: turn/ {picked}"] = run.phone.panel(**picked).text


def _be_up(run):
    while run.table.up[0] != "Vasquez":
        run.table.do("next")


def cover_an_empty_hex(run):
    if run.with_secrets:
        _lurker(run, [5, 4])
    _look(run, "before the burst", {"deed": "area_fire-1", "place": "5,4", "typing": "on"})
    run.note_reply("burst", run.phone.act("area_fire-1", place="5,4"))
    if run.with_secrets:
        by_gm(run.table, Crossing, "Vasquez", target=_lurker(run, [5, 3]))


def throw_among_lurkers(run):
    arm(run.table, "Vasquez", "Grenade")
    if run.with_secrets:
        # At the spot, in the line of the throw, and where only a miss could reach.
        for place, side in (([7, 6], "enemies"), ([4, 5], "allies"), ([10, 9], "allies")):
            _lurker(run, place, side)
    _be_up(run)
    _look(run, "before the throw", {"deed": "blast-3", "place": "7,6"}, {"deed": "blast-3", "target": "Guard 2"})
    run.note_reply("throw", run.phone.act("blast-3", place="7,6", die0="10"))


def throw_into_the_dark(run):
    table = run.table
    arm(table, "Vasquez", "Grenade")
    table.do("fog", fog="sight", sight_m="8")
    if run.with_secrets:
        table.do("hide", fighter=_lurker(run, [8, 2], "allies"))
    _look(run, "before the throw", {"deed": "blast-3", "place": "6,3"})
    run.note_reply("throw", run.phone.act("blast-3", place="6,3", die0="10"))


def cross_secret_fire(run):
    """The fire of someone hidden, and then the secret fire of someone in plain sight."""
    table = run.table
    weapon = arm(table, "Guard 1", "Assault rifle")
    table.do("condition", fighter="Guard 1", name="cursed", modifier=-20, applies="rolls")
    _be_up(run)
    if run.with_secrets:
        firer = _lurker(run, [2, 0])
        table.do("condition", fighter=firer, name="cursed", modifier=-20, applies="rolls")
        by_gm(table, AreaFire, firer, weapon=arm(table, firer, "Assault rifle"), place=Hex(2, 3), zone_m=0)
    by_gm(table, AreaFire, "Guard 1", weapon=weapon, place=Hex(2, 2) if run.with_secrets else Hex(6, 8), secret=True)
    _look(run, "before the move", {"place": "2,1", "moving": "on"})
    run.note_reply("move", run.phone.act("move", place="2,1"))
    run.received["crossings"] = str(table.encounter.entries.filter(payload__intent__kind="crossing").count())


def ride(run):
    table = run.table
    gun = armed_truck(table, *((9, 50) if run.with_secrets else (3, 20)))
    table.do("service", fighter="Truck", arm=gun, rounds=100, spare=900 if run.with_secrets else 70, mq=10, dam=0)
    if run.with_secrets:
        by_gm(table, Seat, _lurker(run), vehicle="Truck")
        table.do("object", name="Van", size_m=5, speed_m=0, hidden="on")
        set_row(table, "Van", hex=Hex(3, 5))
        driver = _lurker(run)
        by_gm(table, Seat, driver, vehicle="Van")
        # Only the van hides him now.
        table.do("hide", fighter=driver)
    _look(run, "beside the truck", {"menu": "Get on"})
    run.note_reply("get on", run.phone.press("Get on: Truck"))
    _be_up(run)
    _look(run, "aboard", {"deed": "area_fire-3", "target": "Guard 1"}, {"target": "Truck"})
    by_gm(table, Blast, "Guard 2", face=9, weapon=arm(table, "Guard 2", "Grenade"), place=Hex(0, 8))


def get_off_among_lurkers(run):
    armed_truck(run.table)
    by_gm(run.table, Seat, "Vasquez", vehicle="Truck")
    if run.with_secrets:
        _lurker(run, [2, 5])
    run.note_reply("get off", run.phone.press("Get off"))


def wrestle(run):
    table = run.table
    set_sheet(table, "Guard 1", strength=18 if run.with_secrets else 12)
    set_row(table, "Guard 1", hex=Hex(3, 5))
    set_row(table, "Vasquez", held_by=table["Guard 1"].number)
    _look(run, "held", {"deed": "melee-2"})
    run.note_reply("struggle", run.phone.press("Break free", die0="2"))
    if run.with_secrets:
        _lurker(run)
    holder = _lurker(run, [2, 4] if run.with_secrets else [1, 5])
    set_row(table, holder, posture=Posture.KNEELING if run.with_secrets else Posture.STANDING)
    set_row(table, "Vasquez", held_by=table[holder].number)
    _be_up(run)
    _look(run, "held from hiding", {"deed": "melee-2"})
    run.note_reply("break free", run.phone.press("Break free", die0="10"))


def waver(run):
    table = run.table
    if run.with_secrets:
        late = table[_lurker(run, [3, 5])].number
        change(table, lambda fight: reserves.hold_back(fight, [fight.figure(late)], arrives=9))
        table.do("wound", fighter=_lurker(run, [2, 4], "allies"), level="kill", location="head")
    for label in ("Guard 1", "Guard 2"):
        table.do("wound", fighter=label, level="kill", location="head")
    set_sheet(table, "Guard 3", coolness=4 if run.with_secrets else 1)
    by_gm(table, Morale, "Guard 3", face=1)
    _look(run, "before the wait", {"menu": "Equipment"})
    run.note_reply("wait", run.phone.press("Wait"))
    if run.with_secrets:
        table.do("call", fighter="Rooftop sniper")
    run.note_reply("act now", run.phone.press("Act now"))


STEPS = [
    *(cover_an_empty_hex, throw_among_lurkers, throw_into_the_dark, cross_secret_fire),
    *(ride, get_off_among_lurkers, wrestle, waver),
]


def play(run, step):
    if not run.with_secrets:
        change(run.table, lambda fight: roster.withdraw(fight, fight.figure(run.table["Rooftop sniper"].number)))
    step(run)
    _look(run, "afterwards")
    for page in ("", "log.md", "log.csv"):
        run.note_reply(page, run.cast.player.get(run.table.url + page))
    run.table.do("end")
    run.hear_streams("after the end")

"""Areas, blasts, holds and two weapons, through the GM's roll form."""

import pytest

from campaign.models import Weapon
from combat.geometry.hexes import Hex
from tests.table import Table, text_of
from tests.transfer import street_fight

MISS = {"attack": [2]}


def arm(table, label, name):
    item = Weapon.objects.get(campaign__slug="demo", name=name)
    table.client.post(f"/c/demo/characters/{table[label].sheet.number}/equipment/", {"give": item.key})
    return table[label].weapons[-1].number


def page(table, **asked):
    return table.client.get(f"{table.url}form/", asked).content.decode()


def numbers(table, *labels):
    return [table[label].number for label in labels]


def test_an_empty_hex_is_kept_under_fire_and_its_correction_reopens_on_it(table):
    assert "Nobody is in the area" in table.preview(kind="area_fire", place="5,9", zone_m=1)
    table.roll(kind="area_fire", place="5,9", zone_m=1, area="the gate", mode="dice")
    assert "Vasquez keeps the gate under fire (Assault rifle, 1 burst" in table.log()
    entry = table.last.number
    reopened = table.form(entry=entry)
    assert (reopened["place"], reopened["target"], reopened["area"]) == (["5,9"], [""], ["the gate"])
    table.roll(entry=entry, place="6,9", mode="dice")
    assert [zone.centre for zone in table["Vasquez"].zones] == [Hex(6, 9)]


@pytest.mark.parametrize(
    ("place", "why"), [("99,99", "That hex is off the map"), ("here", "type its column and row"), ("", "Click a hex")]
)
def test_a_hex_that_will_not_do_says_why(table, place, why):
    arm(table, "Vasquez", "Grenade")
    assert why in text_of(table.post("roll/", table.form(kind="blast") | {"place": place, "target": ""}, status=422))


def test_keeping_firing_stays_on_area_with_the_bursts_left(table):
    table.do("unmap")
    table.roll(kind="area_fire", targets=[], area="the door", keep_firing=True)
    assert (table.form()["kind"], table.form()["bursts"]) == (["area_fire"], ["2"])
    assert "2 bursts left" in table.preview()
    table.roll(targets=[], area="the window")
    assert [(zone.name, zone.bursts) for zone in table["Vasquez"].zones] == [("the door", 1), ("the window", 2)]
    assert not table["Vasquez"].shots_fired


def test_only_a_figure_with_a_blast_left_has_its_tab(table):
    assert "kind-blast" not in page(table)
    assert "has no weapon with a blast" in table.preview(kind="blast")
    grenade = arm(table, "Vasquez", "Grenade")
    assert "kind-blast" in page(table)
    table.do("service", fighter="Vasquez", arm=grenade, mq=5, dam=0, rounds=0)
    assert "kind-blast" not in page(table)
    assert "There is no Grenade left to throw" in table.preview(kind="blast")


def test_a_blast_with_no_map_takes_rings_and_real_dice_and_can_be_corrected(table):
    table.do("unmap")
    arm(table, "Vasquez", "Grenade")
    throw = {"kind": "blast", "target": "Guard 1", "range_m": 5, "outer": numbers(table, "Okafor")}
    odds = table.preview(**throw)
    assert odds.index("Okafor (friend) outer ring") < odds.index("Guard 1 inner ring")
    assert "Blast roll for Guard 1" in text_of(table.roll(mode="dice", dice={"attack": [10]}, **throw))
    table.roll(mode="dice", dice={"attack": [10], "blast": {"Guard 1": 1, "Okafor": 5}}, **throw)
    assert "on target, no hits. The blast misses Guard 1, Okafor." in table.log()
    table.roll(entry=table.last.number, mode="dice", dice={"attack": [2]})
    told = table.client.get(f"{table.url}log.md").content.decode()
    assert "Vasquez throws at Guard 1 (Grenade, 5 m, " in told
    assert "everyone is one ring further out" in told


def test_a_miss_on_the_map_says_where_it_lands_and_replays_after_a_correction(table):
    arm(table, "Vasquez", "Grenade")
    table.roll(kind="task", free=True, dice={"task": [2]})
    task = table.last.number
    table.roll(kind="blast", place="8,5", dice=MISS | {"scatter": [1]})
    assert "Direction d6 1, up: it lands" in table.log()
    table.roll(entry=task, mode="dice", dice={"task": [10]})
    assert not table.encounter.entries.filter(flagged=True).exists()


def test_careful_aim_with_a_launcher_keeps_its_hex(table):
    arm(table, "Vasquez", "Grenade launcher")
    table.roll(kind="blast", place="8,5", careful_aim=True, mode="aim")
    table.do("next")
    assert [table.form()[name] for name in ("kind", "place", "careful_aim")] == [["blast"], ["8,5"], ["on"]]


def test_a_grapple_is_a_strikes_weapon_and_the_one_held_opens_on_break_free(table):
    grapple = {"kind": "melee", "weapon": "grapple", "target": "Guard 1"}
    assert "5 hexes away: to take hold, be beside him" in table.preview(**grapple)
    table.do("place", fighter="Vasquez", place="6,4")
    assert "to take hold" in table.preview(**grapple)
    table.roll(dice={"attack": [10], "block": [2]}, **grapple)
    assert table.form(entry=table.last.number)["weapon"] == ["grapple"]
    assert "Grapple" not in page(table, actor=table["Vasquez"].number, kind="melee")
    assert table.form(actor="Guard 1")["kind"] == ["break_free"]
    table.roll(actor="Guard 1", mode="dice", dice={"task": [1]})
    assert table["Guard 1"].holder.label == "Vasquez"
    table.roll(entry=table.last.number, mode="dice", dice={"task": [10]}, own_attacker_value=3)
    assert table["Guard 1"].holder is None
    assert "Nobody is holding Guard 1" in text_of(table.roll(actor="Guard 1", kind="break_free", status=422))


def test_a_strikes_ticks_follow_the_fight_until_they_are_set(table):
    table.do("posture", fighter="Guard 1", posture="lying")
    values = table.form(kind="melee", target="Guard 1")
    assert (values["higher"], values["target_grounded"]) == (["attacker"], ["on"])
    table.roll(kind="melee", target="Guard 1", higher="", target_grounded=False, dice=MISS)
    situation = table.last.story.situation
    assert (situation.attacker.higher, situation.target.grounded) == (False, False)
    assert table.form(entry=table.last.number)["higher"] == [""]


def test_with_two_weapons_the_form_moves_on_to_the_second(table):
    sword = arm(table, "Lindqvist", "Sword")
    table.roll(actor="Lindqvist", kind="melee", target="Guard 1", attacker_two_weapons=True, dice=MISS)
    assert table.form(actor="Lindqvist")["weapon"] == [str(sword)]
    assert "1 attack left: Sword 1" in table.preview(actor="Lindqvist")


def test_a_rider_is_offered_his_vehicles_weapons(table):
    gun = arm(table, "Truck", "Grenade launcher")
    table.do("place", fighter="Vasquez", place="1,8")
    table.take("Vasquez", "Truck")
    assert "(on Truck)" in page(table, actor=table["Vasquez"].number, kind="blast")
    table.roll(actor="Vasquez", kind="blast", weapon=gun, place="8,9")
    assert table.last.story.situation.attacker.weapon.mounted


def test_a_knife_that_can_be_thrown_is_on_the_fire_tab(table):
    knife = table["Vasquez"].weapons[1]
    Weapon.objects.filter(pk=knife.item.id).update(thrown=True)
    table.do("unmap")
    assert "Knife (thrown)" in page(table, kind="fire")
    table.roll(weapon=knife.number, range_m=5, dice=MISS)
    assert "Vasquez throws at Guard 1 (Knife, 5 m, close range): miss" in table.log()


@pytest.mark.long
def test_every_kind_of_roll_reopens_as_it_was_chosen(cast):
    table = Table(cast.gm, number=street_fight.play(cast.campaign))
    rolls = list(table.encounter.entries.filter(kind="roll"))
    assert len({entry.story.situation.kind for entry in rolls}) >= 7
    for entry in rolls:
        table.roll(entry=entry.number, mode="dice")
        again = table.last.story
        assert (again.corrects, again.situation, again.result) == (
            entry.number,
            entry.story.situation,
            entry.story.result,
        )
    table.roll(entry=table.last.number - len(rolls) + 1, mode="dice")
    assert not table.encounter.entries.filter(flagged=True).exists()

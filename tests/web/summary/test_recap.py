"""The recap tells what the players saw, in sentences that fit the fight."""

import html
import re
from decimal import Decimal

import pytest

from campaign.models import Weapon
from combat.engine.actions.morale import Morale
from combat.engine.play import play
from combat.engine.state.belongings import issued
from combat.rules.dice import Dice
from combat.rules.result import Hit
from combat.rules.terms import Kind, Purpose
from combat.services.fights import Submission, perform
from combat.store.rows import weapon_of
from combat.web.summary.highlights import Blow, Deed, Highlights
from combat.web.summary.recap import Member, recap
from tests.engine.players import named, usual
from tests.table import text_of

KILL = {"attack": [9], "location": [1]}
LEG = {"attack": [9], "location": [8]}
MISS = {"attack": [2]}
PARTY = "Warehouse raid: Vasquez, Okafor and Lindqvist"
DRAW = f"{PARTY} faced Guard 1, Guard 2 and Guard 3 for a single turn, and neither side was beaten."


def recap_for(table, client):
    return html.unescape(re.search(r'<p id="recap">(.*?)</p>', client.get(table.url).content.decode())[1])


def ended(table):
    table.do("end")
    return recap_for(table, table.client)


def test_a_short_fight_is_told_by_name(cast, table):
    table.roll(target="Guard 1", dice=KILL)
    table.roll(actor="Lindqvist", target="Guard 2", range_m="2", dice=KILL)
    table.do("wound", fighter="Okafor", level="light", location="hand")
    table.do("condition", fighter="Guard 3", name="fled", applies="rolls", skips="on")
    assert ended(table) == (
        f"{PARTY} beat Guard 1, Guard 2 and Guard 3 in a single turn. "
        "Vasquez drew first blood, killing Guard 1 with the Assault rifle. "
        "Lindqvist killed Guard 2, and Guard 3 fled. Okafor was wounded, but came through."
    )
    assert recap_for(table, cast.player) == recap_for(table, cast.gm)


@pytest.mark.parametrize("secret", [False, True])
def test_one_who_died_in_plain_view_is_dead_in_the_summary_though_out_of_sight(cast, table, secret):
    table.do("fog", fog="sight")
    table.roll(target="Guard 1", dice=KILL, secret=secret)
    table.do("wound", fighter="Guard 3", level="kill", location="head")
    table.do("condition", fighter="Guard 2", name="fled", applies="rolls", skips="on")
    table.do("fog", fog="sight", sight_m="1")
    table.do("end")
    summary = text_of(cast.player.get(table.url))
    assert re.search("Guard 1 dead .*Guard 2 fled", summary)
    assert "Guard 3" not in summary


def test_what_was_undone_or_corrected_away_never_happened(table):
    table.roll(target="Guard 1", dice=KILL)
    table.do("undo")
    table.roll(target="Guard 2", dice=KILL)
    table.roll(entry=table.last.number, dice=MISS, mode="dice")
    assert ended(table) == f"{DRAW} Nobody landed a hit."


def test_a_correction_takes_the_place_of_its_roll(table):
    table.roll(target="Guard 1", dice=MISS)
    first = table.last.number
    table.roll(target="Guard 2", range_m="300", dice=LEG)
    table.roll(entry=first, dice=KILL, mode="dice")
    assert "first blood, killing Guard 1" in ended(table)


def test_idle_turns_do_not_count_towards_the_length(cast, table):
    def pass_until(turn):
        while table.encounter.turn < turn:
            table.do("next")

    for label in ("Guard 3", "Guard 2", "Lindqvist", "Okafor"):
        table.do("remove", fighter=label)
    table.roll(target="Guard 1", dice=MISS)
    first = table.last.number
    pass_until(2)
    table.roll(actor="Rooftop sniper", target="Vasquez", secret=True, dice=MISS)
    pass_until(3)
    table.roll(target="Guard 1", dice=KILL)
    pass_until(4)
    table.roll(entry=first, dice={"attack": [3]}, range_m="900", mode="dice")
    assert "Vasquez beat Guard 1 in two turns." in ended(table)
    assert "Summary of 2 turns" in text_of(cast.player.get(table.url))


def test_hidden_figures_and_secret_rolls_are_left_out(table):
    table.roll(actor="Guard 1", target="Okafor", secret=True, dice=LEG)
    table.do("wound", fighter="Rooftop sniper", level="kill", location="head")
    told = ended(table)
    assert told.startswith(DRAW)
    assert not re.search("sniper|blood|wounded", told)


def test_an_open_shot_from_hiding_names_nobody(table):
    table.roll(actor="Rooftop sniper", target="Okafor", secret=False, blind=False, range_m="20", dice=KILL)
    assert ended(table) == f"{DRAW} Someone unseen drew first blood, killing Okafor."


def test_someone_knocked_out_counts_though_his_stun_clears(table):
    for _ in range(2):
        table.do("wound", fighter="Guard 2", level="serious", location="leg", stunning="on")
    assert "Guard 2 knocked out 0 0 0 0 2" in text_of(table.do("end"))
    assert "Guard 2 was knocked out." in recap_for(table, table.client)


def member(number, side, fate="", wounds=0):
    return Member(number, f"{side.title()} {number}", side, True, fate, wounds, in_view=True)


def test_a_crowd_is_counted():
    fates = ["dead"] * 14 + ["unconscious"] + ["fled"] * 3
    members = [member(1, "party"), member(2, "party", wounds=2), member(3, "party", "unconscious")]
    members += [member(number, "allies", "dead" if number < 6 else "") for number in range(4, 13)]
    members += [member(number, "enemies", fate) for number, fate in enumerate(fates, 13)]
    seen = Highlights(widest=Deed(2, "Grenade", (13, 14, 15)))
    for victim, attacker in enumerate([2, 2, 2, 1, 1, 4], 13):
        seen.fellings[victim] = Blow(attacker, "Grenade", Hit(figure=victim, name="", stray=False, damage=1), "dead")
    seen.first_blood = seen.fellings[13]
    assert recap("Bridge", members, seen, 7) == (
        "Bridge: Party 1, Party 2, Party 3 and nine allies beat 18 enemies in seven turns. "
        "Party 2 drew first blood, killing Enemies 13 with the Grenade. Party 2's Grenade caught three at once. "
        "Party 2 brought down three and Party 1 two. "
        "Of the enemy, 14 were killed, one was knocked out and three fled. Of the allies, two were killed. "
        "Party 3 was knocked out, and Party 2 was wounded."
    )


def test_a_killing_and_a_knockout_by_one_figure_name_him_once():
    members = [member(1, "party"), member(2, "enemies", "unconscious"), member(3, "enemies", "dead")]
    seen = Highlights()
    for victim in members[1:]:
        hit = Hit(figure=victim.number, name="", stray=False, damage=1)
        seen.fellings[victim.number] = Blow(1, "Bow", hit, victim.fate)
    assert recap("Ford", members, seen, 3).endswith(" Party 1 knocked out Enemies 2 and killed Enemies 3.")


def test_one_hero_gets_one_sentence():
    members = [member(1, "party"), *(member(number, "enemies", "dead") for number in range(2, 6))]
    seen = Highlights()
    for victim in range(2, 6):
        seen.fellings[victim] = Blow(1, "Bow", Hit(figure=victim, name="", stray=False, damage=1), "dead")
    seen.first_blood = seen.fellings[2]
    assert recap("Ford", members, seen, 3) == (
        "Ford: Party 1 beat four enemies in three turns. "
        "Party 1 drew first blood, killing Enemies 2 with the Bow, and brought down four in all. "
        "All four of the enemy were killed."
    )


@pytest.mark.parametrize(
    ("members", "opening"),
    [
        ([], "It lasted two turns."),
        ([member(1, "party")], "Party 1 saw no enemy in two turns."),
        ([member(1, "party", "dead"), member(2, "enemies")], "Party 1 lost to Enemies 2 in two turns."),
        ([member(1, "party", "dead"), member(2, "enemies", "dead")], "until nobody was left standing."),
        ([member(1, "enemies"), member(2, "rivals", "fled")], "Enemies 1 beat Rivals 2 in two turns."),
    ],
)
def test_every_kind_of_ending_has_its_opening(members, opening):
    assert opening in recap("Duel", members, Highlights(), 2)


def test_blasts_holds_wrecks_and_morale_are_counted(table):
    def change(fight):
        vasquez, lindqvist, truck = (named(fight, label) for label in ("Vasquez", "Lindqvist", "Truck"))
        fight.set(truck.sheet, structure=Decimal(1))
        fight.give(vasquez.sheet, issued(weapon_of(Weapon.objects.get(name="Grenade"))))
        caught = [named(fight, label).number for label in ("Guard 1", "Guard 2", "Truck")]
        dice = {Purpose.ATTACK: [10], Purpose.BLAST: [10] * 3, Purpose.LOCATION: [1] * 2, Purpose.WOUND: [10] * 2}
        throw = usual(fight, vasquez, Kind.BLAST, named(fight, "Guard 1"), inner=tuple(caught), range_m=Decimal(5))
        play(fight, throw, Dice(dice))
        grapple = usual(fight, lindqvist, Kind.GRAPPLE, named(fight, "Guard 3"))
        play(fight, grapple, Dice({Purpose.ATTACK: [10], Purpose.BLOCK: [2]}))
        play(fight, Morale(actor=named(fight, "Guard 3").number), Dice({Purpose.TASK: [2]}))

    table.do("unmap")
    perform(Submission(table.campaign, 1, "gm"), change)
    summary = text_of(table.do("end"))
    for row in ("Vasquez 1 0 3 2 0", "Lindqvist 0 1 1 0 0", "Guard 3 surrendered 0 0 0 0 0", "Truck wrecked"):
        assert row in summary
    assert recap_for(table, table.client) == (
        f"{PARTY} beat Guard 1, Guard 2 and Guard 3 in a single turn. "
        "Vasquez drew first blood, killing Guard 1 with the Grenade. Vasquez wrecked Truck. "
        "Vasquez's Grenade caught three at once. Vasquez also killed Guard 2, and Guard 3 surrendered. "
        "The party lost nobody."
    )

"""Players acting for their own figures."""

import pytest

from campaign.models import CarriedWeapon, Character
from campaign.services import writing
from combat.models import Encounter
from tests.conftest import signed_in
from tests.phone import Phone, answer, give, request_keys, set_campaign
from tests.streams import streamed
from tests.table import text_of

SHOT = {"deed": "fire-1", "target": "Guard 1"}
MISS = {**SHOT, "die0": "2"}


@pytest.fixture
def phone(cast, mapped):
    # Or a 2 would hit.
    mapped.do("side_movement", side="enemies", movement="walking")
    return Phone(cast.player)


@pytest.fixture
def second(cast):
    client = signed_in("second")
    cast.campaign.memberships.create(user=client.user, role="player")
    give("Okafor", client)
    return Phone(client)


def test_the_likely_attack_is_offered_with_the_odds_that_the_gm_sees(phone, table):
    assert "Needs 3+" in table.preview(actor="Vasquez", target="Guard 1")
    shown = phone.sees()
    assert "80% to hit Needs 3+ · 10 m" in shown
    assert "Roll" in shown
    assert not any(word in shown for word in ("Kill", "Serious", "sniper"))


def test_after_a_shot_at_something_else_the_nearest_enemy_is_offered_again(phone):
    phone.act(**MISS | {"target": "Truck"})
    assert "Needs 3+ · 10 m" in phone.sees()


def test_a_shot_is_logged_with_its_author_and_says_when_dice_were_typed(phone, table, cast):
    phone.act(**MISS)
    assert (table.last.author, table.last.story.result.checks[0].face) == ("player", 2)
    assert "(by player, dice typed)" in table.log()
    assert "(by player, dice typed)" in cast.player.get(table.url + "log.md").content.decode()
    phone.act(**SHOT)
    assert not table.last.story.credit.typed


def test_a_repeated_request_and_a_page_that_is_behind_fire_once(phone, table):
    sent = {**phone.fields(), **MISS}
    phone.post("act/", token="same", **sent)
    phone.post("act/", token="same", **sent)
    assert "moved on" in text_of(phone.post("act/", 422, **sent))
    assert table["Vasquez"].shots_fired == 1


def test_what_is_the_gms_to_set_is_never_read(phone, table):
    guard = table["Guard 1"].number
    extras = {"own_attacker_value": 9, "waived": f"{guard}:target_stationary", "range_m": 1, "overrule": "on"}
    phone.act(**MISS, **extras, target_posture="lying", target_movement="running", secret="on", attacker_picked="x")
    assert set(table.last.story.intent) == {"kind", "actor", "target", "weapon", "secret", "called"}
    assert (table.last.secret, table["Guard 1"].effective_posture, table.last.story.situation.range_m) == (
        False,
        "standing",
        10,
    )


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({**SHOT, "actor": "Okafor"}, "not one of your figures"),
        ({**SHOT, "target": "Rooftop sniper"}, "Choose a target whom you can see"),
        ({**SHOT, "target": "Nobody"}, "Choose a target whom you can see"),
        ({**SHOT, "target": "Guard 3"}, "A closed door is in the way"),
        ({**SHOT, "deed": "melee-2"}, "hexes away"),
        ({**SHOT, "deed": "fire-9"}, "does not carry"),
        ({**SHOT, "die0": "11"}, "shows 1 to 10"),
        ({**SHOT, "die0": "six"}, "not six"),
        ({"deed": "move", "place": "900,900"}, "cannot go there"),
        ({"deed": "move", "place": "here"}, "not a hex"),
        ({"deed": "pace", "movement": "stationary"}, "not yours to declare"),
        ({"deed": "door"}, "not beside"),
        ({"deed": "undo"}, "Choose what to do"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(phone, table, values, why):
    before = table.encounter.revision
    assert why in phone.refusal(**values)
    assert table.encounter.revision == before


def test_out_of_turn_he_can_only_look_and_declare_hasty(phone, second, table):
    assert "% to hit" in second.sees(target="Guard 1")
    for deed in ("fire-1", "end", "draw-0", "task", "posture"):
        assert "Okafor is not up" in second.refusal(deed, target="Guard 1", posture="lying")
    assert "Okafor is not up" in second.refusal("move", place="3,3")
    second.act("hasten")
    assert table["Okafor"].shift == "hasty"
    assert "too late" in second.refusal("hasten")


def test_the_campaigns_settings_bind_him(phone):
    set_campaign(players_type_dice=False)
    assert "My dice" not in phone.sees()
    assert "does not allow typed dice" in phone.refusal(**MISS)
    fields = phone.fields()
    set_campaign(players_act="watch")
    assert not phone.sees()
    assert "GM plays every figure" in phone.refusal(**SHOT, **fields)


def test_he_moves_kneels_draws_aims_reloads_and_gets_up(phone, table):
    assert "Walk 2 m" in phone.sees(place="3,5")
    phone.act("move", place="3,5")
    phone.act("posture", posture="kneeling")
    phone.act("draw-2")
    vasquez = table["Vasquez"]
    assert (vasquez.hex, vasquez.effective_posture, vasquez.in_hand.name) == ((3, 5), "kneeling", "Knife")
    assert "stillness" in phone.refusal(**SHOT, careful_aim="on")
    phone.act("end")
    table.do("call", fighter="Vasquez")
    phone.act(**SHOT, careful_aim="on", called="head")
    table.do("call", fighter="Vasquez")
    assert "Careful aim +" in phone.sees()
    assert '<option value="head" selected>' in phone.panel().content.decode()
    phone.act(**MISS)
    phone.act("end")
    while table.up[0] != "Vasquez":
        table.do("next")
    phone.act("reload-1")
    assert not table["Vasquez"].in_hand.short
    table.do("knock_down", fighter="Vasquez")
    table.do("call", fighter="Vasquez")
    phone.act("get_up")
    assert "up." in table.last.story.words[1]


def test_all_shots_are_one_undo(phone, table):
    assert "All shots" in phone.sees()
    phone.act(**MISS, all_shots="on")
    assert table["Vasquez"].in_hand.loaded < 59
    table.do("undo")
    assert table["Vasquez"].in_hand.loaded == 60


def test_a_jammed_weapon_offers_its_remedy(phone, table, cast):
    writing.edit(cast.campaign, CarriedWeapon.objects.get(number=table["Vasquez"].weapon), {"jammed": True})
    assert "to clear it" in phone.sees()
    phone.act("unjam-1", die0="10")
    assert not table["Vasquez"].in_hand.trouble


@pytest.mark.parametrize("deed", ["area_fire-1", "collision-0"])
def test_area_fire_and_a_tackle_take_his_own_die(phone, table, deed):
    phone.act(deed, target="Guard 1", die0="7")
    assert (table.last.story.situation.kind, table.last.story.result.dice[0].face) == (deed[:-2], 7)


def test_he_opens_a_door_beside_him(phone, table):
    table.paint_door("3,5")
    assert "Open door" in phone.sees()
    phone.act("door", door=0)
    assert table.encounter.terrain["3,5"] == "open_door"


def test_with_several_characters_he_gets_whichever_is_up(phone, table, cast):
    give("Okafor", cast.player)
    phone.act("end")
    assert phone.fields(actor="Vasquez")["actor"] == "Okafor"


def test_a_task_always_waits_for_the_gms_difficulty(phone, table):
    phone.act("task", label="Force the <door>", skill="Melee", difficulty="simple")
    assert "Force the &lt;door&gt;" in streamed(table.client, table.url)["requests"]
    answer(table, difficulty="difficult")
    assert table.last.story.situation.difficulty == "difficult"


def blow(table, attack=10, **choices):
    return table.roll(
        mode="offer", actor="Guard 1", kind="melee", target="Vasquez", dice={"attack": [attack]}, **choices
    )


def test_he_rolls_his_own_block_or_the_gm_does(phone, second, table):
    blow(table)
    assert "Guard 1 strikes at Vasquez" in phone.sees()
    assert "already waiting" in text_of(blow(table, status=422))
    assert "no blow" in text_of(second.post("block/", 422))
    phone.post("block/", die0="10")
    assert [die.face for die in table.last.story.result.dice[:2]] == [10, 10]
    assert (table.last.author, str(table.last.story.credit)) == ("player", "block by player, dice typed")
    table.do("undo")
    blow(table)
    answer(table)
    assert (table.last.story.result.dice[0].face, table.last.story.credit) == (10, None)


@pytest.mark.parametrize("choices", [{"attack": 2}, {"secret": True}])
def test_a_miss_or_a_secret_blow_does_not_wait(phone, table, choices):
    blow(table, **choices)
    assert (table.last.kind, request_keys(table)) == ("roll", [])


def test_a_players_act_makes_the_gms_form_stale_only_with_cause(phone, table):
    miss = {"attack": [2]}
    guards, own = (table.form(actor=actor, target="Okafor", dice=miss) for actor in ("Guard 1", "Vasquez"))
    revision = table.encounter.revision
    phone.act("move", place="3,5")
    table.post("do/undo/", {"revision": revision}, 409)
    phone.act(**MISS)
    phone.act("end")
    table.post("do/next/", {"revision": revision}, 409)
    table.post("roll/", own, 409)
    table.post("roll/", guards)


def test_two_players_at_once_lose_nothing(phone, second, table):
    fields = second.fields()
    phone.act("move", place="3,5")
    second.post("act/", deed="hasten", **fields)
    assert (table["Vasquez"].hex, table["Okafor"].shift) == ((3, 5), "hasty")


def test_walking_into_an_unseen_figure_stops_him_and_tells_the_gm_alone(phone, table, cast):
    clear = phone.panel(place="5,5").content
    table.do("place", fighter="Rooftop sniper", place="5,5")
    assert phone.panel(place="5,5").content == clear
    phone.act("move", place="5,5")
    assert table["Vasquez"].hex.column == 4
    assert "stopped by Rooftop sniper" in table.log()
    assert "stopped" not in table.log(cast.player)


def test_a_charge_ends_at_an_unseen_figure_too(phone, table):
    for label, place in (("Vasquez", "3,3"), ("Guard 1", "3,8"), ("Rooftop sniper", "3,6")):
        table.do("place", fighter=label, place=place, reposition="on")
    phone.act("collision", target="Guard 1")
    assert table["Vasquez"].hex == (3, 5)
    assert "stopped by Rooftop sniper" in table.log()
    assert table.last.story.result is None


def test_an_unseen_figure_who_is_up_does_not_hold_him_up(phone, table):
    before = phone.panel().content
    table.do("call", fighter="Rooftop sniper")
    assert phone.panel().content == before
    phone.act(**MISS)
    first = table.last.number
    assert "Vasquez goes ahead of Rooftop sniper" in table.log()
    assert table["Rooftop sniper"].next_action.index == 0
    table.roll(entry=first, dice={"attack": [3]}, mode="dice")
    assert table["Vasquez"].shots_fired == 1


def test_an_unseen_figures_last_action_does_not_hold_up_the_next_turn(phone, table, cast):
    writing.edit(cast.campaign, Character.objects.get(name="Rooftop sniper"), {"coolness": 1})
    phone.act(**MISS)
    first_shot = table.last.number
    while phone.sees().count("End action") == 0 or table.up[0] == "Vasquez":
        table.do("next")
    assert (table.encounter.turn, table.up[0]) == (2, "Rooftop sniper")
    phone.act(**MISS)
    assert (table.encounter.turn, table["Vasquez"].shots_fired) == (3, 1)
    assert "What was left of turn 2 is kept for Rooftop sniper" in table.log()
    assert "1 action kept" in text_of(table.client.get(table.url))
    assert "kept" not in text_of(cast.player.get(table.url))
    table.roll(entry=first_shot, dice={"attack": [3]}, mode="roll")
    assert (table.encounter.turn, table["Rooftop sniper"].next_action.kept) == (3, True)
    for _ in range(3):
        table.do("undo")
    assert (table.encounter.turn, table.up[0]) == (2, "Rooftop sniper")


def test_under_fog_he_cannot_plan_a_way_over_unseen_ground(phone, table):
    table.do("fog", fog="sight")
    assert "nobody has seen that ground" in phone.sees(place="14,3")
    assert "Guard 3" not in phone.sees()
    phone.act("move", place="4,5")
    assert table["Vasquez"].hex == (4, 5)


def test_his_way_is_planned_as_he_last_saw_it_and_ends_at_what_has_changed(phone, table):
    table.do("fog", fog="sight")
    planned = phone.panel(place="6,5").content
    Encounter.objects.update(terrain={f"4,{row}": "door" for row in range(3, 7)})
    set_campaign()
    assert "Walk 8 m" in phone.sees(place="6,5")
    assert phone.panel(place="6,5").content.split(b"data-route")[1] == planned.split(b"data-route")[1]
    phone.act("move", place="6,5")
    assert table["Vasquez"].hex.column == 3


def test_a_fallen_figures_player_is_told_so_and_cannot_act(phone, table):
    fields = phone.fields()
    table.do("wound", fighter="Vasquez", level="kill", location="head")
    assert phone.sees() == "Vasquez is dead."
    assert "not up" in phone.refusal(**SHOT, **fields)


def test_nobody_who_has_given_up_is_offered_as_the_target(phone, mapped):
    for figure in mapped.fight.present:
        if figure.side == "enemies" and figure.acts:
            mapped.do("condition", fighter=figure.label, name="surrendered", applies="rolls", skips="on")
    assert "No enemy is in sight" in phone.sees()

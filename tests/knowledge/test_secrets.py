"""Plants secrets, then searches every byte that a player can get."""

import re

import pytest

from campaign.models import Character
from campaign.services import members, writing
from tests.conftest import signed_in
from tests.knowledge.twins import PLAYERS_ROUTES
from tests.routes import every_url
from tests.streams import streamed
from tests.table import Table, text_of

LEG = {"attack": [10], "location": [8]}
SECRETS = [
    *("Rooftop", "sniper", '"16,0"', "xyzzy", "Ambush"),
    # An NPC's Dexterity, the modifier that would give it away, his Life level, rounds, MQ and size.
    *(r"\b87\b", "−75", r"\b4321\b", r"\b13/15", r"MQ 63", r"\b77\.5"),
]


def views_of(cast):
    vasquez = Character.objects.get(name="Vasquez").number
    return [streamed(cast.player, f"/c/demo/{page}") for page in ("encounters/1/", f"characters/{vasquez}/", "")]


@pytest.fixture
def planted(cast, table):
    gm, campaign = cast.gm, cast.campaign
    writing.edit(campaign, campaign, {"gm_notes": "xyzzy"})
    gm.post("/c/demo/encounters/new/", {"name": "Ambush", "gm_notes": "xyzzy"})
    Table(gm, number=2).do("party")
    gm.post(table.url + "edit/", {"name": "Warehouse raid", "gm_notes": "xyzzy"})
    vasquez, okafor, guard = (table[name].sheet.number for name in ("Vasquez", "Okafor", "Guard 1"))
    gm.post(
        f"/c/demo/characters/{vasquez}/edit/",
        {"name": "Vasquez", "gm_notes": "xyzzy", "owner": cast.player.user.pk, "life": 90, "consciousness": 90},
    )
    gm.post(
        f"/c/demo/characters/{guard}/edit/",
        {"name": "Guard 1", "dexterity": 87, "life": 4321, "height_m": "77.5 m", "notes": "xyzzy"},
    )

    friend = signed_in("friend")
    members.join(campaign, friend.user)
    gm.post(f"/c/demo/characters/{okafor}/give/", {"owner": friend.user.pk})
    seen = re.search(r'name="seen" value="(\w+)"', friend.get(f"/c/demo/characters/{okafor}/").content.decode())[1]
    assert (
        friend.post(f"/c/demo/characters/{okafor}/notes/", {"text": "xyzzy", "seen": seen, "private": "on"}).status_code
        == 200
    )

    table.do("note", text="xyzzy")
    table.do("service", fighter="Guard 1", arm=table["Guard 1"].in_hand.number, rounds=14, mq=63, dam=0)
    table.do("condition", fighter="Vasquez", name="xyzzy", modifier=1, applies="rolls")
    table.do("scene_modifier", name="xyzzy fog", modifier=1, applies="rolls", secret="on")
    table.roll(
        kind="melee",
        target="Guard 1",
        own_attacker_label="xyzzy luck",
        own_attacker_value=90,
        dice=LEG | {"block": [1]},
    )
    table.roll(actor="Guard 1", target="Vasquez", dice=LEG)
    table.roll(actor="Vasquez", kind="fire", target="Guard 1", dice={"attack": [10], "location": [1]})
    table.roll(actor="Rooftop sniper", target="Vasquez", secret=False, waived=table.uncovered("Vasquez"), dice=LEG)
    table.roll(entry=table.last.number, range_m="41", mode="dice")
    table.roll(actor="Vasquez", target="Rooftop sniper", dice=LEG)
    table.roll(
        actor="Vasquez",
        kind="area_fire",
        targets=["Guard 2", "Rooftop sniper"],
        bursts=3,
        dice={"attack": {"Guard 2": 2, "Rooftop sniper": 10}, "location": {"Rooftop sniper": 8}},
    )
    table.roll(
        actor="Okafor",
        target="Guard 2",
        bystanders=["Rooftop sniper"],
        dice={"attack": [1], "fumble": [8], "location": [8]},
    )
    table.roll(actor="Guard 2", kind="task", label="xyzzy", secret=True)
    table.do("call", fighter="Rooftop sniper")
    return table


@pytest.mark.long
def test_no_byte_that_a_player_can_get_holds_a_secret(cast, planted):
    # The GM's routes refuse a player whatever they number, so fewer of those are tried.
    urls = [url for name, url in every_url(range(1, 15)) if name in PLAYERS_ROUTES]
    urls += [url for name, url in every_url((1, 2)) if name not in PLAYERS_ROUTES]

    def everything(client):
        for url in urls:
            for query in (
                ({}, {"figure": planted["Rooftop sniper"].number}, {"page": 2}) if url.endswith("log/") else ({},)
            ):
                response = client.get(url, query)
                response.headers.pop("Content-Length")
                yield f"{response.headers} {response.getvalue().decode(errors='replace')}"

    def found(texts):
        # Random tokens, map coordinates and the public rule tables have numbers of their own.
        noise = re.compile(r'(points|d|transform|data-csrf|value)="[^"]*"|hidden>[\w-]+<')
        missing, searched = set(SECRETS), set()
        for text in texts:
            # Most addresses give the same refusal.
            if (text := noise.sub("", text)) not in searched:
                searched.add(text)
                missing = {secret for secret in missing if not re.search(secret, text)}
            if not missing:
                break
        return [secret for secret in SECRETS if secret not in missing]

    assert found(everything(cast.gm)) == SECRETS, "the search must be able to find what was planted"
    assert found([*everything(cast.player), *(html for view in views_of(cast) for html in view.values())]) == []


def test_a_hidden_attackers_hit_comes_from_someone_unseen(cast, table):
    table.roll(actor="Rooftop sniper", target="Vasquez", secret=False, waived=table.uncovered("Vasquez"), dice=LEG)
    told = "Someone unseen fires at Vasquez: hit. Vasquez takes a light wound to the leg (1 shock)."
    assert told in table.log(cast.player)
    table.do("hide", fighter="Rooftop sniper")
    assert "Rooftop sniper appears." in table.log(cast.player)
    assert told in table.log(cast.player)


def test_a_players_view_does_not_change_for_a_secret(cast, table):
    before = views_of(cast)
    table.roll(actor="Rooftop sniper", target="Vasquez", secret=True, dice={"attack": [2]})
    table.do("place", fighter="Rooftop sniper", place="15,0")
    table.do("posture", fighter="Rooftop sniper", posture="kneeling")
    table.do("copies", template=2, count=2, side="enemies", hidden="on")
    table.do("note", text="Nobody noticed")
    table.do("undo")
    assert views_of(cast) == before


@pytest.mark.long
def test_the_marker_gives_nothing_away_while_a_hidden_figure_is_up(cast, table):
    table.do("remove", fighter="Lindqvist")
    hidden_turns = 0
    while table.encounter.turn == 1:
        up, before = table.up[0], views_of(cast)
        table.do("next")
        hidden_turns += up == "Rooftop sniper"
        assert (views_of(cast) == before) == (up == "Rooftop sniper")
    assert hidden_turns == 2


def test_a_player_sees_his_own_die_and_modifiers_but_no_total(cast, table):
    table.roll(kind="melee", target="Guard 1", dice={"attack": [8], "block": [2], "location": [8], "wound": [1]})
    log = table.log(cast.player)
    assert log.count("d10") == 1
    assert "Vasquez: attack d10 8 +2 Skill" in log
    assert "Dexterity" not in log
    assert "against" not in log


def test_private_notes_are_not_for_the_gm_or_the_characters_next_player(cast, planted):
    sheet = f"/c/demo/characters/{planted['Okafor'].sheet.number}/"
    cast.gm.post(f"{sheet}give/", {"owner": cast.player.user.pk})
    for client in (cast.gm, cast.player):
        assert "Okafor" in text_of(client.get(sheet))
        assert "xyzzy" not in re.sub(r'(?s)id="sheet-history".*', "", client.get(sheet).content.decode())


def test_a_secret_shot_out_of_turn_leaves_the_marker_and_stays_secret_for_the_action(cast, table):
    before = views_of(cast)
    table.roll(actor="Guard 1", target="Vasquez", secret=True, dice={"attack": [2]})
    assert views_of(cast) == before
    assert table.form(actor="Guard 1")["secret"] == ["on"]


def test_secret_starts_ticked_for_a_hidden_figure_in_every_tab(table):
    for kind in ("fire", "area_fire", "melee", "collision", "task"):
        assert table.form(actor="Rooftop sniper", kind=kind)["secret"] == ["on"]
    assert "secret" not in table.form(actor="Guard 1")


def test_a_secret_aim_is_not_told_and_stays_secret_in_every_tab(cast, table):
    table.roll(target="Guard 1", careful_aim=True, secret=True, mode="aim")
    assert "takes careful aim" in table.log()
    assert "aim" not in table.log(cast.player)
    for kind in ("fire", "melee"):
        assert table.form(actor="Vasquez", kind=kind)["secret"] == ["on"]

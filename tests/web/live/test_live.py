"""What each live page's stream says as the campaign changes. tests/browser/live has the pages' side."""

import asyncio
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from campaign.models import Character, Invitation, Membership, User
from campaign.models.fields import fingerprint
from campaign.services import campaigns, members
from combat.live import rendering
from combat.live.hub import Hub
from combat.live.watch import ScreenLink, Watch
from tests.conftest import signed_in
from tests.rulebook.editor import Editor
from tests.streams import in_this_transaction, sent, streamed, watching
from tests.table import Table

OVERVIEW, PLAYERS, FIGHT, SHEET = (f"/c/demo/{page}" for page in ("", "members/", "encounters/1/", "characters/5/"))
NEXT_FIGHT = "/c/demo/encounters/2/"


def plan(cast):
    cast.gm.post("/c/demo/encounters/new/", {"name": "Ambush"})
    ambush = Table(cast.gm, number=2)
    ambush.do("party")
    return ambush


def test_a_players_pages_point_to_the_next_fight_once_it_starts_and_not_before(cast, table):
    table.do("end")
    watches = [watching(cast.player, page) for page in (OVERVIEW, FIGHT, SHEET)]
    watches.append(watching(cast.player, "/c/demo/encounters/99/", "?wait"))
    before = [sent(watch) for watch in watches]
    ambush = plan(cast)
    ambush.post("duplicate/", {"rehearse": ""}, 302)
    Table(cast.gm, number=3).do("start")
    assert [sent(watch) for watch in watches] == before

    ambush.do("start")
    for watch in watches:
        assert f'href="{NEXT_FIGHT}"' in "".join(sent(watch).values())
    ambush.do("undo")
    assert [sent(watch) for watch in watches] == before


def test_a_closed_page_is_the_same_whatever_is_behind_it_and_hears_when_it_opens(cast, table):
    table.do("end")
    ambush = plan(cast)
    closed = [NEXT_FIGHT, "/c/demo/encounters/99/", "/c/demo/characters/6/", "/c/demo/characters/99/", PLAYERS]
    replies = [cast.player.get(page) for page in closed]
    assert {(reply.status_code, reply.content) for reply in replies} == {(404, replies[0].content)}
    assert b'data-layout="closed"' in replies[0].content
    watches = [watching(cast.player, page, "?wait") for page in closed]
    assert [sent(watch) for watch in watches] == [{"layout": "closed", "under-way": ""}] * len(closed)

    ambush.do("start")
    assert f'data-layout="{sent(watches[0])["layout"]}"' in cast.player.get(NEXT_FIGHT).content.decode()


def test_an_outsider_cannot_tell_a_campaign_from_none_or_wait_on_it(cast):
    assert cast.outsider.get(FIGHT).content == cast.outsider.get("/c/other/encounters/1/").content
    assert watching(cast.outsider, FIGHT, "?wait") is None


def test_a_players_fight_follows_its_name_and_the_characters_that_he_is_given(cast, table):
    watch = watching(cast.player, FIGHT)
    cast.gm.post(FIGHT + "edit/", {"name": "Fish & <chips>"})
    cast.gm.post("/c/demo/characters/6/give/", {"owner": cast.player.user.pk})
    cast.gm.post("/c/demo/characters/5/give/", {"owner": ""})
    parts = sent(watch)
    assert parts["name"] == "Fish &amp; &lt;chips&gt;"
    assert "Okafor" in parts["sheets"]
    assert "Vasquez" not in parts["sheets"]


def test_a_private_note_reaches_its_writers_other_pages_and_nobody_elses(cast):
    own, gms = watching(cast.player, SHEET), watching(cast.gm, SHEET)
    before = sent(gms)
    cast.player.post(SHEET + "notes/", {"text": "Trust nobody", "seen": fingerprint(""), "private": "on"})
    assert "Trust nobody" in sent(own)["sheet-private"]
    assert sent(gms) == before


def test_the_players_page_follows_who_joins_and_the_invitation(cast):
    watch = watching(cast.gm, PLAYERS)
    token = members.invite(cast.campaign, timedelta(hours=1)).token
    members.join(cast.campaign, cast.outsider.user)
    parts = sent(watch)
    assert "outsider" in parts["members"]
    assert "outsider" in parts["owners"]
    assert token in parts["invitation"]
    Invitation.objects.update(expires_at=timezone.now())
    assert token not in sent(watch)["invitation"]


@pytest.mark.parametrize("page", ["armoury/", "deleted/", "rules/"])
def test_a_page_without_parts_has_a_new_edition_only_when_what_it_shows_changes(cast, table, page):
    watch = watching(cast.gm, OVERVIEW + page)
    shown = sent(watch)["edition"]
    assert f'data-edition="{shown}"' in cast.gm.get(OVERVIEW + page).content.decode()
    table.do("next")
    assert sent(watch)["edition"] == shown
    cast.gm.post("/c/demo/delete/weapon/1/")
    Editor(cast.gm).save("numbers", {"Tackle speed: Value": 16})
    assert sent(watch)["edition"] != shown


def test_lists_are_in_the_order_that_people_expect(cast):
    names = ["de Vries", "Éloïse", "Trooper 2", "Trooper 10", "Zhou"]
    for name in reversed(names):
        campaigns.add(cast.campaign, Character(name=name, owner=cast.player.user))
        members.join(cast.campaign, User.objects.create(username=name))
    players = streamed(cast.gm, PLAYERS)
    lists = [streamed(cast.gm, OVERVIEW)["characters"], streamed(cast.player, OVERVIEW)["yours"], players["members"]]
    for html in lists:
        assert sorted(names, key=html.index) == names
    assert sorted(names, key=lambda name: players["owners"].index(f"<strong>{name}")) == names


ENDINGS = {
    "signing out": lambda client: client.post("/accounts/logout/"),
    "expiry": lambda client: Session.objects.filter(pk=client.session.session_key).update(expire_date=timezone.now()),
    "switching off": lambda client: User.objects.filter(pk=client.user.pk).update(is_active=False),
    "a new password": lambda client: User.objects.filter(pk=client.user.pk).update(password="changed"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_stream_ends_with_its_sign_in(cast, ending):
    own, other = watching(cast.player, FIGHT), watching(cast.gm, FIGHT)
    ENDINGS[ending](cast.player)
    assert sent(own) is None
    with in_this_transaction():
        assert rendering.ended({own.sign_in, other.sign_in}) == {own.sign_in}


def test_signing_out_on_one_device_leaves_the_stream_on_another(cast):
    phone = Client()
    phone.force_login(cast.player.user, backend="django.contrib.auth.backends.ModelBackend")
    watch = watching(phone, FIGHT)
    cast.player.post("/accounts/logout/")
    assert "You are up" in sent(watch)["standing"]


def test_a_stream_ends_with_its_role_or_membership(cast):
    watch = watching(cast.player, FIGHT)
    Membership.objects.filter(user=cast.player.user).update(role="gm")
    assert sent(watch) is None
    watch = watching(cast.player, FIGHT)
    Membership.objects.filter(user=cast.player.user).delete()
    assert sent(watch) is None


def test_checking_sign_ins_takes_no_query_a_stream(cast, django_assert_max_num_queries):
    watches = set()
    for number in range(6):
        client = signed_in(f"gm{number}")
        Membership.objects.create(campaign=cast.campaign, user=client.user, role="gm")
        watches.add(watching(client, FIGHT))
    with in_this_transaction():
        with django_assert_max_num_queries(len(watches) - 1):
            assert not rendering.ended({watch.sign_in for watch in watches})
        # The new members' messages are read once, and kept until something is said.
        rendering.pages(cast.campaign.pk, watches)
        with django_assert_max_num_queries(len(watches) - 1):
            _, pages = rendering.pages(cast.campaign.pk, watches)
    assert all(pages[watch] for watch in watches)


def test_a_fault_in_one_viewers_page_ends_that_stream_alone(cast):
    gms, faulty = watching(cast.gm, FIGHT), watching(cast.player, FIGHT)._replace(draw=lambda seat, number: 1 / 0)
    with in_this_transaction():
        stamp, pages = rendering.pages(cast.campaign.pk, {gms, faulty})
    assert stamp
    assert pages[faulty] is None
    assert "Vasquez" in pages[gms]["tracker"]


def test_a_stream_is_not_called_current_while_nothing_can_be_drawn():
    watch = Watch(1, ScreenLink("link"), is_gm=False, draw=dict)
    outcomes = [("one", {watch: {"part": "old"}}), OperationalError(), ("two", {watch: {"part": "new"}})]

    async def states():
        hub = Hub()
        stream = hub.join(watch)
        for _ in outcomes:
            hub._wake(1)
            await hub._channels[1].task
            yield stream.current

    async def collect():
        return [state async for state in states()]

    with patch.object(rendering, "pages", side_effect=outcomes):
        assert asyncio.run(collect()) == [True, False, True]


def test_a_poll_gets_what_the_stream_would_and_nothing_for_a_secret(cast, table):
    polled = cast.player.get(FIGHT + "live/?poll").json()
    assert polled["parts"] == streamed(cast.player, FIGHT)
    again = f"{FIGHT}live/?poll={polled['digest']}"
    table.do("note", text="They suspect nothing")
    assert cast.player.get(again).status_code == 204
    table.do("next")
    assert "Okafor is up" in cast.player.get(again).json()["parts"]["standing"]
    assert cast.outsider.get(again).status_code == 404

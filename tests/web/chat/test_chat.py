"""Say or roll, pings and who is connected."""

from datetime import timedelta

from django.utils import timezone

from campaign.models import Campaign, Membership, Role
from campaign.services.writing import chatting
from combat.live import presence
from combat.models import Message, Ping, PrivateMessage
from combat.services.pings import MOST_PINGS
from tests.routes import SCREEN
from tests.streams import streamed

HOME, FIGHT = "/c/demo/", "/c/demo/encounters/1/"


def say(client, text, to="all", **more):
    return client.post(f"{HOME}say/", {"text": text, "to": to, **more})


def ping(client, place, **more):
    return client.post(f"{FIGHT}ping/", {"column": place[0], "row": place[1], **more})


def test_everyone_reads_what_is_said_as_text_and_a_repeated_post_rolls_once(cast):
    say(cast.player, "<b>Run</b>")
    for _ in range(2):
        say(cast.gm, "/roll 2d6+3 for the dog", token="once")
    (roll,) = Message.objects.exclude(result="")
    for client, page in ((cast.gm, f"{HOME}party/"), (cast.player, HOME), (cast.player, FIGHT)):
        for html in (streamed(client, page)["chat"], client.get(page).text):
            assert "&lt;b&gt;Run&lt;/b&gt;" in html
            assert roll.working in html


def test_a_private_message_reaches_its_two_people_and_sends_nothing_to_another(cast):
    Membership.objects.create(campaign=cast.campaign, user=cast.outsider.user, role=Role.PLAYER)
    before = streamed(cast.gm, FIGHT)
    say(cast.player, "Psst", to=cast.outsider.user.pk)
    assert streamed(cast.gm, FIGHT) == before
    assert "Psst" not in cast.gm.get(f"{HOME}messages/").text
    for client, audience in ((cast.player, "to outsider"), (cast.outsider, "to you")):
        assert audience in streamed(client, FIGHT)["chat"]
        assert "Psst" in client.get(f"{HOME}messages/").text


def test_bad_input_is_explained_and_nothing_is_said(cast):
    for text, to, why in (
        ("/roll 99999d99999", "all", "1 to 100 dice"),
        ("/w gm I am the traitor", "all", "“/w” is not a command"),
        ("x" * 2001, "all", "up to 2,000 characters"),
        (" ", "all", "Type something"),
        ("Psst", cast.outsider.user.pk, "not in the campaign"),
        ("Psst", "", "not in the campaign"),
    ):
        reply = say(cast.player, text, to)
        assert (reply.status_code, why in reply.text) == (422, True)
    assert not Message.objects.exists()
    assert not PrivateMessage.objects.exists()


def test_talk_makes_no_form_stale_and_is_not_what_undo_takes_back(cast, table):
    form = table.form(actor="Vasquez", target="Guard 1", dice={"attack": [2]})
    stamp = Campaign.objects.get().stamp
    say(cast.player, "Wait for me")
    ping(cast.player, (1, 1))
    assert Campaign.objects.get().stamp == stamp
    assert cast.gm.post(f"{FIGHT}roll/", form).status_code == 200
    shot = table.last
    say(cast.gm, "/r d10")
    table.do("undo")
    shot.refresh_from_db()
    assert shot.struck
    assert Message.living(cast.campaign).count() == 2


def test_older_messages_are_on_later_pages(cast):
    rows = (Message(campaign=cast.campaign, number=number, author="gm", text=f"({number})") for number in range(1, 33))
    with chatting(cast.campaign):
        Message.objects.bulk_create(rows)
    first, second = (cast.player.get(f"{HOME}messages/", {"page": page}).text for page in (1, 2))
    assert [number for number in range(1, 33) if f"({number})" in first] == list(range(3, 33))
    assert [number for number in range(1, 33) if f"({number})" in second] == [1, 2]


def test_a_ping_reaches_a_page_that_polls_and_the_table_until_there_is_a_flood(cast):
    Campaign.objects.update(screen_token=SCREEN)
    ping(cast.gm, (2, 3), gathers="on")
    for client, page in ((cast.player, FIGHT), (cast.anonymous, f"/table/{SCREEN}/")):
        assert 'data-pinged="2,3" data-gathers' in client.get(f"{page}live/?poll=").json()["parts"]["pings"]
    assert "Only the GM" in ping(cast.player, (2, 3), gathers="on").text
    assert "not on the map" in ping(cast.player, (200, 3)).text
    assert {ping(cast.player, (2, 3)).status_code for _ in range(MOST_PINGS)} == {200}
    assert "6 pings in 10 seconds" in ping(cast.player, (2, 3)).text
    assert ping(cast.gm, (2, 3)).status_code == 200
    Ping.objects.update(created_at=timezone.now() - timedelta(seconds=11))
    assert ping(cast.player, (2, 3)).status_code == 200
    assert Ping.objects.count() == 1


def test_no_ping_gives_away_an_unseen_figure(cast, table):
    lair = table["Rooftop sniper"].hex
    assert "the players cannot see Rooftop sniper" in ping(cast.gm, lair).text
    assert not Ping.objects.exists()
    reply = ping(cast.player, lair)
    assert (reply.status_code, "sniper" in reply.text) == (200, False)


def test_the_gm_sees_who_comes_and_goes(cast):
    def polls(client):
        presence._noted.clear()
        client.get(f"{HOME}live/?poll=")
        return streamed(cast.gm, FIGHT)["connected"]

    assert "player is away" in polls(cast.gm)
    assert "is connected" in polls(cast.player)
    assert "connected" not in streamed(cast.player, FIGHT)
    Membership.objects.update(seen_at=timezone.now() - timedelta(seconds=presence.GONE_SECONDS + 1))
    assert "player is away" in polls(cast.gm)

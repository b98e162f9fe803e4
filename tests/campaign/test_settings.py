"""How players act, and whose dice they use."""

import re

from campaign.models import Campaign
from combat.transfer.archive import importing
from tests.archives import dumps

URL = "/c/demo/settings/"


def chosen(slug="demo"):
    return Campaign.objects.values_list("players_act", "players_type_dice").get(slug=slug)


def test_the_sample_and_a_new_campaign_act_freely(cast):
    cast.gm.post("/campaigns/new/", {"name": "New"})
    assert chosen() == chosen("new") == ("freely", True)


def test_the_settings_are_saved_shown_and_archived(cast):
    form = {"name": "Docks", "players_act": "approved", "players_type_dice": "False"}
    assert cast.gm.post(URL, form).status_code == 302
    page = cast.gm.get(URL).text
    assert re.search('value="approved"[^>]* checked', page)
    assert re.search('name="players_type_dice" value="False"[^>]* checked', page)
    copy = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    assert chosen() == chosen(copy.slug) == ("approved", False)


def test_a_post_that_leaves_them_out_keeps_them(cast):
    Campaign.objects.update(players_act="watch")
    assert cast.gm.post(URL, {"name": "Renamed"}).status_code == 302
    assert chosen() == ("watch", True)


def test_an_unknown_choice_is_refused(cast):
    assert cast.gm.post(URL, {"name": "Renamed", "players_act": "always"}).status_code == 422
    assert chosen() == ("freely", True)

"""The GM's look at a player's page."""

from tests.phone import Phone
from tests.table import text_of


def test_the_gm_gets_the_parts_that_the_player_has_but_no_private_words_and_cannot_act(table, cast):
    table.do("note", text="The sniper is bored")
    table.roll()
    for text, to in (("Evening, all", "all"), ("My secret plan", cast.player.user.pk)):
        cast.player.post("/c/demo/say/", {"text": text, "to": to})
    url = cast.gm.get(f"{table.url}eyes/").url
    page = text_of(cast.gm.get(url))
    assert ("You are up" in page, "Evening, all" in page) == (True, True)
    assert not any(secret in page for secret in ("sniper", "My secret plan"))

    seen, own = (
        client.get(f"{address}live/?poll=").json()["parts"]
        for client, address in ((cast.gm, url), (cast.player, table.url))
    )
    assert "My secret plan" in own["chat"]
    assert {name for name in own if seen[name] != own[name]} == {"chat", "say-to", "layout"}
    assert cast.gm.get(f"{url}log.md").text == cast.player.get(f"{table.url}log.md").text

    revision = table.encounter.revision
    assert "nothing was done" in Phone(cast.gm, url).refusal("fire-1", target="Guard 1")
    assert table.encounter.revision == revision
    assert cast.gm.get(f"{table.url}eyes/{cast.outsider.user.pk}/").status_code == 404

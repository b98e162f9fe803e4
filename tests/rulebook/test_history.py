from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from combat.models import TABLE_MODELS, Rulebook
from combat.rulebook.changes import differences
from combat.rulebook.stock import STOCK
from combat.rulebook.store import rulebook_for
from combat.services.rulebooks import adopt_house_rules, install_stock, save_rulebook
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.rulebook.editor import Editor, filled, with_row
from tests.table import text_of


@pytest.fixture
def edited(editor):
    """Changes 2, 3 and 4."""
    editor.save("numbers", {"Tackle speed: Value": 16})
    editor.save("numbers", {"Unjam target: Value": 8})
    editor.save("fire_modifiers", add=[{"label": "Smoke", "value": -2}])
    return editor


def state(editor):
    book = editor.book
    return book.whole("tackle_speed"), book.whole("unjam_target"), len(book.own_modifiers("fire_modifiers"))


def test_the_history_says_who_changed_what_and_when(edited):
    day = edited.record.snapshots.earliest("pk").created_at
    history = text_of(edited.get("history/"))
    assert f"2. Single numbers edited gm, {day.day} {day:%b %Y}" in history
    for page in (history, text_of(edited.get("change/"))):
        assert "Tackle speed 14 → 16" in page
        assert "Smoke added −2" in page


def test_a_long_history_is_paged_and_each_change_is_still_told(editor):
    for speed in range(20, 41):
        save_rulebook(editor.record, with_row(STOCK, "numbers", "tackle_speed", value=Decimal(speed)), "gm", "Faster")
    assert "Tackle speed 20 → 21 Older" in text_of(editor.get("history/"))
    assert "Tackle speed 14 → 20" in text_of(editor.get("history/?page=2"))


@pytest.mark.long
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("history/2/revert/", (14, 8, 1)),
        ("history/4/revert/", (16, 8, 0)),
        ("history/2/restore/", (16, 6, 0)),
        ("tables/numbers/reset/", (14, 6, 1)),
        ("reset/", (14, 6, 0)),
    ],
)
def test_each_way_back_is_previewed_and_can_itself_be_reverted(edited, path, expected):
    assert "would change" in text_of(edited.get(path))
    assert state(edited) == (16, 8, 1)
    edited.confirm(path)
    assert state(edited) == expected
    edited.confirm("history/5/revert/")
    assert state(edited) == (16, 8, 1)


def test_a_preview_that_has_gone_stale_is_shown_again(edited):
    seen = filled(edited.get("reset/"))
    edited.save("numbers", {"Crowd chance: Value": 50})
    assert "Crowd chance 50 → 25" in text_of(edited.post("reset/", seen, 409))
    assert state(edited) == (16, 8, 1)


def test_a_revert_goes_through_validation(editor):
    editor.save("difficulties", add=[{"label": "Heroic", "target": 22}])
    editor.save("range_bands", {"Extreme: Difficulty": "own_heroic"})
    refused = editor.post("history/2/revert/", filled(editor.get("history/2/revert/")), 422)
    assert "“Extreme” uses the difficulty “Heroic”" in text_of(refused)
    assert editor.book.difficulty("own_heroic").target == 22


def test_a_campaign_can_follow_the_site_again(edited, cast, table):
    edited.confirm("follow-site/")
    assert rulebook_for(cast.campaign) == STOCK
    assert "Tackle +14" in table.preview(kind="collision", attacker_tackling=True)


def test_the_history_survives_following_the_site_and_brings_the_house_rules_back(edited):
    assert "always followed" not in text_of(edited.get("history/"))
    edited.confirm("follow-site/")
    edited.confirm("follow-site/")
    assert edited.record.follows_site
    history = text_of(edited.get("history/"))
    assert "5. Following the site's rulebook again" in history
    assert "Tackle speed 14 → 16" in history
    edited.confirm("history/4/restore/")
    assert state(edited) == (16, 8, 1)
    assert not edited.record.follows_site


def test_an_archive_carries_the_history_of_a_campaign_that_follows_the_site_again(edited):
    edited.confirm("follow-site/")
    archive = dumps(edited.record.campaign)
    twin = importing.save(importing.read(archive.encode()), edited.client.user)
    arrived = Editor(edited.client, twin.slug)
    assert arrived.record.follows_site
    arrived.confirm("history/4/restore/")
    assert state(arrived) == (16, 8, 1)


def test_looking_at_every_page_leaves_the_campaign_following_the_site(editor):
    assert "always followed the site" in text_of(editor.get("history/"))
    for path in ("change/", "download/", "load/", "leave-site/"):
        assert editor.client.get(editor.url + path, follow=True).status_code == 200
    editor.confirm("reset/")
    editor.save("numbers", {"Tackle speed: Value": "many"}, status=422)
    assert editor.record.follows_site


def test_a_revert_keeps_later_edits_to_other_cells_of_its_row(editor):
    editor.save("collision_columns", {"CR 8: KD": 22})
    editor.save("collision_columns", {"CR 8: KB": 44})
    editor.confirm("history/2/revert/")
    assert list(map(str, differences(STOCK, editor.book))) == ["CR 8: KB 40 → 44"]


def test_a_revert_does_not_bring_back_a_row_that_was_removed_later(editor):
    editor.save("collision_columns", {"CR 8: KD": 22, "Remove CR 4": True})
    editor.save("collision_columns", {"Remove CR 8": True})
    editor.confirm("history/2/revert/")
    assert list(map(str, differences(STOCK, editor.book))) == ["CR 8 removed: KD 20, KB 40"]


def test_a_faulty_rulebook_cannot_be_adopted(cast):
    with pytest.raises(ValidationError, match="At CR 2, KD 50 is above KB 1"):
        adopt_house_rules(cast.campaign, "gm", with_row(STOCK, "collision_columns", "cr2", knock_down=50))
    assert not Rulebook.objects.filter(campaign=cast.campaign).exists()


def test_an_upgrade_adds_new_stock_rows_and_keeps_edits_and_removals(editor):
    editor.save("numbers", {"Tackle speed: Value": 16})
    editor.save("collision_columns", {"Remove CR 4": True})
    # As an earlier release left it, which lacked these rows and the whole table of wounds.
    newer = {"numbers-hasty_lead", "fire_modifiers-crowd", "collision_columns-cr26", "collision_columns-cr28"}
    for name, model in TABLE_MODELS.items():
        gone = [key.removeprefix(f"{name}-") for key in newer]
        model.objects.filter(rulebook=editor.pk, key__in=gone).delete()
    TABLE_MODELS["wounds"].objects.filter(rulebook=editor.pk).delete()
    own = {"key": "own_28", "rating": 28, "knock_down": 50, "knock_back": 60}
    TABLE_MODELS["collision_columns"].objects.create(rulebook=editor.record, **own)
    offered = [key for key in editor.record.offered if key not in newer]
    Rulebook.objects.filter(pk=editor.pk).update(digest="0" * 64, offered=offered)

    install_stock()
    install_stock()
    book = editor.book
    assert (book.whole("tackle_speed"), book.whole("hasty_lead")) == (16, 1)
    assert (book.fire_modifiers, book.wounds) == (STOCK.fire_modifiers, STOCK.wounds)
    keys = [row.key for row in book.collision_columns]
    assert (keys[:2], keys[-2:]) == (["cr2", "cr6"], ["cr26", "own_28"])
    assert text_of(editor.get("history/")).count("New stock rows added by an upgrade") == 1

"""A change of rules that reaches a running fight is warned of, and logged there."""

from decimal import Decimal

import pytest

from campaign.models import Wound
from campaign.services.writing import insert, writing
from combat.engine.state.entry import EntryKind
from combat.models import Combatant, Entry
from combat.rulebook.files import write_file
from combat.rulebook.stock import STOCK
from tests.conftest import signed_in
from tests.rulebook.editor import Editor, filled, with_row
from tests.samples import long_after_first
from tests.table import text_of

DEADLY = {"Mass per Life: Value": 50}


def wound(cast, figure):
    """Two points of shock: nothing by the stock rules, and death at 50 kg a point."""
    with writing(cast.campaign) as locked:
        insert(locked, Wound(character_id=figure.sheet.id, location="leg", level="light", shock=2))


def save_despite_warning(editor):
    warned = editor.save("numbers", DEADLY, status=409)
    editor.post("tables/numbers/", filled(warned))
    return text_of(warned)


def notices():
    return Entry.objects.filter(kind=EntryKind.NOTICE)


def test_an_edit_that_fells_nobody_is_warned_of_and_logged_once(editor, table):
    for url in (editor.url + "tables/numbers/", "/c/demo/rulings/", "/c/demo/settings/"):
        assert "is running. A change to the rules counts there at once" in text_of(editor.client.get(url))
    form = editor.form("numbers", {"Tackle speed: Value": 16})
    for _ in range(2):
        editor.post("tables/numbers/", form)
    editor.client.post("/c/demo/settings/", filled(editor.client.get("/c/demo/settings/"), {"fumble_rule": "simple"}))
    assert "The rules change. Tackle speed: 14 → 16." in table.log()
    assert "Fumble rule: Roll on the table → Always a stray hit." in table.log()
    assert notices().count() == 2
    table.do("next")


@pytest.mark.parametrize(
    "way_back", long_after_first(["history/2/revert/", "history/1/restore/", "reset/", "follow-site/"])
)
def test_whom_a_change_fells_or_raises_is_said_beforehand_and_in_the_log(editor, cast, table, way_back):
    wound(cast, table["Guard 2"])
    editor.save("numbers", DEADLY, status=409)
    assert editor.record.follows_site
    assert not notices().exists()
    assert "Guard 2 would be dead." in save_despite_warning(editor)
    assert "Mass per Life: 10 → 50. Guard 2 is dead." in table.log()
    assert "Guard 2 would be no longer dead." in text_of(editor.get(way_back))
    editor.confirm(way_back)
    assert "Mass per Life: 50 → 10. Guard 2 is no longer dead." in table.log()


def test_a_loaded_file_is_warned_of_and_logged(editor, cast, table):
    wound(cast, table["Guard 2"])
    content = write_file(with_row(STOCK, "numbers", "consciousness_mass", value=Decimal(50)), "")
    preview = editor.post("load/", {"content": content}, 200)
    assert "Guard 2 would be unconscious." in text_of(preview)
    editor.post("load/", filled(preview))
    assert "Guard 2 is unconscious." in table.log()


def test_the_sites_change_reaches_followers_alone_and_names_nobody_to_the_administrator(editor, cast, table):
    wound(cast, table["Guard 2"])
    site = Editor(signed_in("root", is_superuser=True), None)
    warning = save_despite_warning(site)
    assert "1 encounter is running by the site's rulebook" in warning
    assert "Guard" not in warning
    assert "The site's rules change. Mass per Life: 10 → 50. Guard 2 is dead." in table.log()
    editor.post("leave-site/", {})
    site.save("numbers", {"Mass per Life: Value": 10})
    assert notices().count() == 1


def test_players_read_of_the_change_but_not_of_a_hidden_figure(editor, cast, table):
    guard = table["Guard 2"]
    Combatant.objects.filter(number=guard.number).update(hidden=True)
    wound(cast, guard)
    save_despite_warning(editor)
    assert "By the same change: Guard 2 is dead." in table.log()
    seen = text_of(cast.player.get(table.url))
    assert "Mass per Life: 10 → 50." in seen
    assert "Guard 2" not in seen
    assert "same change" not in seen


def test_the_turn_moves_on_from_a_felled_figure_and_undo_passes_over_the_notice(editor, cast, table):
    first = table.fight.up.label
    table.do("next")
    felled = table.fight.up
    wound(cast, felled)
    save_despite_warning(editor)
    assert table.fight.up.label not in (first, felled.label)
    table.do("undo")
    table.do("undo")
    assert table.fight.up.label == first
    assert not notices().get().struck


def test_a_roll_made_before_a_notice_can_be_corrected(editor, table):
    table.roll(target="Guard 2", dice={"attack": [9], "location": [8]})
    shot = table.last.number
    editor.save("numbers", {"Tackle speed: Value": 16})
    table.roll(entry=shot, dice={"attack": [2]})
    assert not table["Guard 2"].sheet.wounds
    assert not notices().get().flagged

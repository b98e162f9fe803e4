"""A house rule followed from the editor to a roll, the log and back."""

import re

from tests.table import text_of


def test_a_tackle_has_the_house_speed_and_modifier_until_they_are_reverted(editor, table):
    editor.save("numbers", {"Tackle speed: Value": 20})
    editor.save("collision_modifiers", add=[{"label": "Wet floor", "value": -2}])
    table.roll(kind="collision", attacker_tackling=True, attacker_picked="own_wet_floor")
    assert "+20 Tackle" in table.log()
    assert "−2 Wet floor" in table.log()
    page, row = re.search(
        r'href="([^"#]+)#([^"]+)"[^>]*>Tackle<', table.client.get(table.url).content.decode()
    ).groups()
    rules = table.client.get(page)
    assert (row, f'id="{row}"' in rules.content.decode()) == ("numbers-tackle_speed", True)
    assert "20 was 14" in text_of(rules)

    for change in (2, 3):
        editor.confirm(f"history/{change}/revert/")
    assert "+20 Tackle" in table.log()
    assert "Tackle +14" in table.preview(kind="collision", attacker_tackling=True)
    assert "Wet floor" not in text_of(table.client.get(table.url + "form/", {"kind": "collision"}))

"""What a duplicate of an encounter, or a rehearsal of it, starts from."""

from combat.engine.actions import loot
from combat.engine.state.ledger import read
from tests.services.dependents import MISS, place
from tests.web.encounter.test_encounters import GUARD, copy_of, labels
from tests.web.encounter.test_loot import has, key_of


def set_up(table):
    fields = [field for field in table.fight.present[0].TRACKED if field not in ("actions", "weapon")]
    return (
        table.encounter.terrain,
        table.encounter.doors,
        table.encounter.conditions,
        [
            (
                [read(figure, field) for field in fields],
                figure.in_hand and (figure.in_hand.name, figure.in_hand.loaded),
                [str(wound) for wound in figure.sheet.wounds],
            )
            for figure in table.fight.present
        ],
    )


def test_a_duplicate_is_as_the_encounter_stood_at_start_and_a_rehearsal_as_it_is(table):
    table.do("undo")
    table.do("posture", fighter="Guard 3", posture="kneeling")
    table.do("wound", fighter="Guard 3", level="light", location="hand")
    table.do("copies", template=GUARD, count=1, side="enemies", hidden="on")
    expected = set_up(table)
    table.do("start")
    table.roll(actor="Guard 2", target="Guard 1", dice=MISS)
    table.do("wound", fighter="Guard 1", level="kill", location="head")
    for label in ("Okafor", "Guard 3"):
        table.do("posture", fighter=label, posture="lying")
        table.do("cover", fighter=label, value=2, covers=["leg"])
    table.do("hide", fighter="Guard A")
    table.do("scene_modifier", name="Smoke", modifier=-2, applies="fire")
    table.do("door", place="10,5")
    table.do("remove", fighter="Guard 2")
    place(table, "Lindqvist", 5, 5)
    assert set_up(copy_of(table)) == expected
    rehearsal = copy_of(table, rehearse="")
    assert (rehearsal["Okafor"].posture, rehearsal["Guard 1"].sheet.fallen) == ("lying", "dead")
    assert labels(rehearsal) == labels(table)


def lying(table):
    return sorted((str(found.piece), found.owner.label, found.place) for found in loot.dropped(table.fight))


def test_a_duplicate_has_what_lay_on_the_ground_at_start_and_a_rehearsal_what_lies_there_now(table):
    table.do("undo")
    pistol, gone, thrown = key_of(table, "Guard 1", "Service pistol"), table["Guard 2"].hex, table["Guard 1"].hex
    table.do("service", fighter="Guard 1", arm=table["Guard 1"].in_hand.number, rounds=4, mq=5, dam=1)
    table.do("drop", fighter="Guard 1", item=pistol)
    table.do("drop", fighter="Guard 2", item=key_of(table, "Guard 2", "Padded jacket"))
    table.do("remove", fighter="Guard 2")
    table.do("start")
    table.do("take", fighter="Guard 3", item=pistol)
    table.do("drop", fighter="Vasquez", item=key_of(table, "Vasquez", "Knife"))
    now = lying(table)

    twin, rehearsal = copy_of(table), copy_of(table, rehearse="")
    assert lying(twin) == [("Padded jacket", "Guard 2", gone), ("Service pistol", "Guard 1", thrown)]
    assert [has(twin, label).count("Service pistol") for label in ("Guard 1", "Guard 3")] == [0, 1]
    assert lying(rehearsal) == now == [("Knife", "Vasquez", (2, 5)), ("Padded jacket", "Guard 2", gone)]
    assert labels(twin) == labels(rehearsal) == labels(table)

    copied = next(found.piece for found in loot.dropped(twin.fight) if str(found.piece) == "Service pistol")
    twin.do("take", fighter="Guard 1", item=copied.key)
    assert (twin["Guard 1"].in_hand.loaded, twin["Guard 1"].in_hand.dam) == (4, 1)
    assert lying(table) == now

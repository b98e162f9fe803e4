"""Archives and copies of a fight with blasts, covering fire, holds and vehicles."""

import json

import pytest

from campaign.models import Campaign, Character
from campaign.services import campaigns
from combat.engine.actions.grapple import Grapple
from combat.engine.play import play
from combat.rules.dice import Dice
from combat.services import handing
from combat.services.fights import Submission, perform
from combat.transfer.archive import importing
from combat.transfer.copying import sending
from combat.transfer.limits import UnusableError
from tests.archives import dumps
from tests.table import Table
from tests.transfer import street_fight
from tests.transfer.test_copying import assert_self_contained


@pytest.fixture
def street(cast):
    return Table(cast.gm, number=street_fight.play(cast.campaign))


def read(document):
    return importing.read(json.dumps(document).encode())


def test_it_holds_one_of_everything_and_plays_on_from_its_archive(cast, street):
    document = json.loads(dumps(cast.campaign))
    rolls = {entry["payload"]["situation"]["kind"] for entry in document["log"] if entry["kind"] == "roll"}
    assert rolls == {"blast", "area_fire", "crossing", "grapple", "break_free", "morale", "first_aid"}
    for name in ("second_weapon", "zones", "held_by", "group", "reserve", "morale_checked", "vehicle", "exposed"):
        assert any(row[name] for row in document["combatants"]), name
    twin = Table(cast.gm, importing.save(read(document), cast.gm.user).slug, street.number)
    assert twin.log() == street.log()
    assert (twin["Raider 1"].in_hand.name, twin["Thug 1"].holder.label) == ("Light machine gun", "Raider 3")
    assert twin["Technical 1"].structure == street["Technical 1"].structure < 20
    while twin.do("undo", status=None).status_code == 200:
        pass
    assert twin.fight.present == []


def test_what_points_at_nothing_or_in_a_circle_is_refused(cast, street):
    document = json.loads(dumps(cast.campaign))
    car, gunner, holder, held = (street[label].number for label in ("Technical 1", "Raider 1", "Raider 3", "Thug 1"))
    zone = street.encounter.combatants.get(label="Raider 1").zones[0]
    blast = next(row for row in document["log"] if (row["payload"]["result"] or {}).get("landing"))
    figures = {row["number"]: row for row in document["combatants"]}
    situation, result = blast["payload"]["situation"], blast["payload"]["result"]
    for row, field, value, cause in (
        (figures[gunner], "vehicle", 999, "vehicle: there is no number 999 in combatants"),
        (figures[gunner], "vehicle", gunner, "is not an object"),
        (figures[car], "vehicle", car, "an object cannot ride"),
        (figures[gunner], "vehicle", Table(cast.gm)["Truck"].number, "belongs to another encounter"),
        (figures[held], "held_by", 999, "held_by: there is no number 999"),
        (figures[held], "held_by", held, "cannot hold himself"),
        (figures[holder], "held_by", held, "round in a circle"),
        (figures[held], "second_weapon", 999, "no number 999 in carried_weapons"),
        (figures[gunner], "zones", [zone | {"weapon": 999}], "zones: there is no number 999 in carried_weapons"),
        (figures[gunner], "zones", [zone | {"crossed": [[999, 1, 0]]}], "no number 999 in combatants"),
        (figures[gunner], "zones", [zone | {"centre": [-1, 2]}], "is not on any map"),
        (document["carried_weapons"][0], "dropped_in", 999, "no number 999 in encounters"),
        (document["worn_armour"][0], "dropped_at", [0, -1], "is not on any map"),
        (blast, "effects", [[f"combatant:{car}", "vehicle", 0, gunner]], "is not an object"),
        (situation["landings"][0], "inner", [99], "a landing reaches someone who is not there"),
        (situation["landings"][0], "place", [0, 9999], "is not on any map"),
        (situation["nearby"][0], "key", 999, "no number 999 in combatants"),
        (result["landing"], "outer", [99], "a landing reaches someone who is not there"),
        (result["landing"], "bystander", 99, "a landing is on a bystander who is not there"),
    ):
        row[field], sound = value, row[field]
        with pytest.raises(UnusableError, match=cause):
            read(document)
        row[field] = sound


def test_a_correction_cannot_leave_a_circle_of_holds(cast, street):
    one, other = street["Raider 2"].number, street["Raider 4"].number

    def grapple(actor, target, face):
        intent, dice = Grapple(actor=actor, target=target, overrule=True), Dice({"attack": [face], "block": [1]})
        perform(Submission(cast.campaign, street.number, "gm"), lambda fight: play(fight, intent, dice))
        return street.last.number

    missed = grapple(one, other, 2)
    grapple(other, one, 10)
    street.roll(entry=missed, dice={"attack": [10], "block": [1]})
    assert (street["Raider 2"].held_by, street["Raider 4"].held_by) == (0, one)
    importing.read(dumps(cast.campaign).encode())


def test_a_copy_keeps_riders_groups_reserves_and_what_each_has_in_hand(cast, street):
    """The other campaign's numbers are such that some of its new weapons get those of different ones here."""
    Character.objects.filter(name__in=["Technical 1", "Raider 4", "Thug 2"]).update(kind="npc")
    outsider = campaigns.add(cast.campaign, Character(name="Fence", kind="npc"))
    handing.hand_over(cast.campaign, street.character("Raider 4"), outsider, "gm", street["Raider 4"].in_hand.key)
    other = campaigns.found(Campaign(name="Other"), cast.gm.user)
    Campaign.objects.filter(pk=other.pk).update(counters={"carriedweapon": street["Raider 1"].weapon + 3})
    sending.send(cast.campaign, [street.encounter], other)
    there = Table(cast.gm, "other")
    assert_self_contained(other)
    hands = {figure.label: figure.in_hand.name for figure in there.fight.present}
    assert hands == dict.fromkeys(hands, "Pocket pistol") | {
        **dict.fromkeys(("Raider 2", "Raider 3", "Raider 4", "Raider A"), "Knife"),
        **dict.fromkeys(("Raider 1", "Technical 1"), "Light machine gun"),
    }
    gunner, swordsman, car = there["Raider 1"], there["Raider 4"], there["Technical 1"]
    assert (gunner.riding_in.label, gunner.hex, gunner.zones, car.structure) == (car.label, car.hex, (), 20)
    assert [len(figure.sheet.weapons) for figure in (swordsman, there["Raider 2"])] == [3, 3]
    assert swordsman.find_weapon(swordsman.second_weapon).name == "Sword"
    assert (there["Thug 1"].holder, there["Raider A"].arrives) == (None, 5)
    assert there["Thug 1"].group == there["Thug 4"].group != gunner.group

"""Plays the sample campaign until it holds something of everything that an archive must carry."""

import random
from decimal import Decimal
from unittest import mock

from campaign.access import Seat
from campaign.models import Character, PrivateNote, User, Weapon, Wound
from campaign.services import campaigns, writing
from combat.models import Handout
from combat.rulebook.store import rulebook_for
from combat.services import characters, chat, downtime, encounters, handouts, trash
from combat.services.rulebooks import adopt_house_rules, save_rulebook
from tests.table import Table
from tests.transfer import street_fight

PRIVATE = "I mean to betray them all"


def _house_rules(campaign):
    record, book = adopt_house_rules(campaign, "gm"), rulebook_for(campaign)
    harder = [
        row.model_copy(update={"value": -3}) if row.key == "target_kneeling" else row for row in book.fire_modifiers
    ]
    assert save_rulebook(record, book.replaced(fire_modifiers=tuple(harder)), "gm", "Kneeling counts for more")


def _convalescence(campaign):
    patient = campaigns.add(campaign, Character(name="Informer", kind="npc"))
    campaigns.add(campaign, Wound(character=patient, location="leg", level="serious", shock=3))
    downtime.rest(campaign, [patient.number], Decimal("7.5"), "gm")


def _chat(campaign, gm, player):
    chat.say(Seat(player, campaign, is_gm=False), "/roll 2d6+3 to climb the fence")
    chat.say(Seat(player, campaign, is_gm=False), PRIVATE, to=gm)
    letter = Handout(name="The manifest", text="Twelve crates of <b>pumps</b>")
    handouts.save(campaign, letter)
    handouts.show(campaign, letter)


def _corrected_batch(table):
    """It leaves linked steps, a retold summary and flags."""
    table.do("tactic", fighter="Guard 1", tactic="hold")
    table.do("call", fighter="Guard 1")
    first_shot = table.last.number + 1
    table.post("play/", {"one": "on"})
    table.roll(entry=first_shot, dice={"attack": [1], "fumble": [10]})


@mock.patch("combat.services.rolls.RNG", random.Random(1))
def play(client, campaign):
    table = Table(client, campaign.slug)
    _house_rules(campaign)
    vasquez = Character.objects.get(campaign=campaign, name="Vasquez")
    PrivateNote.objects.create(character=vasquez, user=vasquez.owner, text=PRIVATE)
    writing.edit(campaign, campaign, {"gm_notes": "Zoë's “plan” 🎲\nsecond line"})

    ended = Table(client, campaign.slug, encounters.duplicate(campaign, 1, rehearse=True).number)
    ended.do("start")
    ended.roll(target="Guard 1", dice={"attack": [9], "location": [8]})
    ended.do("end")
    encounters.duplicate(campaign, 1)

    # Under fog he has a letter.
    third = table.number_of("Guard 2") + 1
    table.roll(target="Guard 2", dice={"attack": [9], "location": [8]})
    first = table.last.number
    table.roll(actor="Vasquez", kind="area_fire", target="Guard 1")
    table.roll(actor="Lindqvist", kind="melee", target="Guard 2", dice={"attack": [2]})
    table.roll(actor="Okafor", kind="collision", target="Dock worker", secret=True)
    table.roll(actor=third, kind="task")
    table.roll(entry=first, dice={"attack": [9], "location": [10]})
    _corrected_batch(table)
    table.do("cover", fighter="Okafor", value="1.5", covers=["leg"])
    table.do("condition", fighter=third, name="dazzled", modifier=-2, applies="fire")
    table.paint_solid("1,1 1,2")
    table.do("note", text="=The truck is rigged.")
    characters.change_sheet(campaign, vasquez, "gm", characters.editing({"strength": 12, "skills": {"Sidearm": 1}}))
    trash.delete(campaign, Weapon.objects.get(campaign=campaign, name="Spear"), "gm")
    trash.delete(campaign, Character.objects.get(campaign=campaign, name="Lindqvist", kind="player"), "gm")
    table.do("wound", fighter="Okafor", level="light", location="hand")
    table.do("posture", fighter=third, posture="kneeling")
    table.do("undo")
    _convalescence(campaign)
    _chat(campaign, User.objects.get(username="gm"), vasquez.owner)
    street_fight.play(campaign)
    campaign.refresh_from_db()
    return campaign

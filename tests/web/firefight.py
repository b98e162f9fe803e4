"""Sets the sample's stage for areas, blasts, holds and vehicles, without the GM's forms."""

from decimal import Decimal

from campaign.models import Campaign, Weapon
from campaign.services import writing
from combat.engine.play import play
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.services import characters
from combat.services.fights import Submission, perform


class Loaded:
    """Every die shows the same face, so it does not matter who is rolled for first."""

    def __init__(self, face):
        self.face = face

    def choice(self, faces):
        return min(self.face, faces[-1])


def change(table, do):
    perform(Submission(Campaign.objects.get(slug=table.slug), table.number, "gm"), do)


def by_gm(table, kind, actor, face=2, **values):
    """`target` and `vehicle` are labels."""
    values |= {name: table[values[name]].number for name in ("target", "vehicle") if name in values}
    intent = kind(actor=table[actor].number, overrule=True, **values)
    change(table, lambda fight: play(fight, intent, Dice(rng=Loaded(face))))


def set_row(table, label, **values):
    def do(fight):
        fight.set(fight.figure(table[label].number), **values)
        fight.say("The GM sets the stage.", secret=True)

    change(table, do)


def set_sheet(table, label, **values):
    character = table.character(label)
    writing.edit(Campaign.objects.get(slug=table.slug), character, values)


def arm(table, label, name):
    """Returns the weapon's number."""
    campaign = Campaign.objects.get(slug=table.slug)
    item = Weapon.living(campaign).get(name=name)
    characters.change_sheet(campaign, table.character(label), "gm", characters.equipping(item))
    return table[label].sheet.weapons[-1].number


def armed_truck(table, hull=3, structure=20):
    """Beside Vasquez."""
    set_sheet(table, "Truck", hull=Decimal(hull), structure=Decimal(structure))
    set_row(table, "Truck", hex=Hex(2, 6))
    return arm(table, "Truck", "Light machine gun")

"""The raid that the engine's tests build in memory is the one that the sample stores."""

from campaign.models import Armour, Character, Weapon
from combat.rules.values import changed
from combat.store.loading import load_sheet
from combat.store.rows import item_of
from tests.engine.players import state_of
from tests.engine.raid import BOOK, TEMPLATES, raid
from tests.engine.stock import ARMOURY


def described(sheet):
    scores = (sheet.strength, sheet.dexterity, sheet.coolness, sheet.skills, sheet.hull, sheet.structure)
    return sheet.name, sheet.kind, scores, [str(piece) for piece in sheet.equipment]


def test_the_engines_raid_is_the_samples(table):
    items = [item_of(row) for model in (Weapon, Armour) for row in model.objects.all()]
    assert {item.name: changed(item, id=item.number) for item in items} == ARMOURY
    templates = (load_sheet(row, BOOK) for row in Character.objects.filter(kind="template"))
    assert sorted(map(described, templates)) == sorted(map(described, TEMPLATES.values()))

    stored, built = table.fight, raid()
    assert state_of(stored) == state_of(built)
    assert [described(figure.sheet) for figure in stored.present] == [
        described(figure.sheet) for figure in built.present
    ]
    assert stored.map.lines == built.map.lines

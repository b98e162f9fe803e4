"""Bodies, paces and natural weapons in spreadsheets."""

from campaign.models import Armour
from combat.transfer.sheets import export
from combat.transfer.sheets.columns import LAYOUTS
from tests.table import text_of
from tests.transfer.test_sheets import confirm, named, preview


def test_a_creature_is_imported_and_exported(cast):
    confirm(cast.gm, preview(cast.gm, "Name,Type,DPV,Natural\nTusks,melee,0.5,yes\n", "weapons"))
    confirm(cast.gm, preview(cast.gm, 'Name,Value,Covers\nBarding,1,"ribcage, Flank and head"\n', "armour"))
    assert named("Barding", Armour).covers == ["ribcage", "flank", "head"]
    boar = "Name,Body,Walk,Run (m),Natural weapons,Weapons\nBoar,Four legged,12,36 m,Tusks,Tusks; Knife\n"
    confirm(cast.gm, preview(cast.gm, boar))
    headings, *rows = export.table(cast.campaign, LAYOUTS["characters"])
    row = dict(zip(headings, next(row for row in rows if row[0] == "Boar"), strict=True))
    columns = ("body", "walk_m", "run_m", "natural_weapons", "weapons")
    assert [row[column] for column in columns] == ["four_legged", 12, 36, "Tusks", "Knife"]

    refused = text_of(preview(cast.gm, "Name,Body,Walk,Run\nA,dragon,,\nB,shelled,20,10\n"))
    assert "“dragon” is not one of the rules' bodies: human, four-legged, shelled, single part" in refused
    assert "Row 3, run (m): it cannot be less than the walk." in refused

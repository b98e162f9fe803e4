import json
from argparse import ArgumentParser
from typing import Any

from campaign.management import installation
from campaign.management.base import DataCommand, campaign_named, read_file
from campaign.terms import quoted
from combat.transfer.limits import MAX_SHEET_BYTES
from combat.transfer.sheets import plan
from combat.transfer.sheets.columns import LAYOUTS
from combat.transfer.sheets.reading import Options


class Command(DataCommand):
    help = "Adds and updates characters, weapons, armour or vehicles from a spreadsheet: every row, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=list(LAYOUTS), help="what the sheet lists")
        parser.add_argument("file", help="the spreadsheet, or - for standard input")
        parser.add_argument("--campaign", required=True, metavar="SLUG", help="as in the campaign's address, /c/SLUG/")
        parser.add_argument("--dry-run", action="store_true", help="print the rows as JSON, and save nothing")
        parser.add_argument("--encoding", default="", help="for a file that is not Unicode, such as cp1250")
        parser.add_argument("--sheet", default="", help="the sheet to read, if the workbook has several")
        parser.add_argument("--skill", action="append", default=[], help="a column's heading to keep as a skill")

    def handle(self, *args: Any, kind: str, file: str, dry_run: bool, **options: Any) -> None:
        data = read_file(file, MAX_SHEET_BYTES)
        installation.prepare()
        campaign = campaign_named(options["campaign"])
        chosen = Options(options["encoding"], options["sheet"], options["skill"])
        reading = plan.read_for(campaign, LAYOUTS[kind], data, chosen)
        planned = plan.make(campaign, reading) if dry_run else plan.save(campaign, reading, author="")
        remarks = [*planned.notes, *(f"Ignored: {what}" for what in reading.ignored)]
        remarks += [f"To keep {quoted(name)} as a skill, name it with --skill." for name in reading.possible_skills]
        remarks += [f"Row {step.row}: {note}" for step in planned.steps for note in step.notes]
        for remark in remarks:
            self.stderr.write(remark, style_func=str)
        if dry_run:
            self.stdout.write(json.dumps([record.as_json() for record in reading.records], indent=1))
            self.stderr.write(f"Dry run, so nothing was saved. It would be: {planned}.", style_func=str)
        else:
            self.stdout.write(f"Imported {kind}: {planned}.")

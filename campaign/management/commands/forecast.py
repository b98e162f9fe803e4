import json
from argparse import ArgumentParser
from concurrent.futures import BrokenExecutor
from typing import Any

from django.core.management import CommandError

from campaign.management import installation
from campaign.management.base import DataCommand, campaign_named
from campaign.models import Campaign
from campaign.terms import RefusedError, Tactic, sentence
from combat.engine.forecast.forecast import left_out_note
from combat.engine.state.fight import Fight
from combat.models import Encounter
from combat.services import forecasts
from combat.services.pool import cores
from combat.store.loading import load_fight
from combat.web.forecast.charts import as_json


def _fight_numbered(campaign: Campaign, number: int) -> Fight:
    encounters = {encounter.number: encounter for encounter in Encounter.living(campaign)}
    if number not in encounters:
        known = ", ".join(f"{encounter.number} ({encounter})" for encounter in encounters.values())
        raise CommandError(f"The campaign has no encounter {number}. There are: {known or 'none yet'}.")
    return load_fight(campaign, encounters[number])


class Command(DataCommand):
    help = "Plays an encounter many times from where it stands, saving nothing, and prints how it went as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", help="its slug, as in the address /c/SLUG/")
        parser.add_argument("encounter", type=int, help="its number, as in the address …/encounters/NUMBER/")
        parser.add_argument("--runs", type=int, default=forecasts.RUNS, metavar="N", help="default: %(default)s")
        parser.add_argument("--seed", type=int, default=forecasts.SEED, metavar="S", help="default: %(default)s")
        parser.add_argument(
            "--party",
            choices=[tactic.value for tactic in forecasts.PARTY_TACTICS],
            default=Tactic.SKIRMISH.value,
            help="the tactic of those of the party who are played by hand; default: %(default)s",
        )

    def handle(self, *args: Any, campaign: str, encounter: int, runs: int, seed: int, **options: Any) -> None:
        if not 1 <= runs <= forecasts.MOST_RUNS:
            raise CommandError(f"--runs must be from 1 to {forecasts.MOST_RUNS:,}.")
        installation.prepare()
        fight = _fight_numbered(campaign_named(campaign), encounter)
        try:
            tally = forecasts.whole(fight, runs, seed, cores(), Tactic(options["party"]))
        except RefusedError as refusal:
            raise CommandError(sentence(refusal)) from None
        except BrokenExecutor:
            raise CommandError("A process that was playing the forecast was stopped from outside.") from None
        except KeyboardInterrupt:
            raise CommandError("Stopped.") from None
        if note := left_out_note(fight):
            self.stderr.write(note)
        self.stdout.write(json.dumps(as_json(fight, tally, seed), ensure_ascii=False))

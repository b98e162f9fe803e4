"""The middle of the encounter screen."""

from django.utils.safestring import SafeString

from combat.engine.state.fight import Fight
from combat.web.encounter import dialogs
from combat.web.encounter.command_form import CommandForm
from combat.web.rolls.fight_form import FightRollForm
from combat.web.rolls.fight_panel import FightPanel
from combat.web.rolls.form import Data
from combat.web.summary import summary


def action(fight: Fight, asked: Data | None = None, failed: CommandForm | None = None) -> SafeString:
    """The set-up, a fresh roll form or the summary, depending on the encounter's status."""
    if fight.encounter.ended:
        return dialogs.render("encounter/summary.html", fight, **summary.for_gm(fight))
    if not (fight.encounter.running and fight.present):
        map_form = dialogs.map_form(fight, failed, "-setup")
        return dialogs.render("encounter/setup.html", fight, map_form=map_form, **dialogs.adding(fight, failed))
    return FightPanel(FightRollForm.fresh(fight, asked or Data())).drawn(fight, touched=bool(asked))

"""The middle of the encounter screen."""

from django.utils.safestring import SafeString

from combat.engine.actions.attack import Attack
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.tactics.tactics import is_on_tactics
from combat.store.log import entries_of
from combat.web.encounter import dialogs
from combat.web.encounter.command_form import CommandForm
from combat.web.rolls.fight_form import FightRollForm
from combat.web.rolls.fight_panel import FightPanel
from combat.web.rolls.form import Data, as_data
from combat.web.summary import summary


def action(fight: Fight, asked: Data | None = None, failed: CommandForm | None = None) -> SafeString:
    """The set-up, a fresh roll form or the summary, depending on the encounter's status."""
    if fight.encounter.ended:
        return dialogs.render("encounter/summary.html", fight, **summary.for_gm(fight))
    if not (fight.encounter.running and fight.present):
        map_form = dialogs.map_form(fight, failed, "-setup")
        return dialogs.render("encounter/setup.html", fight, map_form=map_form, **dialogs.adding(fight, failed))
    return FightPanel(FightRollForm.fresh(fight, asked or Data())).drawn(fight, touched=bool(asked))


def as_undone(fight: Fight) -> SafeString | None:
    """The form for the attack that Undo has just taken back, so that rolling again never hits someone else."""
    entry = entries_of(fight).filter(number__in=fight.encounter.redo[-1:], kind=EntryKind.ROLL).first()
    chosen, up = entry.story.intent if entry else {}, fight.up
    if up is None or up.number != chosen.get("actor") or not chosen.get("target") or is_on_tactics(up):
        return None
    asked = Data(as_data({"kind": chosen["kind"], "target": chosen["target"]}))
    form = FightRollForm.fresh(fight, asked)
    return FightPanel(form).drawn(fight) if isinstance(form.intent, Attack) else None

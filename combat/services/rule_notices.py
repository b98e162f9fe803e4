"""How a change of rulebook affects the running fights that use it."""

from django.db.models import QuerySet

from campaign.services.writing import writing
from combat import models
from combat.engine.state.fight import Fight
from combat.rulebook.changes import differences, in_brief
from combat.rules.tables import Rulebook
from combat.services.notices import Fate, fates, give_notice, running
from combat.store.loading import load_fight

_MOST_CHANGES_TOLD = 8


def reached(record: models.Rulebook) -> QuerySet[models.Encounter]:
    return running([record.campaign] if record.campaign else models.Rulebook.followers())


def _fates(fight: Fight, before: Rulebook, after: Rulebook) -> list[Fate]:
    return fates(
        fight,
        before=lambda figure: figure.sheet.varied(book=before).fallen,
        after=lambda figure: figure.sheet.varied(book=after).fallen,
    )


def casualties(record: models.Rulebook, book: Rulebook) -> list[str]:
    """A sentence for each figure that `book` would kill, knock out or revive."""
    sentences = []
    for encounter in reached(record):
        fight = load_fight(encounter.campaign, encounter)
        for fate in _fates(fight, fight.book, book):
            if record.campaign is None:
                # No names, since the site's administrator may be a player in that fight.
                return ["In a running encounter, a wounded figure would fall, die or come round."]
            sentences.append(f"In “{encounter.name}”, {fate.figure.label} would be {fate.state}.")
    return sentences


def tell_fights(record: models.Rulebook, before: Rulebook, after: Rulebook, author: str) -> None:
    """Call it outside any `writing` of these campaigns, whose counters would overwrite those of the new entries."""
    # Players read the notice.
    secret = before.secret_conditions | after.secret_conditions
    changes = differences(before.without_conditions(secret), after.without_conditions(secret))
    if not changes:
        return
    subject = "The rules change" if record.campaign else "The site's rules change"
    what = f"{subject}. {in_brief(changes, _MOST_CHANGES_TOLD)}."
    for found in reached(record):
        with writing(found.campaign) as locked:
            # The encounter may have ended while this waited for the lock.
            if encounter := running([locked]).filter(pk=found.pk).first():
                fight = load_fight(locked, encounter)
                give_notice(fight, author, what, _fates(fight, before, after))

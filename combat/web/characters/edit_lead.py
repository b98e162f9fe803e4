from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from campaign.models import Campaign
from combat.models import Combatant
from combat.services import reach


def edit_lead(campaign: Campaign, words: str, places: QuerySet[Combatant]) -> SafeString | str:
    """The text under an edit page's heading, with a warning if running fights are affected."""
    if reached := reach.by_fight(places):
        return render_to_string("campaign/edit_lead.html", {"campaign": campaign, "words": words, "reached": reached})
    return words

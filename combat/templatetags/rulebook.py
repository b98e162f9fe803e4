from django import template

from campaign.models import Campaign
from combat.forms.table_edit import TableEdit
from combat.rulebook.catalogue import TABLES
from combat.rulebook.store import record_for

register = template.Library()


@register.simple_tag
def rulings_of(campaign: Campaign) -> TableEdit:
    """The rulings form, for a page whose view knows nothing of rulebooks."""
    return TableEdit(record_for(campaign), TABLES["rulings"])

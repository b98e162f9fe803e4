from django import template

from campaign import access
from campaign.models import Campaign, User
from combat.transfer.copying import sending

register = template.Library()
register.filter("can_be_sent", sending.can_be_sent)


@register.filter
def runs_other_than(user: User, campaign: Campaign) -> bool:
    return bool(access.others_run_by(user, campaign))

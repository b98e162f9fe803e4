from django import template

from campaign.access import Seat
from combat.web.live.editions import BY_ROUTE

register = template.Library()


@register.simple_tag(takes_context=True)
def page_edition(context: template.RequestContext) -> str:
    """The page's content hash, which triggers a reload when it changes. Empty for a page without one."""
    match = context.request.resolver_match
    draw = BY_ROUTE.get(match.url_name or "") if match else None
    if draw is None:
        return ""
    return draw(Seat(context["user"], context["campaign"], context["is_gm"]))["edition"]

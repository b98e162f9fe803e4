"""Lets any page of a campaign hold Say or roll, without its view having to know."""

from django import template
from django.template import Context

from campaign.access import Seat
from campaign.views.pages import for_template
from combat.web.chat.parts import chat_parts

register = template.Library()


@register.simple_tag(takes_context=True)
def chat_for_page(context: Context, in_a_fight: bool = False) -> dict[str, str]:
    return for_template(chat_parts(Seat(context["user"], context["campaign"], context["is_gm"]), in_a_fight))

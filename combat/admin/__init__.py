"""Django's admin, opened to GMs: the rule tables, and the logs to read."""

from combat.admin.entries import EntryAdmin
from combat.admin.rulebooks import RulebookAdmin
from combat.admin.site import site
from combat.models import Entry, Rulebook

site.register(Rulebook, RulebookAdmin)
site.register(Entry, EntryAdmin)

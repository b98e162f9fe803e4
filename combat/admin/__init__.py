"""Django's admin, opened to GMs: editable rule tables and read-only logs."""

from campaign.admin import AccountAdmin
from campaign.models import User
from combat.admin.entries import EntryAdmin
from combat.admin.rulebooks import RulebookAdmin
from combat.admin.site import site
from combat.models import Entry, Rulebook

site.register(User, AccountAdmin)
site.register(Rulebook, RulebookAdmin)
site.register(Entry, EntryAdmin)

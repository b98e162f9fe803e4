"""Django's sessions and accounts, read with prepared queries since every request reads both."""

from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.models import User
from campaign.models.prepared import Given, Prepared

_CURRENT = Prepared(Session.objects.filter(pk=Given("key"), expire_date__gt=Given("now")).values_list("session_data"))
_ACTIVE = Prepared(User.objects.filter(pk=Given("pk"), is_active=True))


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _ACTIVE.first(pk=user_id)


class SessionStore(db.SessionStore):
    """It keeps the name of Django's, which salts what is stored."""

    def load(self) -> dict[str, Any]:
        found = _CURRENT.values(key=self.session_key, now=timezone.now())
        # Django's own way also forgets a key that is unknown or has expired.
        session: dict[str, Any] = self.decode(found[0][0]) if found else super().load()
        # Version 1 signed in with Django's backend, and an upgrade signs nobody out.
        if session.get(BACKEND_SESSION_KEY) == "django.contrib.auth.backends.ModelBackend":
            session[BACKEND_SESSION_KEY] = f"{__name__}.Backend"
        return session

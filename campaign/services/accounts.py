"""Creates accounts, including the first administrator, and resets passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from campaign.models import User
from campaign.models.campaign import new_token


def _token_file() -> Path:
    return Path(settings.DATA_FOLDER) / "setup-token"


def setup_token() -> str | None:
    """The secret of the link that creates the administrator, while there is no account."""
    if User.objects.exists():
        return None
    if not _token_file().exists():
        _token_file().touch(mode=0o600)
        _token_file().write_text(new_token())
    return _token_file().read_text()


def opens_setup(token: str) -> bool:
    try:
        expected = _token_file().read_text()
    except FileNotFoundError:
        return False
    return bool(expected) and constant_time_compare(token, expected) and not User.objects.exists()


@contextmanager
def naming() -> Iterator[None]:
    """A transaction in which no other request can take a user name."""
    with transaction.atomic():
        # Any row that is sure to exist serves as the lock.
        ContentType.objects.select_for_update().get(app_label="campaign", model="user")
        yield


def create(user: User) -> bool:
    """False if the name was taken after the form had checked it."""
    with naming():
        if user.name_is_taken():
            return False
        user.save()
    return True


def create_administrator(token: str, user: User) -> bool:
    with naming():
        if not opens_setup(token):
            return False
        user.is_staff = user.is_superuser = True
        user.save()
        transaction.on_commit(lambda: _token_file().unlink(missing_ok=True))
    return True


def replace_password(user: User, old_hash: str) -> bool:
    """Stores the password that `user` has been given. False if another request has changed it first."""
    unchanged = User.objects.filter(pk=user.pk, password=old_hash)
    return bool(unchanged.update(password=user.password, last_login=timezone.now()))

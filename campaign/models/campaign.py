import secrets
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter

from campaign.models import fields
from campaign.names import identity
from campaign.terms import NAME_LENGTH


def new_token() -> str:
    return secrets.token_urlsafe(16)


NAME_TAKEN = "Someone already has that user name, perhaps with other capitals."


class Accounts(UserManager["User"]):
    def called(self, name: str) -> "User | None":
        """Finds a user case-insensitively. An older site may hold both pedro and Pedro, so an exact match wins."""
        wanted = identity(name)
        # Compared in Python, since SQLite folds case only for ASCII.
        spellings = self.order_by("pk").values_list("username", flat=True)
        alike = [spelling for spelling in spellings if identity(spelling) == wanted]
        if not alike:
            return None
        return self.filter(username=name if name in alike else alike[0]).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        """Used by sign-in and by `createsuperuser`."""
        user = self.called(username or "")
        if user is None:
            raise User.DoesNotExist
        return user


class User(AbstractUser):
    objects: ClassVar[Accounts] = Accounts()

    def name_is_taken(self) -> bool:
        """An unchanged name is always allowed, even if an older account differs from it only in case."""
        if User.objects.filter(pk=self.pk, username=self.username).exists():
            return False
        others = User.objects.exclude(pk=self.pk).values_list("username", flat=True)
        return identity(self.username) in map(identity, others)

    def clean(self) -> None:
        super().clean()
        if self.name_is_taken():
            raise ValidationError({"username": NAME_TAKEN})


class PlayersAct(models.TextChoices):
    FREELY = "freely", "Act freely"
    APPROVED = "approved", "Act once the GM approves"
    WATCH = "watch", "Only watch"


class PlayersEdit(models.TextChoices):
    FREELY = "freely", "Edit freely"
    APPROVED = "approved", "Edit once the GM approves"
    NEVER = "never", "Cannot edit"


class Campaign(models.Model):
    SHAPES: ClassVar[dict[str, TypeAdapter[Any]]] = {"stock_settled": TypeAdapter(list[str])}

    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField(max_length=60, unique=True)
    description = fields.notes(help_text="Every member can read this.")
    gm_notes = fields.notes("GM notes", help_text="Players never see these.")
    players_act = models.CharField(max_length=10, choices=PlayersAct.choices, default=PlayersAct.FREELY)
    players_type_dice = models.BooleanField(default=True)
    players_edit = models.CharField(max_length=10, choices=PlayersEdit.choices, default=PlayersEdit.APPROVED)
    # Otherwise they choose their equipment from the stock items, since the GM's own may be secrets.
    players_see_armoury = models.BooleanField(default=False)
    # The names of newer stock items that the GM has accepted or declined, which are not offered again.
    stock_settled = models.JSONField(default=list, blank=True, editable=False)
    # The secret in the link to the table's screen, while there is one.
    screen_token = models.CharField(max_length=32, null=True, blank=True, unique=True, editable=False)
    # The cache version: random, and replaced by every write. Unlike a counter, it cannot repeat after a restore.
    stamp = models.CharField(max_length=32, default=new_token)
    # The same for messages, pings, handouts and who is connected, which change no fight.
    chat_stamp = models.CharField(max_length=32, default=new_token, editable=False)
    # The last number given to each kind of row.
    counters = models.JSONField(default=dict, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.slug])


class Role(models.TextChoices):
    GM = "gm", "GM"
    PLAYER = "player", "Player"


class Membership(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role.choices)
    # When one of the member's pages was last known to be open. None once none is.
    seen_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.campaign}"


class Invitation(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.campaign}"


class Receipt(models.Model):
    """A form's idempotency key and its result, so that a repeated post has no second effect."""

    token = models.CharField(max_length=64, primary_key=True)
    answer = models.TextField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    is_new = True

    def __str__(self) -> str:
        return self.token

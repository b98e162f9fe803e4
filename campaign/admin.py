"""Accounts, for site administrators alone."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import BaseUserCreationForm
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from campaign import access
from campaign.models import User
from campaign.names import sort_key
from campaign.services import accounts, members


class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "is_active", "is_superuser")
    list_filter = ()
    search_fields = ("username",)
    sortable_by = ()
    # Nothing reads groups, permissions or the staff flag: membership decides what a user may do.
    fieldsets = ((None, {"fields": ("username", "is_active", "is_superuser")}),)
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2")}),)
    add_form = BaseUserCreationForm
    add_form_template = None

    def get_urls(self) -> list[URLPattern]:
        # Passwords are reset by a link, from the app's own page.
        return admin.ModelAdmin.get_urls(self)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        # Keeps the last administrator from locking themselves out.
        return ("is_active", "is_superuser") if obj == request.user else ()

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        names = sorted(User.objects.values_list("username", flat=True), key=sort_key)
        return [Case(*(When(username=name, then=place) for place, name in enumerate(names))).asc()]

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with accounts.naming():
            return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        switched_off = "is_active" in form.changed_data and not obj.is_active
        members.account_changed(obj, switched_off)
        if switched_off and obj.memberships.exists():
            self.message_user(
                request, f"In the campaigns of {obj}, invitations and links to the table's screen are void."
            )

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Users"})

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return access.user_of(request).is_superuser

    has_add_permission = has_change_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a GM could leave a campaign without one, so an account is deactivated instead.
        return False

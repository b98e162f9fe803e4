"""Accounts, for site administrators alone."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from campaign import access


class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "is_active", "is_superuser")
    list_filter = ()
    search_fields = ("username",)
    sortable_by = ()
    # Nothing reads groups, permissions or the staff flag: membership decides what a user may do.
    fieldsets = ((None, {"fields": ("username", "is_active", "is_superuser")}),)
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2")}),)
    add_form = UserCreationForm
    add_form_template = None

    def get_urls(self) -> list[URLPattern]:
        # Passwords are reset by a link, from the app's own page.
        return admin.ModelAdmin.get_urls(self)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        # So that the last administrator cannot lock himself out.
        return ("is_active", "is_superuser") if obj == request.user else ()

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Users"})

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return access.user_of(request).is_superuser

    has_add_permission = has_change_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a GM would strand his campaigns. An account is switched off instead.
        return False

"""A read-only admin for the logs of the GM's campaigns."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.html import format_html, format_html_join

from campaign.names import by_name
from combat.admin.site import campaigns_run
from combat.knowledge.visibility import EntryView
from combat.models import Entry
from combat.web.log.narration import card_for


class CampaignFilter(admin.SimpleListFilter):
    title = parameter_name = "campaign"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(campaign.slug, campaign.name) for campaign in by_name(campaigns_run(request))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Entry]) -> QuerySet[Entry]:
        if self.value() is None:
            return queryset
        if self.value() not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(campaign__slug=self.value())


class EntryAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("when", "fight", "told")
    list_filter = (CampaignFilter,)
    list_select_related = ("encounter",)
    list_per_page = 50
    sortable_by = ()
    ordering = ("-pk",)
    show_facets = admin.ShowFacets.NEVER
    fields = ("campaign_name", "fight", "turn", "when", "author", "told", "arithmetic")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        return Entry.objects.filter(campaign__in=campaigns_run(request), encounter__deleted_at=None)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if entry := super().get_object(request, object_id, from_field):
            return entry
        raise Http404

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == CampaignFilter.parameter_name

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": "Log entries"})

    def has_view_permission(self, request: HttpRequest, obj: Entry | None = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Entry | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Entry | None = None) -> bool:
        return False

    @admin.display(description="Campaign")
    def campaign_name(self, entry: Entry) -> str:
        return entry.campaign.name

    @admin.display(description="Encounter")
    def fight(self, entry: Entry) -> str:
        return entry.encounter.name

    @admin.display(description="Time (UTC)")
    def when(self, entry: Entry) -> str:
        return f"{entry.created_at:%d %b %Y, %H:%M}"

    @admin.display(description="What happened")
    def told(self, entry: Entry) -> str:
        return format_html("<s>{}</s> (struck out)" if entry.struck else "{}", card_for(EntryView.for_gm(entry)))

    @admin.display(description="Arithmetic")
    def arithmetic(self, entry: Entry) -> str:
        return format_html_join("", "<p>{}</p>", ((line,) for line in card_for(EntryView.for_gm(entry)).sums)) or "None"

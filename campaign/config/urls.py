from django.urls import include, path

from combat.admin.site import site

urlpatterns = [
    path("", include("campaign.views.urls")),
    path("", include("combat.web.urls")),
    path("admin/", site.urls),
]

handler404 = "combat.web.live.views.not_found"

from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("campaign.views.urls")),
    path("", include("combat.views.urls")),
    path("admin/", admin.site.urls),
]

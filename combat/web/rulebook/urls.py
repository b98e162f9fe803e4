from django.urls import path

from combat.web.rulebook import settings_views as settings
from combat.web.rulebook import views as rulebook

urlpatterns = [
    path("rules/", rulebook.site_reference, name="site_reference"),
    path("c/<slug:slug>/rules/", rulebook.reference, name="rules_reference"),
    path("c/<slug:slug>/rulings/", rulebook.rulings, name="rulings"),
    path("c/<slug:slug>/settings/", settings.edit, name="campaign_settings"),
    path("c/<slug:slug>/house-rules/", rulebook.house_rules, name="house_rules"),
]

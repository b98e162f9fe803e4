"""Prepared statements give and store what Django's own would."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.contrib.sessions.backends import db as djangos_sessions
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.config.sessions import SessionStore
from campaign.models import Campaign, CarriedWeapon, Character, User, Wound
from campaign.models.prepared import Given, Prepared, insert, update
from combat.models import Encounter


def fields_of(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


@pytest.mark.parametrize("model", [Campaign, Character, Encounter])
def test_a_row_is_read_as_django_reads_it(cast, model):
    by_key = Prepared(model.objects.filter(pk=Given("pk")))
    for row in model.objects.all():
        assert fields_of(by_key.first(pk=row.pk)) == fields_of(row)
    assert by_key.first(pk=0) is None


@pytest.mark.parametrize(
    ("names", "found"),
    [(set(), []), ({"Okafor"}, ["Okafor"]), ({"Okafor", "Vasquez", "%s", "' OR ''='"}, ["Okafor", "Vasquez"])],
)
def test_a_set_of_any_size_is_a_list_of_values(cast, names, found):
    named = Character.objects.filter(number__gt=0, name__in=Given("names"), campaign=Given("campaign"))
    query = Prepared(named.order_by("name").values_list("name"))
    assert query.values(names=names, campaign=cast.campaign.pk) == [(name,) for name in found]


def test_an_update_writes_the_named_fields_of_the_named_rows(cast):
    first, second, third = CarriedWeapon.objects.order_by("pk")[:3]
    first.character, first.deleted_at, first.spare, first.rounds = third.character, timezone.now(), None, 987
    names = ["character_id", "deleted_at", "spare"]
    expected = [fields_of(second) | {name: getattr(first, name) for name in names}, fields_of(third)]
    update(first, names, [second.pk])
    assert [fields_of(CarriedWeapon.objects.get(pk=row.pk)) for row in (second, third)] == expected

    encounter = Encounter.objects.get()
    encounter.hex_m, encounter.terrain = Decimal("0.61"), {"1,2": "wall"}
    update(encounter, ["hex_m", "terrain"], [encounter.pk])
    assert fields_of(Encounter.objects.get()) == fields_of(encounter)


def test_an_insert_stores_every_field_and_refers_to_a_row_that_was_saved_meanwhile(cast):
    character = Character(
        campaign=cast.campaign, number=900, name="Ngata", skills={"Medical": 2}, mass_kg=Decimal("71.5")
    )
    wound = Wound(campaign=cast.campaign, number=900, character=character, location="leg", level="light", shock=1)
    for row in (character, wound):
        insert(row)
        assert fields_of(type(row).objects.get(number=900)) == fields_of(row)
    assert wound.character_id == character.pk


def test_a_sign_in_by_version_1_lasts_until_the_account_is_switched_off(cast):
    assert Session.objects.get(pk=cast.gm.session.session_key).get_decoded()["_auth_user_backend"].startswith("django.")
    assert cast.gm.get("/c/demo/").status_code == 200
    User.objects.filter(username="gm").update(is_active=False)
    assert cast.gm.get("/c/demo/").url.startswith("/accounts/login/")


def test_a_session_that_django_stored_is_read_until_it_expires(db):
    stored = djangos_sessions.SessionStore()
    stored["said"] = "hello"
    stored.create()
    assert SessionStore(stored.session_key)["said"] == "hello"

    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    expired = SessionStore(stored.session_key)
    assert (expired.load(), expired.session_key) == ({}, None)

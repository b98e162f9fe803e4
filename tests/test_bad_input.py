"""Every form, with every field in turn empty, huge, negative, not a number or holding NUL: never a 500."""

import re
from collections import defaultdict
from unittest.mock import patch

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import BaseForm
from django.utils.datastructures import MultiValueDict

from campaign.models import Invitation
from campaign.services import accounts
from combat.rules.terms import Kind
from combat.web.encounter.commands import COMMANDS
from tests.conftest import signed_in
from tests.server import form_values

pytestmark = pytest.mark.postgresql

BAD = ["", "9" * 30, "x" * 30_000, "-1", "1e999", "a\0b"]
FIGHT = "/c/demo/encounters/1/"
# These decide which fields a roll form has, so they are read before any field is.
SHAPING = ("kind", "actor", "target", "weapon")


def form_fields(request):
    """The fields of the forms that a request validates, by name."""
    with patch.object(BaseForm, "full_clean", autospec=True, side_effect=BaseForm.full_clean) as cleaned:
        request()
    forms = (call.args[0] for call in cleaned.call_args_list)
    return {name: field for form in forms if form.is_bound for name, field in form.fields.items()}


def reading(field, value):
    """What a field makes of a value. Every value that it refuses leaves the rest of the form in the same state."""
    try:
        return repr(field.clean(field.widget.value_from_datadict(MultiValueDict({"name": [value]}), {}, "name")))
    except ValidationError:
        return None


def batter(send, url, good, names=None):
    """Sends each bad value in each field by itself, except that values which a field reads alike share requests."""

    def attempt(values):
        # Taken back, so that every request meets the same state.
        with transaction.atomic():
            assert send(url, values).status_code < 500
            transaction.set_rollback(True)

    attempt({})
    fields, alike = form_fields(lambda: attempt(good)), defaultdict(dict)
    for name in good if names is None else names:
        field, readings = None if name in SHAPING else fields.get(name), set()
        for bad in BAD:
            read = reading(field, bad) if field else bad
            if read in readings:
                alike[bad][name] = bad
            else:
                attempt(good | {name: bad})
            readings.add(read)
    for values in alike.values():
        attempt(good | values)


def fields_on(response):
    assert response.status_code == 200
    return set(re.findall(r'<(?:input|select|textarea|button)[^>]* name="([^"]+)"', response.content.decode()))


@pytest.mark.long
@pytest.mark.parametrize(
    "url",
    [
        *("/campaigns/new/", "/accounts/password/", "/accounts/people/", "/accounts/login/"),
        *("/c/demo/settings/", "/c/demo/characters/5/edit/", "/c/demo/characters/new/", "/c/demo/carried/1/"),
        *("/c/demo/weapons/new/", "/c/demo/armour/1/", "/c/demo/encounters/new/", FIGHT + "edit/"),
    ],
)
def test_page_forms(cast, url):
    type(cast.gm.user).objects.filter(username="gm").update(is_superuser=True)
    good = {"name": "Name", "covers": "leg", "username": "gm", "password": "wrong"}
    batter(cast.gm.post, url, good, sorted(fields_on(cast.gm.get(url))))


@pytest.mark.parametrize(
    ("path", "good"),
    [
        ("members/invitation/", {"hours": 1}),
        ("members/1/", {"role": "gm"}),
        ("characters/5/give/", {"owner": ""}),
        ("characters/5/equipment/", {"give": "weapon:1"}),
        ("characters/5/equipment/", {"take": "wound:1"}),
        ("characters/5/notes/", {"text": "a", "seen": "b"}),
        ("say/", {"text": "/roll d6", "to": "all", "token": "a"}),
        ("encounters/1/ping/", {"column": 1, "row": 1}),
        ("handouts/new/", {"name": "a", "text": "b", "seen": "c"}),
        ("encounters/1/duplicate/", {"token": "a"}),
    ],
)
def test_buttons(cast, path, good):
    batter(cast.gm.post, f"/c/demo/{path}", good)


def test_sign_up_forms(client, db):
    good = {"username": "new", "password1": "a long password", "password2": "a different one"}
    batter(client.post, f"/setup/{accounts.setup_token()}/", good)
    gm = signed_in("gm")
    gm.post(gm.post("/campaigns/new/", {"name": "A"}).url + "members/invitation/", {"hours": 1})
    batter(client.post, f"/join/{Invitation.objects.get().token}/", good)


@pytest.mark.long
def test_commands(table):
    good = {"fighter": 1, "arm": table["Vasquez"].in_hand.number, "number": 1, "index": 0, "name": "x", "text": "x"}
    good |= {"side": "party", "movement": "running", "template": 1, "count": 1, "size_m": 1, "speed_m": 1, "label": "x"}
    good |= {"level": "light", "location": "leg", "mq": 5, "dam": 0, "value": 1, "covers": "leg", "modifier": 1}
    good |= {
        "applies": "rolls",
        "columns": 5,
        "rows": 5,
        "hex_m": 1,
        "places": "1,1",
        "revision": table.encounter.revision,
    }
    for name, (_, fields, *_) in COMMANDS.items():
        # Every command has the same field for its figure, but for "clear", where it is optional.
        names = [field for field in fields if field != "fighter" or name in ("call", "clear")]
        batter(table.client.post, f"{FIGHT}do/{name}/", good, names)
    batter(
        table.client.post,
        f"{FIGHT}do/service/",
        good | {"typed": 1, "dialog": 1, "mq": 0},
        ["dialog", "arm", "token", "revision"],
    )
    batter(table.client.get, f"{FIGHT}log/", {"figure": 1, "page": 1})
    batter(table.client.get, f"{FIGHT}form/", {"actor": 1, "kind": "fire", "target": 4, "keep": 1})


# The kinds that are left out have the same fields as one of these.
_CALCULATED = (Kind.FIRE, Kind.AREA_FIRE, Kind.BLAST, Kind.MELEE, Kind.COLLISION, Kind.CROSSING)


@pytest.mark.long
@pytest.mark.parametrize(
    ("page", "kind"),
    [
        *((FIGHT, kind) for kind in (*_CALCULATED, Kind.TASK)),
        *(("/calculator/", kind) for kind in _CALCULATED),
    ],
)
def test_roll_forms(cast, page, kind):
    shown = cast.gm.get(page + "form/", {"kind": kind})
    good = form_values(shown.content.decode()) | {"auto": "", "mode": "dice"}
    ticks = set(re.findall(r'type="checkbox" id="f-(\w+)"', shown.content.decode()))
    # The fields that it shares with aimed fire are read by the same code.
    shared = set() if kind == Kind.FIRE else fields_on(cast.gm.get(page + "form/", {"kind": Kind.FIRE}))
    batter(cast.gm.post, page + "roll/", good, sorted(fields_on(shown) - ticks - shared | {"die-attack-0", "entry"}))
    batter(cast.gm.post, page + "roll/", good | {"mode": "roll"}, ["waived", "own_attacker_label", "die-attack-9"])

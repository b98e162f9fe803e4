"""An archive is either refused whole, or makes a campaign in which every page, undo and roll works."""

import json
import os
import random
from functools import reduce
from operator import getitem

import pytest
from django.db import transaction

from combat.engine.state.entry import EntryKind
from combat.models import Combatant, Encounter
from combat.transfer.archive import importing, schema
from combat.transfer.limits import UnusableError
from tests.table import Table
from tests.transfer.test_fixtures import FIXTURES

ARCHIVE = (FIXTURES / f"version-{schema.VERSION}.json").read_text()
LOG = json.loads(ARCHIVE)["log"]
ROLL, COLLISION = (
    next(place for place, entry in enumerate(LOG) if (entry["payload"]["situation"] or {}).get("kind") == kind)
    for kind in ("fire", "collision")
)
GONE = object()


def altered(path, value):
    document = json.loads(ARCHIVE)
    holder = reduce(getitem, path[:-1], document)
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return json.dumps(document).encode()


def effect(*parts):
    return ("log", 0, "effects"), [list(parts)]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("wounds",), GONE, "“wounds” is missing"),
        (("users",), [], "does not know: “users”"),
        (("campaign", "name"), "", "campaign, name"),
        (("campaign", "slug"), "../admin", "campaign, slug"),
        (("characters", 1, "strength"), 100, "In characters, row 2, strength: “100” is not allowed"),
        (("characters", 1, "strength"), "10", "is not a whole number"),
        (("characters", 1, "mass_kg"), "NaN", "row 2, mass_kg"),
        (("characters", 1, "name"), "a\0b", "NUL"),
        (("characters", 1, "name"), "\ud800", "half of a character"),
        (("characters", 1, "notes"), "x" * 20_001, "at most 20000 characters"),
        (("characters", 1, "owner"), 1, "“owner” is not a known field"),
        (("characters", 1, "coolness"), GONE, "“coolness” is missing"),
        (("characters", 1, "number"), 1, "used twice"),
        (("characters", 1, "number"), 2**31, "out of range"),
        (("characters", 1, "skills"), {"Melee": "2"}, "skills: at “Melee”"),
        (("characters", 1, "deleted_at"), "0001-01-01T00:00:00+05:00", "is not a time"),
        (("wounds", 0, "character"), 999, "there is no number 999 in characters"),
        (("wounds", 0, "shock"), 1_000_000, "wounds add up"),
        (("combatants", 0, "weapon"), 999, "no number 999 in carried_weapons"),
        (("combatants", 0, "hex"), [-1, 3], "not on any map"),
        (("combatants", 0, "actions", 0, "state"), GONE, "an action must have exactly"),
        (("encounters", 0, "up"), [999, 0], "no number 999 in combatants"),
        (("encounters", 0, "redo"), [999], "no number 999 in log"),
        (("encounters", 4, "status"), "running", "already in a running encounter"),
        (("house_rules", 1, "tables", "fumbles"), [], "In house_rules, row 2"),
        (("log", ROLL, "payload", "result"), None, "only a roll"),
        (("log", ROLL, "payload", "result", "hits", 0, "damage"), "1e999999", "damage is out of range"),
        (("log", ROLL, "payload", "situation", "attacker", "key"), 1, "belongs to another encounter"),
        (("log", COLLISION, "payload", "result", "impacts"), [], "has an impact on each"),
        (*effect("user:1", "is_superuser", False, True), "names nothing that a log can change"),
        (*effect("character:1", "campaign_id", 1, 2), "cannot change “campaign_id”"),
        (*effect("character:999", "strength", 1, 2), "no number 999"),
        (*effect("character:1", "strength", "strong", 2), "“strength” of character:1"),
        (*effect("encounter:1", "terrain.x", "wall", None), "“terrain.x” of encounter:1"),
        (*effect("encounter:2", "status", "running", "ended"), "belongs to another encounter"),
    ],
    ids=lambda part: ".".join(map(str, part)) if isinstance(part, tuple) else "",
)
def test_an_invalid_archive_is_refused_with_its_place_and_cause(path, value, cause):
    with pytest.raises(UnusableError) as refusal:
        importing.read(altered(path, value))
    assert cause in str(refusal.value)


def test_an_encounter_over_the_limit_is_refused():
    combatants = json.loads(ARCHIVE)["combatants"]
    planned = next(row for row in combatants if row["encounter"] == 4)
    crowd = [planned | {"number": 1000 + extra} for extra in range(300)]
    with pytest.raises(UnusableError, match="at most 300 figures"):
        importing.read(altered(("combatants",), combatants + crowd))


def places(value, path=()):
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, inner in inside:
        yield (*path, key), inner
        yield from places(inner, (*path, key))


def mutations(seed):
    """One change to a random place, drawn so that each kind of place is as likely as any other."""
    rng, kinds = random.Random(seed), {}
    for path, value in places(json.loads(ARCHIVE)):
        kinds.setdefault(tuple(key for key in path if str(key).isidentifier()), []).append((path, value))
    # What the pages compute with, rather than only print.
    weights = [1 if "situation" in kind or "tables" in kind else 20 if "effects" in kind else 5 for kind in kinds]
    while True:
        alike = rng.choices(list(kinds.values()), weights)[0]
        path, _ = rng.choice(alike)
        others = [rng.choice(alike)[1] for _ in range(6)]
        yield path, rng.choice([GONE, None, True, 0, -1, 1, 99, 99_999_999, 1.5, "", "0", " ", [], {}, *others])


def exercise(cast, campaign):
    """The test client raises whatever a view does."""
    campaign.memberships.create(user=cast.player.user, role="player")
    first = Combatant.objects.filter(campaign=campaign).earliest("number").character
    first.owner = cast.player.user
    first.save()
    for page in ("", "armoury/", "deleted/", "rules/", "transfer/characters.csv", f"characters/{first.number}/"):
        assert cast.gm.get(f"/c/{campaign.slug}/{page}").status_code in (200, 404)
    encounters = list(Encounter.living(campaign))
    planned = [encounter for encounter in encounters if encounter.status == "planned"]
    for encounter in encounters if THOROUGH else [one for one in encounters if one not in planned[1:]]:
        table = Table(cast.gm, campaign.slug, encounter.number)
        for client in (cast.gm, cast.player):
            client.get(table.url)
            client.get(f"{table.url}log.md")
        if not encounter.running:
            table.do("undo", status=None)
        else:
            for entry in encounter.entries.filter(kind=EntryKind.ROLL, struck=False).order_by("-number")[:2]:
                if cast.gm.get(f"{table.url}reopen/{entry.number}/").status_code == 200:
                    table.roll(entry=entry.number, status=None)
            if b'id="roll"' in cast.gm.get(f"{table.url}form/").content:
                table.roll(status=None)
            for command in ("next", "end", *["undo"] * (25 if THOROUGH else 8), "redo"):
                table.do(command, status=None)


# For a longer search: KNOCKDOWN_FUZZ=500 python manage.py test tests/transfer/test_damaged_archives.py
THOROUGH = int(os.environ.get("KNOCKDOWN_FUZZ", "0"))


ODD = {
    "statuses": {"encounters": {"status": "ended"}},
    "no turn": {"encounters": {"up": None, "count": None, "turn": 0}, "combatants": {"actions": []}},
    "another's weapon": {"combatants": {"weapon": 1, "second_weapon": 1, "two_weapons": True}},
    "nobody acts": {"combatants": {"role": "object"}},
    "zeros": {
        "weapons": {"range_m": "0", "dpv": "0", "afv": "1", "area_range_m": None},
        "characters": {"mass_kg": "0", "height_m": "0", "coolness": 0, "skills": {}},
        "encounters": {"map_number": 0, "rows": 0, "range_m": "0"},
        "combatants": {"hex": [99, 99], "label": " "},
        "wounds": {"level": "none"},
    },
    "all struck": {"log": {"struck": True, "flagged": True, "secret": False, "figures": ""}},
    "no effects": {"log": {"effects": []}},
    "deleted sheets": {name: {"deleted_at": "2025-01-01T00:00:00Z"} for name in ("characters", "weapons")},
}


@pytest.mark.long
@pytest.mark.parametrize("changes", ODD.values(), ids=ODD)
def test_a_state_that_play_never_reaches_does_no_harm(cast, changes):
    document = json.loads(ARCHIVE)
    # A rider cannot become an object, which the import would refuse.
    riders = [row for row in document["combatants"] if row.get("vehicle")]
    for section, values in changes.items():
        for row in document[section]:
            if not ("role" in values and row in riders):
                row.update(values)
    exercise(cast, importing.save(importing.read(json.dumps(document).encode()), cast.gm.user))


@pytest.mark.parametrize("changes", [{"hex_m": "0"}, {"hex_m": "0", "map_number": 0}])
def test_hexes_with_no_size_are_refused(db, changes):
    document = json.loads(ARCHIVE)
    document["encounters"][0].update(changes)
    with pytest.raises(UnusableError, match="In encounters, number 1: its hexes have no size"):
        importing.read(json.dumps(document).encode())


@pytest.mark.long
def test_whatever_is_accepted_can_be_played(cast):
    # If the archive itself were refused, so would every change to it be, and the search would never end.
    importing.read(ARCHIVE.encode())
    accepted = 0
    for path, value in mutations(THOROUGH):
        try:
            contents = importing.read(altered(path, value))
        except UnusableError:
            continue
        print("Trying", path, "removed" if value is GONE else repr(value)[:200])
        with transaction.atomic():
            exercise(cast, importing.save(contents, cast.gm.user))
            transaction.set_rollback(True)
        if (accepted := accepted + 1) >= (THOROUGH or 2):
            break

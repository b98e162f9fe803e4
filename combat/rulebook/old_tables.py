"""Makes the human body from the three tables that described it before version 3."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from campaign.locations import HUMAN, HUMAN_LOCATIONS, Location
from campaign.terms import WoundLevel
from combat.rulebook.stock_bodies import PARTS
from combat.rules.tables import PartRow, Row
from combat.rules.terms import Posture


def _human(location: Location) -> Location:
    if location not in HUMAN_LOCATIONS:
        raise ValueError(f"choose one of {', '.join(HUMAN_LOCATIONS)}")
    return location


_Human = Annotated[Location, AfterValidator(_human)]


class _CalledShot(Row):
    location: _Human
    value: int
    enabled: bool = True


class _HitLocation(Row):
    location: _Human
    first_face: int
    last_face: int
    potential: WoundLevel


class _PartHeight(Row):
    key: _Human = Field()
    standing: Decimal
    kneeling: Decimal
    lying: Decimal
    corner: bool


# Each one's title and type of row, by its name.
OLD_TABLES: dict[str, tuple[str, type[Row]]] = {
    "called_shots": ("Called shots", _CalledShot),
    "hit_locations": ("Hit locations", _HitLocation),
    "part_heights": ("Heights of parts", _PartHeight),
}


def _with_faces(part: PartRow, hits: Sequence[_HitLocation]) -> list[PartRow]:
    """A row for each span of the d10. A location that had none can still be covered, and wounded by hand."""
    if not hits:
        return [part.model_copy(update={"first_face": None, "last_face": None})]
    return [
        part.model_copy(
            update={
                "key": f"{part.key}_{count}" if count > 1 else part.key,
                **hit.model_dump(include={"first_face", "last_face", "potential"}),
            }
        )
        for count, hit in enumerate(hits, 1)
    ]


def human_parts(tables: Mapping[str, Sequence[Any]]) -> list[PartRow]:
    """`tables` has rows of the types in `OLD_TABLES`. A table that is missing is taken to be at stock."""
    rows = []
    for part in (part for part in PARTS if part.body == HUMAN):
        location, changes = Location.named(part.label), dict[str, Any]()
        if "called_shots" in tables:
            calls = (row.value for row in tables["called_shots"] if row.enabled and row.location == location)
            changes["called"] = next(calls, None)
        for row in tables.get("part_heights", ()):
            if row.key == location:
                changes |= row.model_dump(include={*Posture, "corner"})
        edited = part.model_copy(update=changes)
        if "hit_locations" in tables:
            rows += _with_faces(edited, [row for row in tables["hit_locations"] if row.location == location])
        else:
            rows.append(edited)
    return rows

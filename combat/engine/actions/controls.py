"""The controls of the GM's roll form, as plain data."""

from collections.abc import Iterable
from typing import NamedTuple

from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.bodies import Body
from combat.rules.procedures import traits_of
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, signed

Options = tuple[tuple[int | str, str], ...]

_MOVEMENTS = {**dict(Movement.choices()), Movement.STATIONARY: "Still", Movement.VEHICLE_EVADING: "Evading"}


class Tab(NamedTuple):
    label: str
    # The keyboard shortcut.
    key: str = ""


class Control(NamedTuple):
    """Sets the intent's field `name`. The type of that field decides between a chip, a list and a box."""

    # "main", "figures", "movement" and "chips" are in view. "more", "grips" and "lists" are folded away.
    section: str
    name: str
    label: str
    # Shown beside the label, such as the modifier that a chip gives.
    note: str = ""
    options: Options | None = None
    required: bool = True
    # The bounds of a number.
    low: int = 0
    high: int | None = None
    placeholder: str = ""
    # What to call an option that a change of the rulebook has removed since the form was drawn.
    withdrawn: str = ""


def modifier(book: Rulebook, kind: Kind, key: str) -> str:
    """The value of a row in the kind's table of modifiers, such as "+2"."""
    table = traits_of(kind).table
    assert table is not None
    row = book.modifier(table, key)
    return signed(row.value) if row.enabled else "off"


def harder(book: Rulebook, key: str) -> str:
    """The value of an option that raises the difficulty by whole levels."""
    return signed(-book.whole(f"{key}_levels") * book.whole("level_points"))


def movements(book: Rulebook, kind: Kind, role: str) -> Options:
    """`role` is "firer" or "target". Movement modifies only ranged attacks."""
    valued = {row.key for row in book.fire_modifiers} if traits_of(kind).ranged else set()
    return tuple(
        (key, f"{name} {modifier(book, kind, f'{role}_{key}')}" if f"{role}_{key}" in valued else name)
        for key, name in _MOVEMENTS.items()
    )


def is_on_a_map(fight: Fight, actor: Figure) -> bool:
    return bool(fight.encounter.columns and actor.hex)


def _with_state(figure: Figure) -> str:
    state = "wrecked" if figure.wrecked else "in reserve" if figure.reserve else figure.sheet.fallen
    return f"{figure.label} ({state})" if state else figure.label


def figures(listed: Iterable[Figure]) -> Options:
    return tuple((figure.number, _with_state(figure)) for figure in listed)


def others(fight: Fight, actor: Figure) -> Options:
    return figures(figure for figure in fight.present if figure is not actor)


def called(body: Body) -> Control:
    """The parts that can be aimed at. The form puts the target's own in place of these."""
    parts = ((part.location, f"{part.location.heading} {signed(part.called or 0)}") for part in body.callable.values())
    options, withdrawn = (("", "Anywhere"), *parts), "The location that was called"
    return Control("main", "called", "Aim at", options=options, required=False, withdrawn=withdrawn)

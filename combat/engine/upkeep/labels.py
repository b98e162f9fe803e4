"""What figures are called. Copies have letters until the players see them, so that their numbers have no gaps."""

import re
from collections.abc import Container, Sequence
from itertools import product
from string import ascii_uppercase

from campaign.terms import CharacterKind
from combat.engine.board import fog
from combat.engine.state.answers import per_roster
from combat.engine.state.encounter import Status
from combat.engine.state.entity import Effect
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole

_NUMBERED = re.compile(r"(?P<name>.+) (?P<mark>[0-9]{1,7})")
_LETTERED = re.compile(r"(?P<name>.+) (?P<mark>[A-Z]{1,2})")


def _in_use(fight: Fight) -> list[Figure]:
    """A figure who has left keeps its label, since the log uses it."""
    return [figure for figure in fight.figures.values() if not figure.removed]


def _is_watched(fight: Fight) -> bool:
    return fight.encounter.running and not fight.encounter.rehearsal


def taken(fight: Fight) -> set[str]:
    return {figure.label for figure in _in_use(fight)}


def numbered(fight: Fight, name: str) -> str:
    labels = taken(fight)
    numbers = (
        int(match["mark"]) for label in labels if (match := _NUMBERED.fullmatch(label)) and match["name"] == name
    )
    return f"{name} {max(numbers, default=int(name in labels)) + 1}"


def lettered(fight: Fight, name: str) -> str:
    labels = taken(fight)
    marks = ("".join(letters) for length in range(1, 4) for letters in product(ascii_uppercase, repeat=length))
    return next(label for mark in marks if (label := f"{name} {mark}") not in labels)


def for_copy(fight: Fight, name: str, hidden: bool) -> str:
    """A newcomer is off the map, which counts as in the fog."""
    is_fogged = _is_watched(fight) and fog.is_on(fight)
    return lettered(fight, name) if hidden or is_fogged else numbered(fight, name)


def unmarked(name: str) -> str:
    marked = _NUMBERED.fullmatch(name) or _LETTERED.fullmatch(name)
    return marked["name"] if marked else name


def stem(figure: Figure) -> str:
    """The name without the number or letter that tells copies apart."""
    return unmarked(figure.sheet.name)


def free(fight: Fight, name: str, hidden: bool = False) -> str:
    """The name itself if nobody has it. A hidden namesake gives it up, as "Gill 2" would betray a Gill."""
    namesake = next((figure for figure in _in_use(fight) if figure.label == name), None)
    if namesake and namesake.hidden and not hidden:
        fight.set(namesake, label=lettered(fight, name))
    elif namesake:
        return lettered(fight, name) if hidden else numbered(fight, name)
    return name


def follow_name(fight: Fight, figure: Figure, former: str) -> None:
    """After the character is renamed. A label that the GM typed stays."""
    name = figure.sheet.name
    others = (other for other in _in_use(fight) if other is not figure)
    has_namesake = any(former in (other.label, other.sheet.name) for other in others)
    marked = _NUMBERED.fullmatch(figure.label) or _LETTERED.fullmatch(figure.label)
    told_apart = has_namesake and marked and marked["name"] == former
    if name not in (former, figure.label) and (figure.label == former or told_apart):
        fight.set(figure, label=free(fight, name, figure.hidden))


def _given(figure: Figure, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """Matches a label that Knockdown gave to a copy, and the GM has not changed."""
    character = figure.sheet
    if character.kind != CharacterKind.COPY or character.name != figure.label:
        return None
    return pattern.fullmatch(figure.label)


def _rename(fight: Fight, figure: Figure, label: str) -> None:
    fight.set(figure, label=label)
    fight.set(figure.sheet, name=label)


def _close_gap(fight: Fight, name: str, gap: int) -> None:
    later = {}
    for figure in fight.present:
        match = _given(figure, _NUMBERED)
        if match and match["name"] == name and int(match["mark"]) > gap:
            later[int(match["mark"])] = figure
    for number, figure in sorted(later.items()):
        if (lower := f"{name} {number - 1}") not in taken(fight):
            _rename(fight, figure, lower)


def conceal(fight: Fight, figure: Figure) -> None:
    """Gives the figure a letter, and closes the gap in the numbers. After Start the players know its number."""
    match = _given(figure, _NUMBERED)
    if match and fight.encounter.status == Status.PLANNED:
        _rename(fight, figure, lettered(fight, match["name"]))
        _close_gap(fight, match["name"], int(match["mark"]))


def reveal(fight: Fight, figure: Figure) -> None:
    """Gives the figure the next number, as "Guard B" would betray a Guard A."""
    match = _given(figure, _LETTERED)
    if not match or fight.encounter.rehearsal:
        return
    if not (fight.encounter.running and figure.number in fog.out_of_sight(fight)):
        _rename(fight, figure, numbered(fight, match["name"]))


def _counted(figure: Figure, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """As `_given`, but not for a name that the GM typed for a bystander or an object, such as "Pier 7"."""
    match, character = _given(figure, pattern), figure.sheet
    is_from_template = figure.acts or bool(character.hull or character.structure)
    return match if match and (is_from_template or match["name"] in [role.heading for role in FigureRole]) else None


def letter_the_fogged(fight: Fight) -> None:
    """At Start: copies who are out of sight get letters, and those in sight are numbered without them."""
    fogged = fog.out_of_sight(fight)
    if not (fogged and _is_watched(fight)):
        return
    copies = [(figure, match) for figure in fight.present if (match := _counted(figure, _NUMBERED))]
    gaps: dict[str, int] = {}
    for figure, match in sorted(copies, key=lambda copy: int(copy[1]["mark"])):
        name, number = match["name"], int(match["mark"])
        if figure.number in fogged:
            gaps[name] = gaps.get(name, 0) + 1
            _rename(fight, figure, lettered(fight, name))
        elif (lower := f"{name} {number - gaps.get(name, 0)}") not in taken(fight):
            _rename(fight, figure, lower)


@per_roster
def _with_letters(fight: Fight) -> list[Figure]:
    """A quick sieve."""
    return [figure for figure in fight.present if figure.label[-1:].isupper()]


def number_the_seen(fight: Fight, in_sight: Container[int] | None = None) -> bool:
    """Each copy whom the players see for the first time takes the next number. Returns whether there was one."""
    if not _is_watched(fight):
        return False
    if in_sight is None:
        in_sight = fight.figures.keys() - fog.out_of_sight(fight)
    changes = len(fight.effects)
    for figure in _with_letters(fight):
        if figure.number in in_sight and not figure.hidden and (match := _counted(figure, _LETTERED)):
            _rename(fight, figure, numbered(fight, match["name"]))
    return len(fight.effects) > changes


def changes_in(effects: Sequence[Effect]) -> tuple[tuple[str, str], ...]:
    """The former and the new label of each figure, other than a newcomer, whose letter or number has changed."""
    newcomers = {effect.key for effect in effects if effect.field == "removed"}
    relabelled = (effect for effect in effects if effect.field == "label" and effect.key not in newcomers)
    pairs = ((str(effect.before), str(effect.after)) for effect in relabelled)
    # A label that the GM types leaves the sheet's name alone.
    names = {(str(effect.before), str(effect.after)) for effect in effects if effect.field == "name"}
    return tuple((former, new) for former, new in pairs if (former, new) in names and unmarked(former) == unmarked(new))

"""The lists in an encounter's roll form."""

from campaign.names import sort_key
from campaign.skills import SKILLS
from combat.engine.actions.task import NO_SKILL_NEEDED
from combat.engine.kinds import roll_of
from combat.engine.state.belongings import Carried
from combat.engine.state.figure import Figure
from combat.rules.terms import Kind

# A grapple is chosen among a strike's weapons, so that it adds no control to the form.
GRAPPLE = "grapple"


def _named(figure: Figure) -> str:
    state = figure.sheet.fallen
    if figure.wrecked:
        state = "wrecked"
    elif figure.reserve:
        state = "in reserve"
    return f"{figure.label} ({state})" if state else figure.label


def figures(listed: list[Figure]) -> list[tuple[int, str]]:
    return [(figure.number, _named(figure)) for figure in listed]


def can_grapple(actor: Figure) -> bool:
    return not (actor.inanimate or actor.in_a_hold)


def _described(actor: Figure, weapon: Carried, kind: Kind) -> str:
    words = [weapon.name, weapon.ammunition, weapon.trouble]
    if actor.riding_in and weapon not in actor.sheet.weapons:
        words.append(f"(on {actor.riding_in.label})")
    elif kind == Kind.FIRE and weapon.item.thrown:
        words.append("(thrown)")
    return " ".join(filter(None, words))


def weapons(actor: Figure, kind: Kind) -> list[tuple[int | str, str]]:
    suitable = roll_of(Kind.MELEE if kind == Kind.GRAPPLE else kind).weapons(actor)
    choices: list[tuple[int | str, str]] = [(weapon.number, _described(actor, weapon, kind)) for weapon in suitable]
    if kind not in (Kind.MELEE, Kind.GRAPPLE):
        return choices or [(0, "None")]
    choices.append((0, "Bare hands"))
    if kind == Kind.GRAPPLE or can_grapple(actor):
        choices.append((GRAPPLE, "Grapple"))
    return choices


def weapon_number(choice: str) -> int:
    return 0 if choice == GRAPPLE else int(choice)


def skills(actor: Figure) -> list[tuple[str, str]]:
    character = actor.sheet
    choices = [(NO_SKILL_NEEDED, "None needed")]
    for name in sorted({*character.skills, *SKILLS}, key=sort_key):
        level = character.skill(name)
        choices.append((name, f"{name} {'unskilled' if level is None else level}"))
    return [*choices, ("?", "Another: unskilled")]

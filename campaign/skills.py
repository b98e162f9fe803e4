"""Skills as people write them, for the character form and for spreadsheets. Pure Python."""

import re
from collections.abc import Collection, Mapping

from campaign.terms import quoted

# A new character has these at level 0, and is unskilled in the rest.
BASIC_SKILLS = ("Sidearm", "Combat Rifleman", "Heavy Weapons", "Melee", "Balance", "Marksmanship")
SKILLS = (*BASIC_SKILLS, "Thrown Weapon", "Medical", "Stealth")
MAX_SKILLS = 100
MAX_SKILL_LEVEL = 99
MAX_SKILL_NAME = 80

# Other names for the skills that the rules use.
ALIASES = {
    "Sidearm": ("Sidearms", "Pistol", "Pistols", "Handgun", "Handguns"),
    "Combat Rifleman": ("Rifleman", "Rifle", "Rifles", "Combat Rifle"),
    "Heavy Weapons": ("Heavy Weapon", "Heavy"),
    "Balance": ("BAL",),
    "Marksmanship": ("Marksman",),
    "Thrown Weapon": ("Thrown Weapons", "Throwing"),
}

# A comma separates skills only after a level, so that "Pilot (air, space) 2" and "Medical 2,5" stay whole.
_COMMA = re.compile(r"(?<=\d) ?,(?!\d+\s*(?:,|$))|(?<=\d\)) ?,")
# 2300AD writes "Medical-2", so a hyphen before a level is no minus, unless it is spaced like one: "Medical -2".
_SKILL = re.compile(r"(?P<name>.*?[^\s:=+–−-])(?: ?[:=] ?| [–-] |[–-]| )(?P<level>\(\+?\d+\)|\+?\d+)\.?")
# A name with a level in it, or a comma outside brackets, is two skills.
_TWO_SKILLS = re.compile(r"\s\d{1,2}(?:[\s,/+&]|$)|,(?![^(]*\))")


class SkillError(ValueError):
    """The message quotes the text and has no final full stop."""


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


_KNOWN = {_key(name): skill for skill in SKILLS for name in (skill, *ALIASES.get(skill, ()))}


def proper_name(name: str) -> str:
    """The rules' own name for a skill, such as Combat Rifleman for "rifle". Any other name is kept."""
    return _KNOWN.get(_key(name), name)


def _parse_skill(text: str) -> tuple[str, int]:
    match = _SKILL.fullmatch(text) if len(text) < 2 * MAX_SKILL_NAME else None
    if match is None or _TWO_SKILLS.search(match["name"]):
        raise SkillError(f"{quoted(text)} is not a skill and its level, such as “Medical 2”")
    if len(match["name"]) > MAX_SKILL_NAME:
        raise SkillError(f"{quoted(match['name'])} is longer than {MAX_SKILL_NAME} characters")
    level = int(match["level"].strip("()"))
    if level > MAX_SKILL_LEVEL:
        raise SkillError(f"{quoted(text)} needs a level from 0 to {MAX_SKILL_LEVEL}")
    return match["name"], level


def _parse_list(text: str, kept: Collection[str]) -> list[tuple[str, int]]:
    parts = (" ".join(part.split()).strip(", ") for part in _COMMA.split(text))
    try:
        return [_parse_skill(part) for part in parts if part]
    except SkillError:
        name, _, level = text.strip().rpartition(" ")
        if name in kept and re.fullmatch("[0-9]{1,2}", level):
            return [(name, int(level))]
        raise


def read(text: str, kept: Collection[str] = ()) -> dict[str, int]:
    """Parses a list such as "Medical 2, Rifle 1", or raises SkillError. Newlines and semicolons also separate.

    `kept` are the names of skills that a character has already. They are neither refused nor renamed.
    """
    skills: dict[str, int] = {}
    for line in text.splitlines():
        is_kept = line.strip().rpartition(" ")[0] in kept
        for part in [line] if is_kept else line.split(";"):
            for name, level in _parse_list(part, kept):
                _add(skills, name if name in kept else proper_name(name), level)
    return skills


def _add(skills: dict[str, int], name: str, level: int) -> None:
    if name.casefold() in map(str.casefold, skills):
        raise SkillError(f"{quoted(name)} is listed twice")
    if len(skills) >= MAX_SKILLS:
        raise SkillError(f"a character can have at most {MAX_SKILLS} skills")
    skills[name] = level


def level_in(skills: Mapping[str, int], name: str) -> int | None:
    """Looks a skill up case-insensitively or by an alias, since a weapon may ask for "Rifle"."""
    if name in skills:
        return skills[name]
    folded = {own.casefold(): level for own, level in skills.items()}
    return folded.get(name.casefold(), folded.get(proper_name(name).casefold()))

"""Skills as people write them, for the character form and for spreadsheets. Pure Python."""

import re
from collections.abc import Mapping

from campaign.terms import quoted

SKILLS = ("Sidearm", "Combat Rifleman", "Heavy Weapons", "Melee", "Balance", "Marksmanship")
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
}

# A comma parts two skills only after a level, so that "Pilot (air, space) 2" and "Medical 2,5" stay whole.
_BETWEEN = re.compile(r"[;\r\n]|(?<=\d) ?,(?!\d+(?:[\s,;]*$|\s*[,;\r\n]))|(?<=\d\)) ?,")
# 2300AD writes "Medical-2", so a hyphen before a level is no minus, unless it is spaced like one: "Medical -2".
_SKILL = re.compile(r"(?P<name>.*?[^\s:=+–−-])(?: ?[:=] ?| [–-] |[–-]| )(?P<level>\(\+?\d+\)|\+?\d+)\.?")
# A name with a level in it, or a comma outside brackets, is two skills.
_TWO_SKILLS = re.compile(r"\s\d{1,2}(?:[\s,/+&]|$)|,(?![^(]*\))")


class SkillError(ValueError):
    """Says why, in words that quote the text and end with no full stop."""


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


_KNOWN = {_key(name): skill for skill in SKILLS for name in (skill, *ALIASES.get(skill, ()))}


def proper_name(name: str) -> str:
    """The rules' own name for a skill, such as Combat Rifleman for "rifle". Any other name is kept."""
    return _KNOWN.get(_key(name), name)


def _one(text: str, kept: Mapping[str, int]) -> tuple[str, int]:
    match = _SKILL.fullmatch(text) if len(text) < 2 * MAX_SKILL_NAME else None
    if match is None or (match["name"] not in kept and _TWO_SKILLS.search(match["name"])):
        raise SkillError(f"{quoted(text)} is not a skill and its level, such as “Medical 2”")
    name = match["name"]
    if len(name) > MAX_SKILL_NAME:
        raise SkillError(f"{quoted(name)} is longer than {MAX_SKILL_NAME} characters")
    level = int(match["level"].strip("()"))
    if level > MAX_SKILL_LEVEL:
        raise SkillError(f"{quoted(text)} needs a level from 0 to {MAX_SKILL_LEVEL}")
    return name if name in kept else proper_name(name), level


def read(text: str, kept: Mapping[str, int] | None = None) -> dict[str, int]:
    """Levels by name from a list such as "Medical 2, Rifle 1", or SkillError. Lines and semicolons part it too.

    The names in `kept`, which a character has already, are read as they stand, whatever they look like.
    """
    kept = kept or {}
    skills: dict[str, int] = {}
    for line in re.split(r"[\r\n]+", text):
        name, _, level = line.strip().rpartition(" ")
        is_kept = name in kept and level.isdecimal()
        for part in [line] if is_kept else _BETWEEN.split(line):
            if words := " ".join(part.split()).strip(", "):
                _add(skills, *_one(words, kept))
    return skills


def _add(skills: dict[str, int], name: str, level: int) -> None:
    if name.casefold() in map(str.casefold, skills):
        raise SkillError(f"{quoted(name)} is listed twice")
    if len(skills) >= MAX_SKILLS:
        raise SkillError(f"a character can have at most {MAX_SKILLS} skills")
    skills[name] = level

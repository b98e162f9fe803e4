"""The columns of each kind of sheet, and the headings that people give them."""

import re
import unicodedata
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db import models

from campaign.models import Armour, Character, Weapon
from campaign.names import identity
from campaign.skills import SKILLS
from campaign.terms import CharacterKind

Item = Character | Weapon | Armour

SKILL_COLUMNS = {skill.lower().replace(" ", "_"): skill for skill in SKILLS}
EQUIPMENT_COLUMNS: dict[str, type[Weapon | Armour]] = {"weapons": Weapon, "natural_weapons": Weapon, "armour": Armour}
CONDITION_COLUMNS = ("condition", "starting_condition")
SPARE_ROUNDS = "spare_rounds"
NOTES_COLUMNS = ("notes", "gm_notes")

# The prefix of a yes/no column for one kind of character, such as "NPC" beside "Name".
IS_KIND = "is:"

NO_TEXT = ("-", "--", "---", "–", "—", "−", "'-", "n/a", "n.a.", "n.a", "n / a", "na", "none", "null", "nil")
NOTHING = (*NO_TEXT, "unskilled")
FLAGS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "on", "ja", "oui", "wahr", "vrai"), True)
FLAGS |= dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "off", "nein", "non", "falsch", "faux", *NOTHING), False)
FLAGS |= {"☑": True, "☒": True, "✅": True, "☐": False}
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

_NOT_IN_SHEETS = ("id", "campaign", "number", "deleted_at", "owner", "skills", "portrait")
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]\W*")


def printable(text: str) -> str:
    """Removes the characters that a spreadsheet cannot hold, which a campaign may have stored."""
    kept = UNPRINTABLE.sub(lambda control: " " if control[0].isspace() else "", text)
    if text.strip() and not kept.strip():
        return "\ufffd"
    return kept


def name_key(name: str) -> str:
    """The key for matching names. It ignores the characters that an export removes."""
    return identity(printable(name))


def squashed(text: str) -> str:
    """Text without its case, spaces and punctuation. Marks stay: in many scripts they are the vowels."""
    return "".join(letter for letter in identity(text[:400]) if unicodedata.category(letter)[0] in "LNM")


def split_heading(heading: str) -> list[tuple[str, str]]:
    """The ways to read a heading as a name and a remark, such as a unit: "Mass (lb)", "range_km", "Range in m"."""
    heading = unicodedata.normalize("NFKC", heading.strip()[:200])
    if bracketed := _BRACKETED.fullmatch(heading):
        return [(bracketed[1], bracketed[2].removeprefix("in ")), (heading, "")]
    parted = re.fullmatch(r"(.*?)(?: in |[\s_,/-]+)([^\W\d_]+)\.?", heading)
    if parted:
        return [(heading, ""), (parted[1], parted[2])]
    return [(heading, "")]


@dataclass(frozen=True, eq=False)
class Layout:
    kind: str
    model: type[Item]
    # Other headings for a column, besides its own name and its label in the app.
    aliases: dict[str, str]
    # Columns that are not fields of the model.
    extra: tuple[str, ...] = ()
    # `only` lists the model's fields to include, in order, or is empty for all. `without` lists those to omit.
    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    # What a column is called in an export, if not by its field's name.
    titles: dict[str, str] = field(default_factory=dict)
    # What a new row starts with, besides the model's defaults.
    preset: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def fields(self) -> "dict[str, models.Field[Any, Any]]":
        fields = {field.name: field for field in self.model._meta.fields}
        return {name: fields[name] for name in self.only or fields if name not in (*_NOT_IN_SHEETS, *self.without)}

    @cached_property
    def columns(self) -> list[str]:
        notes = [name for name, field in self.fields.items() if isinstance(field, models.TextField)]
        return [*(name for name in self.fields if name not in notes), *self.extra, *notes]

    @cached_property
    def headings(self) -> dict[str, str]:
        found = {squashed(alias): name for name, aliases in self.aliases.items() for alias in aliases.split(",")}
        for name in self.columns:
            found[squashed(name)] = found[squashed(name.removesuffix("_kg").removesuffix("_m"))] = name
        return found

    def title(self, column: str) -> str:
        return self.titles.get(column, column)

    def new(self, **values: Any) -> Item:
        return self.model(**deepcopy(self.preset) | values)

    def label(self, column: str) -> str:
        if column in self.titles:
            return re.sub("_m$", " (m)", self.titles[column])
        if column in self.fields:
            return str(self.fields[column].verbose_name)
        if column.startswith(IS_KIND):
            return CharacterKind(column.removeprefix(IS_KIND)).label
        return SKILL_COLUMNS.get(column, column.replace("_", " "))


# A heading over the names, or a sheet's title, that also says what kind of character they are.
KIND_HEADINGS = {
    f"{words}{ending}": kind
    for kind, spellings in {
        "player": ("pc", "playercharacter"),
        "npc": ("npc", "nonplayercharacter"),
        "template": ("template", "npctemplate"),
    }.items()
    for words in spellings
    for ending in ("", "s", "name", "names")
}

_SPARES = "spare, spares, spare ammo, spare ammunition, extra ammo, extra rounds, reserve ammo, reserve rounds"
_NOTES = {"notes": "note, comment, comments, description", "gm_notes": "GM note, secret notes"}

CHARACTERS = Layout(
    "characters",
    Character,
    {
        "name": "character, character name, full name, " + ", ".join(KIND_HEADINGS),
        "kind": "type, character type",
        "size": "SIZ, SZ",
        "strength": "STR",
        "dexterity": "DEX",
        "endurance": "END, physical endurance",
        "determination": "DET",
        "intelligence": "INT",
        "eloquence": "ELO, ELQ",
        "education": "EDU",
        "mass_kg": "weight, weight kg, WT, kg, body mass",
        "height_m": "HT",
        "width_m": "breadth, diameter",
        "body": "body type, body plan, anatomy",
        "walk_m": "walking, walk speed, walking speed, walk distance",
        "run_m": "running, run speed, running speed, run distance",
        "coolness": "cool, CUF, coolness under fire",
        "eyesight": "sight, vision, eyes",
        "night_sight": "night vision, dark vision, sees in the dark",
        "starting_condition": "starts with, starts as, start condition, initial condition",
        "starting_turns": "start turns, starting condition turns",
        "tactic": "tactics, behaviour, behavior",
        "boldness": "bold, daring, aggression",
        "consciousness": "consciousness level",
        "life": "life level",
        "sidearm": "sidearms, pistol",
        "combat_rifleman": "rifleman, rifle",
        "heavy_weapons": "heavy weapon, heavy",
        "balance": "BAL",
        "marksmanship": "marksman",
        "thrown_weapon": "thrown weapons, thrown, throwing",
        "other_skills": "skills",
        "weapons": "weapon",
        "natural_weapons": "natural weapon, natural attacks, natural attack",
        "armour": "armor",
        SPARE_ROUNDS: _SPARES,
        **_NOTES,
    },
    (*SKILL_COLUMNS, "other_skills", *EQUIPMENT_COLUMNS, SPARE_ROUNDS),
    without=("hull", "structure", "cover_height_m"),
)
WEAPONS = Layout(
    "weapons",
    Weapon,
    {
        "name": "weapon, weapon name, gun, item, model",
        "type": "weapon type, kind, class, category",
        "dpv": "damage, DMG, DP, DP value, damage point value",
        "range_m": "effective range, aimed fire range, RNG",
        "rate_of_fire": "ROF, rate, fire rate",
        "magazine": "mag, mag size, magazine size, magazine capacity, capacity, ammo, rounds, clip",
        "afv": "area fire value, area fire",
        "area_range_m": "area fire range",
        "rounds_per_burst": "burst, area fire burst, burst size",
        "blast_m": "blast radius, radius, burst radius, explosion radius, area of effect, AoE",
        "thrown": "throwable, throw, is thrown",
        "guided": "missile fire, homing",
        "mq": "mechanical quality, quality",
        "condition": "inflicts, gives, gives condition, status effect",
        "turns": "duration, lasts, condition turns",
        "only_on_a_wound": "on a wound, on wound, only on wound, needs a wound",
        "leaves": "blast leaves",
        "light_m": "light radius",
        "natural": "natural weapon, is natural",
        "quiet": "silent, silenced, suppressed",
        "two_handed": "2H, 2 handed, two hands",
    },
)
ARMOUR = Layout(
    "armour",
    Armour,
    {
        "name": "armour, armor, armour name, armor name, item",
        "value": "AV, armour value, armor value, protection, rating",
        "covers": "cover, coverage, locations, location, protects, area protected",
        "full_suit": "suit",
        "shield": "is shield, is a shield",
        "night_sight": "night vision, dark vision",
        "initiative_penalty": "initiative, init, init penalty, penalty",
    },
)
VEHICLES = Layout(
    "vehicles",
    Character,
    {
        "name": "vehicle, vehicles, vehicle name, model",
        "hull": "armour, armor, AV, armour value, armor value, hull armour, hull armor, protection",
        "structure": "structure points, SP, hit points, HP, hull points",
        "height_m": "size, size m, length, length m",
        "width_m": "breadth, beam",
        "cover_height_m": "roof height",
        "weapons": "weapon, armament, mounted weapons, mounted weapon, guns",
        SPARE_ROUNDS: _SPARES,
        **_NOTES,
    },
    ("weapons", SPARE_ROUNDS),
    only=("name", "hull", "structure", "height_m", "width_m", "cover_height_m", "notes", "gm_notes"),
    titles={"hull": "armour", "height_m": "size_m", "cover_height_m": "cover_height_m"},
    preset={"kind": CharacterKind.VEHICLE.value, "skills": {}},
)
LAYOUTS = {layout.kind: layout for layout in (CHARACTERS, WEAPONS, ARMOUR, VEHICLES)}

"""The form of any command: it fills in the choices that depend on the fight, and makes the service's command."""

from collections.abc import Mapping
from copy import deepcopy
from decimal import Decimal
from typing import Any, Self

from django import forms

from campaign.locations import HUMAN, Location
from campaign.models import Armour, Character, Weapon
from campaign.names import by_name
from campaign.terms import CharacterKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.upkeep import groups
from combat.models import Map
from combat.rules.terms import Posture
from combat.services.commands import NEW_GROUP, Command
from combat.web.common import fields
from combat.web.encounter.commands import COMMANDS
from combat.web.rolls.drawn_dice_views import drawn_dice


def _suffix(numbers: str) -> str:
    """A suffix for element ids, since a dialog may have several forms for one command."""
    first = numbers.partition(" ")[0]
    return first if first.isdecimal() else ""


class CommandForm(forms.Form):
    def __init__(self, command: str, fight: Fight, data: Any = None, suffix: object = "", /, **initial: Any) -> None:
        super().__init__(data, initial=initial, auto_id=f"{command}{suffix}-%s")
        self.command, self.fight = command, fight
        self.fields = deepcopy(COMMANDS[command].fields)
        # The characters on offer, by number.
        self.offered: dict[int, Character] = {}
        if command == "copies":
            self._offer(CharacterKind.TEMPLATE, CharacterKind.NPC, CharacterKind.VEHICLE)
            self.fields["template"] = fields.choice("Template", self._choices(), int)
        elif command == "use_map":
            offered = by_name(Map.living(fight.campaign.id).only("number", "name"))
            self.fields["map"] = fields.choice("The campaign's maps", [(map.number, map.name) for map in offered], int)
        elif command == "characters":
            self._offer(CharacterKind.PLAYER, CharacterKind.NPC)
            self.offered = {number: row for number, row in self.offered.items() if not fight.has(row.number, row.name)}
            self.fields["characters"] = fields.several("Characters", self._choices(), int, required=True)
        elif command in ("wound", "cover"):
            self._offer_parts(fight.numbered(str((initial if data is None else data).get("fighter"))))
        elif command == "regroup":
            self._offer_groups()
        elif command == "enemy":
            self._offer_weapons("armed_with")
            bodies = [(row.key, row.label) for row in fight.book.bodies]
            self.fields["body"] = fields.choice("Body", bodies, initial=HUMAN)
            armoury = [(item.number, item.name) for item in by_name(Armour.living(fight.campaign.id))]
            self.fields["wearing"] = fields.several("Armour", armoury, int)
        elif "mounted" in self.fields:
            self._offer_weapons("mounted", natural=False)

    @classmethod
    def sent(cls, command: str, fight: Fight, data: Mapping[str, Any]) -> Self:
        return cls(command, fight, data, _suffix(data.get(COMMANDS[command].one_for, "")))

    @classmethod
    def shown(
        cls, command: str, fight: Fight, failed: "CommandForm | None", suffix: str = "", /, **initial: Any
    ) -> "CommandForm":
        """A dialog's form: the one that failed, with what was typed, or else a new one."""
        one_for = COMMANDS[command].one_for
        own = str(initial.get(one_for, ""))
        if failed and failed.command == command and failed.data.get(one_for, "") == own:
            return failed
        return cls(command, fight, None, suffix + _suffix(own), **initial)

    def keep(self, *names: str) -> Self:
        """Drops all visible fields but these."""
        self.fields = {name: field for name, field in self.fields.items() if name in names or field.widget.is_hidden}
        return self

    def _offer(self, *kinds: CharacterKind) -> None:
        characters = by_name(Character.living(self.fight.campaign.id).filter(kind__in=kinds))
        self.offered = {row.number: row for kind in kinds for row in characters if row.kind == kind}

    def _choices(self) -> list[tuple[int, str]]:
        return [
            (number, f"{row.name} (vehicle)" if row.kind == CharacterKind.VEHICLE else row.name)
            for number, row in self.offered.items()
        ]

    def _offer_parts(self, figure: Figure | None) -> None:
        body = figure.sheet.anatomy if figure else self.fight.book.body(HUMAN)
        if self.command == "wound":
            likeliest = max(body.rows, key=lambda part: len(part.faces)).location
            self.fields["location"] = fields.choice("Location", body.choices(), Location, initial=likeliest)
        else:
            heights = body.heights[Posture.STANDING]
            low = tuple(part for part in body.locations if heights[part] <= heights[body.trunk])
            self.fields["covers"] = fields.several("Hides", body.choices(), Location, required=True, initial=low)

    def _offer_groups(self) -> None:
        figures = [(figure.number, figure.label) for figure in self.fight.present if figure.acts]
        named = [(str(number), groups.name(members)) for number, members in groups.groups(self.fight).items()]
        self.fields["members"] = fields.several("Figures", figures, int)
        self.fields["group"] = fields.choice("Into", [(NEW_GROUP, "A new group"), *named, ("0", "No group")])

    def _offer_weapons(self, name: str, **only: bool) -> None:
        required = self.fields[name].required
        choices: list[tuple[int | str, str]] = [] if required else [("", "None")]
        weapons = Weapon.living(self.fight.campaign.id)
        choices += [(item.number, item.name) for item in by_name(weapons.filter(**only))]
        self.fields[name] = fields.choice("Weapon", choices, int, required=required)

    def clean_fighter(self) -> int | None:
        number: int | None = self.cleaned_data["fighter"]
        if number is not None and not self.fight.among([number]):
            raise forms.ValidationError("That figure is not in this encounter.")
        return number

    def clean_fighters(self) -> list[int]:
        numbers = list(dict.fromkeys(map(int, self.cleaned_data["fighters"].split())))
        if len(self.fight.among(numbers)) < len(numbers):
            raise forms.ValidationError("One of those figures is not in this encounter.")
        return numbers

    def clean_arm(self) -> int:
        number: int | None = self.cleaned_data["arm"]
        figure = self.fight.numbered(str(self.cleaned_data.get("fighter")))
        if number is not None and not (figure and figure.find_weapon(number)):
            raise forms.ValidationError("That figure does not carry that weapon.")
        return number or 0

    def clean_modifier(self) -> int:
        return self.cleaned_data["modifier"] or 0

    def clean_hex_m(self) -> Decimal:
        metres: Decimal = self.cleaned_data["hex_m"]
        if not metres:
            raise forms.ValidationError("A hex must be more than 0 m across.")
        return metres

    def clean(self) -> None:
        # An empty Spare box stops counting spare rounds, so a post without that box must not read as empty.
        if "spare" not in self.data:
            self.cleaned_data.pop("spare", None)

    def as_command(self) -> Command:
        names = {"fighter": "figure", "fighters": "figures", "arm": "weapon"}
        spec = COMMANDS[self.command]
        arguments = {names.get(name, name): value for name, value in self.cleaned_data.items()}
        if spec.draws_fire:
            arguments["ask"] = drawn_dice(self.data)
        return Command(spec.run, arguments, spec.is_long, spec.removed_too, spec.after_the_end)

"""One encounter, whole, in memory."""

from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from campaign.models import Campaign, Character, Owned
from combat.models import Combatant, Encounter
from combat.models.encounter import Condition
from combat.rulebook.store import version_for
from combat.rules.initiative import Action, Turn
from combat.rules.situation import Extra
from combat.rules.tables import Rulebook
from combat.scene.fighter import Fighter
from combat.scene.sheet import load_sheets


@dataclass(eq=False)
class Scene:
    campaign: Campaign
    encounter: Encounter
    book: Rulebook
    book_digest: str
    # Everyone who was ever in it, by number.
    fighters: dict[int, Fighter]
    # Whatever has been rendered from it. Only a scene that no longer changes may use this.
    rendered: dict[Any, Any] = field(default_factory=dict)
    drawing: Lock = field(default_factory=Lock)

    @property
    def present(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.present]

    @property
    def up(self) -> Fighter | None:
        return self.fighters.get(self.encounter.up[0]) if self.encounter.up and self.encounter.running else None

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.model_validate(condition) for condition in self.encounter.conditions]

    @property
    def version(self) -> str:
        """Changes whenever a form drawn from the scene may be out of date."""
        return f"{self.encounter.revision}-{self.book_digest[:8]}"

    def numbered(self, number: object) -> Fighter | None:
        """The present figure whose number a request gives as text."""
        return next((fighter for fighter in self.present if str(fighter.number) == number), None)

    def has(self, character: Character) -> bool:
        """Whether a roster character is here, or in a rehearsal his copy is."""
        if self.encounter.rehearsal:
            return any(fighter.sheet.character.name == character.name for fighter in self.present)
        return any(fighter.row.character_id == character.pk for fighter in self.present)

    def extras(self, fighter: Fighter, *applying: str) -> tuple[Extra, ...]:
        """The modifiers of the scene's and the figure's conditions that apply to a kind of roll."""
        conditions = (*self.conditions, *fighter.conditions)
        return tuple(Extra(label=c.name, value=c.modifier) for c in conditions if c.modifier and c.applies in applying)

    def turn(self) -> Turn:
        """A working copy: changing it changes nothing until a service stores it."""
        encounter = self.encounter
        acting = [fighter for fighter in self.fighters.values() if fighter.acts and not fighter.row.removed]
        return Turn(
            self.book,
            actors={fighter.number: fighter.actor() for fighter in acting},
            actions=[
                Action(**action | {"figure": fighter.number}) for fighter in acting for action in fighter.row.actions
            ],
            number=encounter.turn,
            count=encounter.count,
            floor=encounter.floor,
            up=(encounter.up[0], encounter.up[1]) if encounter.up else None,
        )

    def rows(self) -> dict[str, Owned]:
        rows: list[Owned] = [self.encounter]
        for fighter in self.fighters.values():
            rows += [fighter.row, fighter.sheet.character, *fighter.sheet.belongings]
        return {row.key: row for row in rows}


def load_scene(campaign: Campaign, encounter: Encounter, removed_too: bool = False) -> Scene:
    book, digest = version_for(campaign)
    combatants = list(Combatant.objects.filter(encounter=encounter).select_related("character").order_by("number"))
    sheets = load_sheets((combatant.character for combatant in combatants), book, removed_too)
    fighters = {combatant.number: Fighter(combatant, sheets[combatant.character_id]) for combatant in combatants}
    return Scene(campaign, encounter, book, digest, fighters)

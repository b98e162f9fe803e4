"""One encounter, whole, in memory, with a ledger of what is being done to it."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

from campaign.terms import RefusedError
from combat.engine.state import sizes
from combat.engine.state.answers import Answers, Recall, per_arrangement
from combat.engine.state.battle_map import BattleMap
from combat.engine.state.belongings import Wound
from combat.engine.state.change import Before, Lapse, Said
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entity import Entity
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.engine.state.sides import Side
from combat.engine.state.site import Site
from combat.engine.state.sources import Lighting
from combat.engine.state.turn import Turn
from combat.engine.state.unsettled import ROUTINE, Unsettled
from combat.engine.state.wording import Part, words
from combat.geometry import clearance
from combat.geometry.hexes import Hex
from combat.rules.situation import Extra
from combat.rules.tables import Rulebook
from combat.rules.values import changed, overwritten

# A change of one of these fields may change who is present.
_OF_THE_CAST = ("left", "removed")
_OF_THE_SITE = (
    *("columns", "rows", "hex_m", "width_m", "height_m", "terrain", "lines", "doors"),
    *("map_number", "final_map", "status", "columns_put_away"),
)


class CampaignFacts(NamedTuple):
    """What pages and services ask of a fight's campaign. The engine reads none of it."""

    id: int = 0
    slug: str = ""
    # Changes with every write, so caches compare it.
    stamp: str = ""
    players_act: str = ""
    players_type_dice: bool = True
    # Changes whenever a player proposes something, among other times.
    chat_stamp: str = ""


class Fight(Ledger):
    """A change sets fields and says what it did. `upkeep.log.close` then makes one log entry of it."""

    # These are read at every step, and slots are quicker to read than a dictionary that cached properties change.
    __slots__ = (
        "actors",
        "answers",
        "book",
        "cast_answers",
        "encounter",
        "figures",
        "keeps_log",
        "present",
        "roster_answers",
        "shapes",
        "unsettled",
    )

    # A replay sets this for an act that must not take a later action than the one it was made in.
    actions_are_free = False
    # In a fight as players know it: the light that they see, whose sources they may not.
    seen_lighting: Lighting | None = None
    # In a forecast from the start: the toss for ties has yet to be made, so its runs try both.
    toss_is_open = False

    def __init__(
        self,
        campaign: CampaignFacts,
        counters: dict[str, int],
        encounter: EncounterState,
        book: Rulebook,
        book_digest: str,
        figures: Iterable[Figure] = (),
        maps: Mapping[int, BattleMap] | None = None,
        site: Site | None = None,
    ) -> None:
        super().__init__(counters)
        self.campaign = campaign
        self.encounter = encounter
        self.book = book
        self.book_digest = book_digest
        # Everyone who was ever in it, by number.
        self.figures = {figure.number: figure for figure in figures}
        for figure in self.figures.values():
            figure.fellows, self.sheets[figure.sheet.number] = self.figures, figure.sheet
        # The campaign's maps, by number. They are only read.
        self.maps: Mapping[int, BattleMap] = {} if maps is None else maps
        if site:
            self.site = site
        self._list_the_cast()
        # What the functions marked `per_arrangement`, `per_cast` and `per_roster` have given, while it still holds.
        self.answers: Answers = {}
        self.cast_answers: Answers = {}
        self.roster_answers: Answers = {}
        self._recall: Recall | None = None
        self.unsettled = Unsettled()
        # For `board.facing`, which checks it against the fight before each use.
        self.bearings: dict[Side, Any] = {}

        self.said: Said | None = None
        self.before = Before()
        # The reserves whom the change in hand has brought in, by starting their turn.
        self.arrived: list[Figure] = []
        # What time has done in the change in hand.
        self.lapses: list[Lapse] = []
        # The entries closed since it was loaded or copied.
        self.entries: list[LogEntry] = []
        # And the rolls made, which a fight with no log needs too.
        self.rolls_made = 0
        # And the steps that happened, since in a replay one may be refused while the rest go on.
        self.steps_taken = 0

    @classmethod
    def copy_of(cls, fight: "Fight", reusing: "Fight | None" = None) -> Self:
        """With an empty ledger. To be saved, it must first be given the locked campaign's counters.

        `reusing` is an earlier copy that is finished with, whose encounter and figures become this one's.
        """
        if reusing:
            encounter = overwritten(reusing.encounter, fight.encounter)
            figures = [overwritten(reusing.figures[number], figure) for number, figure in fight.figures.items()]
        else:
            encounter, figures = changed(fight.encounter), [changed(figure) for figure in fight.figures.values()]
        sheets, counters = {number: sheet.copy() for number, sheet in fight.sheets.items()}, copy(fight.counters)
        for figure in figures:
            figure.sheet = sheets[figure.sheet.number]
        twin = cls(fight.campaign, counters, encounter, fight.book, fight.book_digest, figures, fight.maps, fight.site)
        twin.sheets, twin.before, twin.keeps_log = sheets, fight.before, fight.keeps_log
        return twin

    def copy(self) -> "Fight":
        return Fight.copy_of(self)

    def _list_the_cast(self) -> None:
        self.present = [figure for figure in self.figures.values() if figure.present]
        # Those who have a place in the turn, by number. One who has left keeps the actions already spent.
        self.actors = {number: figure for number, figure in self.figures.items() if figure.acts and not figure.removed}
        self._measure()

    def _measure(self) -> None:
        here = self.present if self.encounter.columns else ()
        sized = [figure for figure in here if figure.inanimate or figure.sheet.width_m]
        # Of the objects and large creatures. An ordinary fight has none, and skips all the work that they bring.
        self.shapes = {figure: shape for figure in sized if (shape := sizes.shape_of(figure, self.encounter.hex_m))}

    def _follow(self, entity: Entity, field: str, before: Any) -> None:
        if field in ROUTINE:
            if field == "actions":
                cast(Figure, entity).update()
                return
            # Posture hides a figure only on uneven ground, and a weapon's remote sight helps only after dark.
            if field == "posture":
                if not (self.encounter.columns and (self.shapes or self.site.layout.relief)):
                    return
            elif field == "facing":
                if entity not in self.shapes:
                    return
            elif field != "weapon" or self.encounter.time_of_day == "day":
                return
        if isinstance(entity, Figure):
            if field in _OF_THE_CAST:
                entity.update()
                self._list_the_cast()
        elif entity is not self.encounter:
            super()._follow(entity, field, before)
            return
        elif field == "doors" and not self.keeps_log:
            self.site = self.site.after_doors(self.encounter, self.map)
        elif field in _OF_THE_SITE:
            vars(self).pop("site", None)
            self._measure()
        after = getattr(entity, field)
        if field == "hex" and before and after:
            self._after_a_move()
        else:
            self._after_a_change((entity.key, field, repr(after)) if self._recall is not None else None)
        self.unsettled.note(entity, field)

    def _update(self, sheet: Sheet, cause: Entity) -> None:
        was = sheet.fallen
        super()._update(sheet, cause)
        if sheet.fallen != was:
            self.unsettled.figures.update(figure for figure in self.present if figure.sheet is sheet)
        elif isinstance(cause, Wound):
            return
        if cause is sheet:
            shapes = self.shapes
            self._measure()
            self.unsettled.scene |= bool(shapes or self.shapes)
        if isinstance(cause, Wound):
            self._after_a_fall()
        else:
            # Nothing says what has changed on the sheet, so no other run can be known to be alike.
            self._after_a_change(object())

    def draw_on(self, recall: Recall) -> None:
        """For a run of a forecast, as it begins."""
        self._recall, self.roster_answers = recall, recall.at_the_start
        self._after_a_fall()
        self.unsettled.rearranged = False

    def _after_a_change(self, change: Hashable) -> None:
        self.roster_answers = {} if self._recall is None else self._recall.after(self.roster_answers, change)
        self._after_a_fall()

    def _after_a_fall(self) -> None:
        self.cast_answers = {} if self._recall is None else self._recall.of_cast(self.roster_answers, self.present)
        self._after_a_move()

    def _after_a_move(self) -> None:
        self.answers = {} if self._recall is None else self._recall.of_arrangement(self.cast_answers, self.present)
        self.unsettled.rearranged = True

    def add_figure(self, figure: Figure) -> Figure:
        self.create(figure)
        self.figures[figure.number] = figure
        figure.fellows, self.sheets[figure.sheet.number] = self.figures, figure.sheet
        self._follow(figure, "removed", True)
        return figure

    def add_wound(self, figure: Figure, wound: Wound) -> Wound:
        return self.give(figure.sheet, wound)

    def entities(self) -> dict[str, Entity]:
        figures = {figure.key: figure for figure in self.figures.values()}
        return {self.encounter.key: self.encounter, **figures, **super().entities()}

    @property
    def map(self) -> BattleMap | None:
        """The campaign's map that is on the table, as the campaign has it, or had it when the encounter ended."""
        number = self.encounter.shown_map
        return self.maps[number] if number else None

    @cached_property
    def site(self) -> Site:
        return Site(self.encounter, self.map, self.book)

    @property
    @per_arrangement
    def placed(self) -> dict[Hex, Figure]:
        """Those who take up a hex. A rider shares its vehicle's, and a reserve has not come yet."""
        here = self.present if self.encounter.columns else ()
        placed = {figure.hex: figure for figure in here if figure.hex and not (figure.vehicle or figure.reserve)}
        for figure, places in self.filled.items() if self.shapes else ():
            for place in () if figure.reserve else places:
                placed.setdefault(place, figure)
        return placed

    @property
    @per_arrangement
    def filled(self) -> dict[Figure, tuple[Hex, ...]]:
        """The hexes of each of those who is on the map, from its middle outward."""
        return {
            figure: clearance.covered(self.site.layout, shape, figure.hex, figure.facing)
            for figure, shape in self.shapes.items()
            if figure.hex and not figure.vehicle
        }

    def hexes_of(self, figure: Figure, place: Hex | None = None) -> tuple[Hex, ...]:
        """Those that it fills, where it is or with its middle in another place. A rider has all of its vehicle's."""
        place = place or figure.hex
        if place is None or not self.shapes:
            return (place,) if place else ()
        body = figure.riding_in if figure.riding_in and place == figure.hex else figure
        if place == body.hex:
            return self.filled.get(body, (place,))
        shape = self.shapes.get(body)
        return clearance.covered(self.site.layout, shape, place, body.facing) if shape else (place,)

    @property
    def is_uneven(self) -> bool:
        """Whether anything on the map may hide a part of a figure by its height."""
        return bool(self.encounter.columns and (self.shapes or self.site.layout.relief))

    @property
    def up(self) -> Figure | None:
        encounter = self.encounter
        return self.figures.get(encounter.up[0]) if encounter.up and encounter.status == "running" else None

    def is_turn_of(self, figure: Figure) -> bool:
        """Whether the figure is up. While the party explores, everyone who could act is."""
        if self.encounter.exploring:
            return self.encounter.running and figure.acts and figure.able and not figure.unaware
        return self.up is figure

    @property
    def version(self) -> str:
        """Changes whenever a form drawn from the fight may be out of date."""
        # An edit of the rulebook or of the campaign's map need not make an entry.
        return f"{self.encounter.revision}-{self.book_digest[:8]}-{self.map.revision if self.map else 0}"

    def figure(self, number: int) -> Figure:
        figure = self.figures.get(number)
        if figure is None or not figure.present:
            raise RefusedError("that figure is not in this encounter")
        return figure

    def among(self, numbers: Iterable[int]) -> list[Figure]:
        """Those of the numbered figures who are present, each once."""
        return [figure for figure in map(self.figures.get, dict.fromkeys(numbers)) if figure and figure.present]

    def numbered(self, number: object) -> Figure | None:
        """The present figure whose number a request gives as text."""
        return next((figure for figure in self.present if str(figure.number) == number), None)

    def has(self, number: int, name: str) -> bool:
        """Whether a roster character is here, or in a rehearsal a copy of it."""
        if self.encounter.rehearsal:
            return any(figure.sheet.name == name for figure in self.present)
        return any(figure.sheet.number == number for figure in self.present)

    def extras(self, figure: Figure, *applying: str) -> tuple[Extra, ...]:
        """The modifiers of the scene's and the figure's conditions that apply to a kind of roll."""
        conditions = self.encounter.conditions + figure.conditions
        if not conditions:
            return ()
        amounts = ((condition, condition.amount(applying)) for condition in conditions)
        return tuple(Extra(one.name, amount, public=not one.secret) for one, amount in amounts if amount)

    def require_open(self) -> None:
        if self.encounter.ended:
            raise RefusedError("the encounter has ended: undo that to go on")

    def require_running(self) -> None:
        self.require_open()
        if not self.encounter.running:
            raise RefusedError("start the encounter first")

    def turn(self) -> Turn:
        """A draft to look at or try things on. `upkeep.turning` gives one whose changes are kept."""
        return Turn(self.book, self.actors, self.encounter)

    def say(
        self,
        *parts: Part,
        kind: EntryKind = EntryKind.CHANGE,
        secret: bool = False,
        folded: bool = False,
        flag: str = "",
        **story: Any,
    ) -> None:
        """Sets what the log will say. A secret entry is the GM's alone. A change that says nothing is not logged."""
        if self.keeps_log:
            self.said = Said(words(*parts), kind, secret, folded, flag, story)

    def note_lapse(self, *parts: Part, secret: bool = False) -> None:
        """For upkeep. It gets an entry of its own, in the same Undo as the change that moved the count."""
        if self.keeps_log:
            self.lapses.append(Lapse(words(*parts), secret))

"""One encounter, whole, in memory, with a ledger of what is being done to it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from campaign.models import Campaign, Character, Owned, Wound
from campaign.terms import RefusedError
from combat.engine.board import fog, knowledge
from combat.engine.board.facing import face_enemies
from combat.engine.board.site import Site
from combat.engine.state import labels, reserves, upkeep
from combat.engine.state.derived import Deriving, derived
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger, shallow_copy
from combat.engine.state.sheet import Sheet
from combat.engine.state.turn import Turn
from combat.geometry.hexes import Hex
from combat.models import Effect, Encounter, Entry, Map, Story, Words
from combat.models.encounter import Condition
from combat.rules.situation import Extra
from combat.rules.tables import Rulebook

Part = str | int | Figure


def words(*parts: Part) -> Words:
    return tuple(part.number if isinstance(part, Figure) else part for part in parts)


class Fight(Ledger, Deriving):
    """A change sets fields, says what it did, and is closed as one log entry."""

    # A replay sets this for an act that must not take a later action than the one it was made in.
    actions_are_free = False

    def __init__(
        self,
        campaign: Campaign,
        encounter: Encounter,
        book: Rulebook,
        book_digest: str,
        figures: dict[int, Figure],
        maps: Mapping[int, Map] | None = None,
        site: Site | None = None,
    ) -> None:
        super().__init__(campaign)
        self.encounter = encounter
        self.book = book
        self.book_digest = book_digest
        # Everyone who was ever in it, by number.
        self.figures = figures
        for figure in figures.values():
            figure.fellows = figures
        # The reserves whom the change in hand has brought in, by starting their turn.
        self._arrived: list[Figure] = []
        # The entries closed since it was loaded or copied.
        self.entries: list[Entry] = []
        # And the rolls made, which a fight with no log needs too.
        self.rolls_made = 0
        self._said: Entry | None = None
        self._turn_before = encounter.turn
        # The campaign's maps, by number. They are only read.
        self.maps: Mapping[int, Map] = {} if maps is None else maps
        self._site = site
        self._in_sight_before = self._in_sight()
        self._stragglers_before = self._stragglers()

    @classmethod
    def copy_of(cls, fight: "Fight", campaign: Campaign | None = None) -> Self:
        """A fight to change, with an empty ledger. Only one that is given the locked campaign may be saved."""
        if campaign is None:
            campaign = shallow_copy(fight.campaign)
            campaign.counters = dict(campaign.counters)
        figures = {}
        sheets: dict[int, Sheet] = {}
        for number, figure in fight.figures.items():
            character = figure.sheet.character
            if character.number not in sheets:
                belongings = [shallow_copy(row) for row in figure.sheet.belongings]
                sheets[character.number] = Sheet(shallow_copy(character), fight.book, belongings)
            figures[number] = Figure(shallow_copy(figure.row), sheets[character.number])
        encounter = shallow_copy(fight.encounter)
        copy = cls(campaign, encounter, fight.book, fight.book_digest, figures, fight.maps, fight.site)
        copy.outside = {key: shallow_copy(row) for key, row in fight.outside.items()}
        return copy

    def remember(self) -> None:
        super().remember()
        for figure in self.figures.values():
            figure.remember()
            figure.sheet.remember()

    @property
    def map(self) -> Map | None:
        """The campaign's map that is on the table, as the campaign has it, or had it when the encounter ended."""
        number = self.encounter.shown_map
        return self.maps[number] if number else None

    @property
    def site(self) -> Site:
        if self._site is None or not self._site.fits(self.encounter):
            self._site = Site(self.encounter, self.map)
        return self._site

    def _in_sight(self) -> set[int]:
        return self.figures.keys() - fog.out_of_sight(self)

    def _was_seen(self, figure: Figure) -> bool:
        return not figure.unseen and figure.number in self._in_sight_before

    def _stragglers(self) -> frozenset[int]:
        """Between changes: those who have actions left in the turn, if the players see none of them."""
        if self.up is None or self._was_seen(self.up):
            return frozenset()
        turn = self.turn()
        seen = {number for number, figure in turn.figures.items() if figure.able and self._was_seen(figure)}
        coming = frozenset(action.figure for action in turn.coming())
        return coming if seen and seen.isdisjoint(coming) else frozenset()

    def missed(self) -> frozenset[int]:
        """Those whom the fog hid both before the change in hand and after it."""
        return fog.out_of_sight(self) - self._in_sight_before

    def look(self) -> None:
        """Ends a change for the players, who take in what is now in view."""
        fog.look(self)
        self._in_sight_before = self._in_sight()
        labels.number_the_seen(self, self._in_sight_before)

    @derived
    def present(self) -> list[Figure]:
        return [figure for figure in self.figures.values() if figure.present]

    @derived
    def placed(self) -> dict[Hex, Figure]:
        """Those who take up a hex. A rider shares his vehicle's, and a reserve has not come yet."""
        if not self.encounter.columns:
            return {}
        here = (figure for figure in self.present if not (figure.row.vehicle or figure.row.reserve))
        return {place: figure for figure in here if (place := figure.hex)}

    @property
    def up(self) -> Figure | None:
        return self.figures.get(self.encounter.up[0]) if self.encounter.up and self.encounter.running else None

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.model_validate(condition) for condition in self.encounter.conditions]

    @property
    def version(self) -> str:
        """Changes whenever a form drawn from the fight may be out of date."""
        return f"{self.encounter.revision}-{self.book_digest[:8]}"

    def figure(self, number: int) -> Figure:
        figure = self.figures.get(number)
        if figure is None or not figure.present:
            raise RefusedError("that figure is not in this encounter")
        return figure

    def among(self, numbers: Iterable[int]) -> list[Figure]:
        """Those of the numbered figures who are present, each once."""
        found = (self.figures.get(number) for number in dict.fromkeys(numbers))
        return [figure for figure in found if figure and figure.present]

    def numbered(self, number: object) -> Figure | None:
        """The present figure whose number a request gives as text."""
        return next((figure for figure in self.present if str(figure.number) == number), None)

    def has(self, character: Character) -> bool:
        """Whether a roster character is here, or in a rehearsal his copy is."""
        if self.encounter.rehearsal:
            return any(figure.sheet.character.name == character.name for figure in self.present)
        return any(figure.sheet.character.number == character.number for figure in self.present)

    def rows(self) -> dict[str, Owned]:
        rows: list[Owned] = [self.encounter]
        for figure in self.figures.values():
            rows += [figure.row, figure.sheet.character, *figure.sheet.belongings]
        return self.outside | {row.key: row for row in rows}

    def _hand_over(self, row: Owned, holder: int) -> None:
        super()._hand_over(row, holder)
        self.outside[row.key] = row
        for figure in self.figures.values():
            figure.sheet.let_go(row)
            if figure.sheet.character.number == holder:
                figure.sheet.take_in(row)
                self.outside.pop(row.key, None)

    def extras(self, figure: Figure, *applying: str) -> tuple[Extra, ...]:
        """The modifiers of the scene's and the figure's conditions that apply to a kind of roll."""
        return tuple(
            Extra(label=condition.name, value=condition.modifier, public=not condition.secret)
            for condition in (*self.conditions, *figure.conditions)
            if condition.modifier and condition.applies in applying
        )

    def require_open(self) -> None:
        if self.encounter.ended:
            raise RefusedError("the encounter has ended: undo that to go on")

    def require_running(self) -> None:
        self.require_open()
        if not self.encounter.running:
            raise RefusedError("start the encounter first")

    def turn(self) -> Turn:
        """A copy to look at or try things on. `turning` keeps what is done to it."""
        encounter = self.encounter
        acting = {number: figure for number, figure in self.figures.items() if figure.acts and not figure.row.removed}
        return Turn(
            self.book,
            figures=acting,
            actions=[action for figure in acting.values() for action in figure.actions],
            number=encounter.turn,
            count=encounter.count,
            floor=encounter.floor,
            up=(encounter.up[0], encounter.up[1]) if encounter.up else None,
        )

    @contextmanager
    def turning(self) -> Iterator[Turn]:
        turn = self._take_turn()
        turn.before_dealing = self._admit_reserves
        yield turn
        turn.before_dealing = None
        self._store_turn(turn)

    def _admit_reserves(self, turn: int) -> None:
        if arrived := reserves.admit_due(self, turn):
            self._arrived += arrived
            face_enemies(self)
            knowledge.notice(self)

    def _take_turn(self) -> Turn:
        return self.turn()

    def _store_turn(self, turn: Turn) -> None:
        up = list(turn.up) if turn.up else None
        self.set(self.encounter, turn=turn.number, count=turn.count, floor=turn.floor, up=up)
        dealt: dict[int, list[dict[str, Any]]] = {number: [] for number in turn.figures}
        for action in turn.actions:
            dealt[action.figure].append(vars(action))
        for number, actions in dealt.items():
            if actions != self.figures[number].row.actions:
                self.set(self.figures[number].row, actions=[action.copy() for action in actions])

    def settle(self) -> None:
        """Deals newcomers in, moves the marker on from an action that is over, and turns figures to their enemies."""
        upkeep.keep_up(self)
        face_enemies(self)
        knowledge.notice(self)
        if self.encounter.running:
            with self.turning() as turn:
                turn.settle()

    def spoil_aim(self, figure: Figure) -> bool:
        if not figure.holds_aim:
            return False
        with self.turning() as turn:
            return turn.spoil_aim(figure.number)

    def add_wound(self, figure: Figure, wound: Wound) -> Wound:
        wound.character = figure.sheet.character
        figure.sheet.belongings.append(self.create(wound))
        return wound

    def say(
        self,
        *parts: Part,
        kind: Entry.Kind = Entry.Kind.CHANGE,
        secret: bool = False,
        folded: bool = False,
        flag: str = "",
        **story: Any,
    ) -> None:
        """Sets what the log will say. A secret entry is the GM's alone; without words, nothing is logged."""
        self._said = self.draft(Story(words=words(*parts), **story), kind, secret)
        self._said.folded, self._said.flagged, self._said.remark = folded, bool(flag), flag

    def draft(self, story: Story, kind: Entry.Kind, secret: bool, past: bool = False) -> Entry:
        """An entry that is not yet in the log, naming its figures as they are now.

        The story of a `past` step says for itself whom the fog hid then.
        """
        mentioned = [part for line in (story.words, *story.aftermath) for part in line if isinstance(part, int)]
        if story.situation:
            mentioned += [profile.key for profile in story.situation.figures]
        figures = [self.figures[number] for number in dict.fromkeys(mentioned)]
        unseen = {*story.unseen, *(figure.number for figure in figures if figure.unseen)}
        missed = self.missed().intersection(mentioned)
        # A corrected roll says for itself who was seen at its time.
        if story.corrects and story.situation:
            missed -= {profile.key for profile in story.situation.figures}
        elif past:
            missed = frozenset()
        unseen |= missed
        names = {figure.number: figure.label for figure in figures}
        entry = Entry(encounter=self.encounter, kind=kind, secret=secret, turn=self._turn_before)
        # One who shows himself takes the players' marker back to his turn.
        shows_himself = not self._stragglers_before.isdisjoint(names.keys() - unseen)
        stragglers = () if shows_himself else tuple(sorted(self._stragglers_before))
        entry.story = story.model_copy(
            update={"names": names, "unseen": tuple(sorted(unseen)), "stragglers": stragglers}
        )
        entry.figures = "".join(f",{number}" for number in names) + ","
        return entry

    def log(self, entry: Entry) -> Entry:
        # A figure who has come into sight since the entry was drafted has a number by now.
        names = {number: self.figures[number].label for number in entry.story.names}
        if names != entry.story.names:
            entry.story = entry.story.model_copy(update={"names": names})
        entry.take_number(self.campaign)
        self.created.append(entry)
        self.entries.append(entry)
        return entry

    def close(self) -> Entry | None:
        """Logs what was last said, with every effect since the entry before."""
        entry, encounter = self._said, self.encounter
        if entry is None:
            return None
        if entry.kind not in Entry.ASIDES:
            self.settle()
            self.set(encounter, redo=[])
        self.look()
        self.set(encounter, revision=encounter.revision + 1)
        entry.turn = entry.turn or encounter.turn
        entry.secret |= encounter.status == Encounter.Status.PLANNED
        if encounter.running and (renamed := labels.changes_in(self.effects)):
            entry.story = entry.story.model_copy(update={"renamed": renamed})
        entry.effects = [list(effect) for effect in self.effects]
        self.effects, self._said, self._turn_before = [], None, encounter.turn
        self._stragglers_before = self._stragglers()
        self.log(entry)
        if self._arrived:
            self._announce_arrivals(entry)
        return entry

    def gather(self, entry: Entry) -> None:
        """Makes a logged entry part of the next one to be closed, so that one Undo takes back both."""
        self.effects.append(Effect(entry.key, "struck", True, False))

    def _announce_arrivals(self, cause: Entry) -> None:
        """In an entry of their own, since the one that ended the turn may be secret."""
        arrived, self._arrived = self._arrived, []
        self.gather(cause)
        self.say(*reserves.arriving(arrived))
        self.close()

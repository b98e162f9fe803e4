"""One change to an encounter: checked, applied, and logged as one entry."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from campaign.models import Campaign
from campaign.services.writing import writing
from campaign.terms import RefusedError
from combat.models import Combatant, Encounter, Entry, Story, Words
from combat.rules.initiative import Turn
from combat.scene import log
from combat.scene.cache import cached, remember, working_copy
from combat.scene.fighter import Fighter
from combat.scene.scene import Scene, load_scene
from combat.services.ledger import Ledger


class StaleError(Exception):
    """The encounter has changed since the request's page was drawn."""


@dataclass(frozen=True)
class Order:
    """Who asks for a change, and what they had seen."""

    campaign: Campaign
    encounter: int
    author: str
    token: str = ""
    revision: int | None = None


def words(*parts: str | int | Fighter) -> Words:
    return tuple(part.number if isinstance(part, Fighter) else part for part in parts)


class Fight(Ledger):
    def __init__(self, scene: Scene, author: str, token: str = "") -> None:
        super().__init__(scene.campaign)
        self.scene = scene
        self.encounter = scene.encounter
        self._entry = Entry(encounter=scene.encounter, author=author, token=token, turn=scene.encounter.turn)
        self._story: dict[str, Any] = {}

    def say(
        self, *parts: str | int | Fighter, kind: Entry.Kind = Entry.Kind.CHANGE, secret: bool = False, **story: Any
    ) -> None:
        """Sets what the log will say. A secret entry is the GM's alone; without words, nothing is logged."""
        self._entry.kind, self._entry.secret = kind, secret
        self._story = {"words": words(*parts), **story}

    def fighter(self, number: int) -> Fighter:
        fighter = self.scene.fighters.get(number)
        if fighter is None or not fighter.present:
            raise RefusedError("that figure is not in this encounter")
        return fighter

    def labels(self) -> set[str]:
        return {fighter.label for fighter in self.scene.fighters.values() if not fighter.row.removed}

    def free_label(self, name: str, numbered: bool = False) -> str:
        taken = self.labels()
        if not numbered and name not in taken:
            return name
        ends = (label.removeprefix(f"{name} ") for label in taken if label.startswith(f"{name} "))
        last = max((int(end) for end in ends if end.isdecimal() and len(end) < 8), default=int(name in taken))
        return f"{name} {last + 1}"

    def require_running(self) -> None:
        if not self.encounter.running:
            raise RefusedError("the encounter has ended" if self.encounter.ended else "start the encounter first")

    def require_free(self) -> None:
        """A character's wounds and rounds live on his sheet, so two fights at once would corrupt both."""
        if not self.encounter.running:
            return
        for fighter in self.scene.present:
            if fighter.sheet.character.removed:
                raise RefusedError(f"{fighter.label} is deleted from the campaign: restore the character first")
        self._require_not_fighting([fighter.row.character_id for fighter in self.scene.present])

    def _require_not_fighting(self, characters: list[int]) -> None:
        elsewhere = Combatant.fighting(self.campaign).exclude(encounter=self.encounter)
        if busy := elsewhere.filter(character__in=characters).first():
            raise RefusedError(f"{busy.character} is in “{busy.encounter}”, which is still running: end that first")

    @contextmanager
    def turning(self) -> Iterator[Turn]:
        turn = self.scene.turn()
        yield turn
        up = list(turn.up) if turn.up else None
        self.set(self.encounter, turn=turn.number, count=turn.count, floor=turn.floor, up=up)
        dealt: dict[int, list[dict[str, Any]]] = {number: [] for number in turn.actors}
        for action in turn.actions:
            dealt[action.figure].append(vars(action).copy())
        for number, actions in dealt.items():
            self.set(self.scene.fighters[number].row, actions=actions)

    def spoil_aim(self, fighter: Fighter) -> bool:
        if not fighter.holds_aim:
            return False
        with self.turning() as turn:
            return turn.spoil_aim(fighter.number)

    def _told(self) -> Story:
        story = Story(**self._story)
        mentioned = [part for line in (story.words, *story.aftermath) for part in line if isinstance(part, int)]
        mentioned += [figure.key for figure in story.situation.figures] if story.situation else []
        fighters = [self.scene.fighters[number] for number in dict.fromkeys(mentioned)]
        unseen = {*story.unseen, *(fighter.number for fighter in fighters if fighter.row.hidden)}
        names = {fighter.number: fighter.label for fighter in fighters}
        return story.model_copy(update={"names": names, "unseen": tuple(sorted(unseen))})

    def commit(self) -> None:
        entry, encounter = self._entry, self.encounter
        if not encounter.running:
            # A wound given here would reach a running fight with no entry there to show or undo it.
            changed = {effect.key for effect in self.effects}
            sheets = (fighter.sheet for fighter in self.scene.fighters.values())
            self._require_not_fighting(
                [s.character.pk for s in sheets if any(row.key in changed for row in (s.character, *s.belongings))]
            )
        if self._story:
            if entry.kind not in (Entry.Kind.UNDO, Entry.Kind.REDO):
                if encounter.running:
                    with self.turning() as turn:
                        turn.settle()
                self.set(encounter, redo=[])
            story = self._told()
            entry.turn = entry.turn or encounter.turn
            entry.secret |= encounter.status == Encounter.Status.PLANNED
            entry.payload = story.model_dump(mode="json")
            entry.effects = [list(effect) for effect in self.effects]
            entry.figures = "".join(f",{number}" for number in story.names) + ","
            self.create(entry)
            log.stories.put((entry.pk, entry.created_at), story)
            self.set(encounter, revision=encounter.revision + 1)
        self.save()


def _scene_to_change(campaign: Campaign, number: int, removed_too: bool) -> Scene:
    # Under the lock, a matching stamp proves that the cached scene is what the database holds.
    if not removed_too and (known := cached(campaign, number)):
        return working_copy(known, campaign)
    encounter = Encounter.living(campaign).filter(number=number).first()
    if encounter is None:
        raise RefusedError("the encounter has been deleted")
    return load_scene(campaign, encounter, removed_too)


def perform(order: Order, change: Callable[[Fight], object], removed_too: bool = False) -> Scene:
    """Runs a change once per token, and returns the scene after it.

    `removed_too` loads healed wounds and dropped equipment, for a change that may bring them back.
    """
    with writing(order.campaign) as campaign:
        scene = _scene_to_change(campaign, order.encounter, removed_too)
        if not (order.token and Entry.objects.filter(token=order.token).exists()):
            if order.revision not in (None, scene.encounter.revision):
                raise StaleError
            fight = Fight(scene, order.author, order.token)
            change(fight)
            fight.commit()
    remember(scene)
    return scene

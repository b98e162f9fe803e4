"""What somebody chose. The GM's form, a correction and a test all reach the fight through one of these."""

import json
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import Field, JsonValue

from campaign.terms import RefusedError
from combat.engine.actions.cost import FREE, Cost, spend
from combat.engine.board import pace
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Part
from combat.engine.upkeep.turning import turning
from combat.rules.dice import Dice
from combat.rules.terms import Frozen


class Offer(NamedTuple):
    """An intent with nothing left to choose, so that a page needs only a button for it."""

    label: str
    intent: "Intent"
    # Offers with the same heading go together, as "First aid" over each wound.
    menu: str = ""
    for_players: bool = True
    # False for one that would stand under every attack. The GM's row of buttons leaves it out.
    timely: bool = True
    # True if the label is clear without its heading, as "Drop the Knife" is and "Truck" is not.
    stands_alone: bool = False

    @property
    def title(self) -> str:
        """Such as "Get on: Truck"."""
        return ": ".join(filter(None, ["" if self.stands_alone else self.menu, self.label]))

    @property
    def key(self) -> str:
        return json.dumps(self.intent.stored(), sort_keys=True, separators=(",", ":"))


class Intent(Frozen):
    """A field that was not given follows the fight, if `suggestions` names it.

    So an intent that is played later, or again, never carries a fact that has gone stale.
    """

    # Its name in the log's stored form.
    kind: ClassVar[str]
    # Its steps may be so many that the GM's log shows one summary of them.
    summed_up: ClassVar[bool] = False
    # A player must ask, and the GM answers by choosing the `difficulty`.
    gm_sets_difficulty: ClassVar[bool] = False
    # As a step of another intent, it follows by the rules and is nobody's choice.
    automatic: ClassVar[bool] = False

    overrule: bool = Field(default=False, exclude=True)
    # Why a tactic chose it.
    reason: str = Field(default="", exclude=True)

    def stored(self) -> dict[str, JsonValue]:
        return {"kind": str(self.kind), **self.model_dump(mode="json", exclude_unset=True)}

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        """What of this kind the figure might do now. Pages ask often, so it should find nothing quickly."""
        return []

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        """What the fight says about fields that need not be chosen."""
        return {}

    def completed(self, fight: Fight) -> Self:
        """With the suggestions filled in, though still not counted as chosen. The methods below expect this."""
        following = self.suggestions(fight)
        if following.items() <= vars(self).items():
            return self
        for name in self.model_fields_set.intersection(following):
            del following[name]
        completed = self.model_copy()
        # `model_copy(update=...)` would count them as chosen.
        vars(completed).update(following)
        return completed

    def require_possible(self, fight: Fight) -> None:
        fight.require_open()

    def objections(self, fight: Fight) -> list[Objection]:
        return []

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        """Takes the cost out of `turn`, which may be only a copy."""
        return FREE

    def steps(self, fight: Fight) -> Iterator["Intent"]:
        """What is played, each as an entry. The next is asked for only once the one before has happened."""
        yield self

    def has_dice_for(self, step: "Intent") -> bool:
        """Whether dice that were typed for this intent are for that step of it."""
        return step.kind == self.kind

    @abstractmethod
    def carry_out(self, fight: Fight, dice: Dice) -> None:
        """Pays, changes the fight, and says what happened."""

    def repeat(self, fight: Fight) -> None:
        """Does it again after an earlier roll was corrected. Raises RefusedError if it would not have happened."""
        self.require_possible(fight)
        self.carry_out(fight, Dice())

    def say(self, fight: Fight, *parts: Part, **story: Any) -> None:
        if fight.keeps_log:
            fight.say(*parts, intent=self.stored(), reason=self.reason, **story)

    def as_declared(self, fight: Fight) -> Self:
        """With the choices that were made earlier in the same action, and still hold."""
        return self

    def needs_the_gm(self, fight: Fight) -> bool:
        """Whether a player must ask for it, whatever the campaign allows."""
        return self.gm_sets_difficulty

    def request_words(self, fight: Fight) -> str:
        """Follows "asks to"."""
        return self.kind.replace("_", " ")

    def request_details(self, fight: Fight) -> list[str]:
        """Follow the request's words, in brackets."""
        return []


class Act(Intent):
    """Something that a figure does. It takes one of the figure's actions, unless its `pay` says otherwise."""

    # An attack leaves the figure free to walk afterwards.
    attacks: ClassVar[bool] = False
    # Someone in another's hold may do it.
    while_held: ClassVar[bool] = False
    while_unaware: ClassVar[bool] = False
    # A vehicle or another object cannot do it.
    needs_hands: ClassVar[bool] = False
    # It answers what somebody else did, so the marks of that deed stay on the map.
    is_aftermath: ClassVar[bool] = False

    actor: int
    secret: bool = False

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        return {"secret": fight.figure(self.actor).acts_in_secret}

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        actor = fight.figure(self.actor)
        if fallen := actor.sheet.fallen:
            raise RefusedError(f"{actor.label} is {fallen}", "actor")
        if actor.wrecked:
            raise RefusedError(f"{actor.label} is wrecked", "actor")
        if actor.inanimate and self.needs_hands:
            raise RefusedError(f"{actor.label} is an object, and that takes a person", "actor")
        if actor.reserve:
            raise RefusedError(f"{actor.label} is in reserve: bring the figure in first", "actor")
        if actor.unaware and not self.while_unaware:
            raise RefusedError(f"{actor.label} is unaware, and takes no actions until alerted", "actor")
        if actor.held_by and not self.while_held:
            raise RefusedError(f"{actor.label} is held, and can only strike or break free", "actor")

    def require_free_to_move(self, fight: Fight) -> None:
        actor = fight.figure(self.actor)
        if actor.holding:
            raise RefusedError(f"{actor.label} is holding someone, and must let go to move", "actor")

    def require_whole_action(self, fight: Fight) -> None:
        """For an act with no preview, where taking the next action as well would come as a surprise."""
        actor = fight.figure(self.actor)
        if actor.shots_fired:
            raise RefusedError(
                f"{actor.label} has already fired in this action, and this takes a whole one: end it first"
            )

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return spend(turn, self.actor)

    def spend(self, fight: Fight) -> None:
        if fight.actions_are_free:
            return
        with turning(fight) as turn:
            up = turn.up
            self.pay(fight, turn)
            is_secret_cut_in = up and up[0] != self.actor and (self.secret or fight.figure(self.actor).unseen)
            if up and is_secret_cut_in and any(turn.ready(own) for own in turn.of(up[0]) if own.id == up):
                # The players' marker must not jump to someone who acts in secret or from hiding.
                turn.up = up
        pace.note_action(fight, turn, self.attacks)

    def say(self, fight: Fight, *parts: Part, **story: Any) -> None:
        super().say(fight, *parts, secret=self.secret, **story)

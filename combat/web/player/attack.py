"""The upper part of a player's panel: the target, the weapon and the manner of an attack, its odds, and the button."""

import json
from typing import NamedTuple

from django.utils.safestring import SafeString
from pydantic import ValidationError

from campaign.locations import Location
from campaign.models import PlayersAct
from campaign.terms import RefusedError, plain, sentence
from combat.engine.actions.at_spot import AtSpot
from combat.engine.actions.controls import is_on_a_map
from combat.engine.actions.fire import Fire
from combat.engine.actions.intent import Intent
from combat.engine.actions.roll import usual_target
from combat.engine.actions.take_aim import TakeAim
from combat.engine.board import watching
from combat.engine.board.ground import Ground
from combat.engine.choice import Choice, Deed, aimed_hex, may_hasten, own_dice, playable, remedy, targets_of
from combat.engine.play import Assessment, assess
from combat.engine.state.belongings import Carried
from combat.engine.state.figure import Figure
from combat.engine.tactics.all_shots import shots_left
from combat.engine.upkeep import alarms
from combat.geometry.hexes import Hex
from combat.knowledge.known import Known
from combat.rules.terms import Kind
from combat.web.board import sentries
from combat.web.board.overlay import at_spot, charge, line_of_fire
from combat.web.common.fragments import drawn, fragment
from combat.web.player import deeds, menus
from combat.web.player.deeds import Chance
from combat.web.player.menus import Option
from combat.web.rolls.form import Data
from combat.web.rolls.handful import Legend, legend_for

_MANNER_FIELDS = ("hasty", "careful_aim", "called", "bursts", "keep_firing", "crowd")


class _Lists(NamedTuple):
    targets: tuple[Option, ...]
    means: tuple[Option, ...]
    # A tap on an empty hex aims there, and `place` is the hex that was tapped.
    at_a_spot: bool
    place: str
    # With no map, the player may name the area to keep under fire.
    names_area: bool


class _Manner(NamedTuple):
    aim: Option | None
    hasty: Option | None
    called: tuple[Option, ...]
    bursts: tuple[Option, ...]
    keep_firing: Option | None
    crowd: Option | None
    # What may be called: "shot" or "blow".
    noun: str


class Odds(NamedTuple):
    chance: Chance | None = None
    hint: str = ""
    overlay: str = ""
    danger: str = ""


class Go(NamedTuple):
    deed: str
    verb: str
    enabled: bool = True
    may_type: bool = False
    # Set while the player types dice.
    legend: Legend | None = None
    all_shots: bool = False
    offer: str = ""
    cancels: bool = False
    # For the GM's real dice, since the charge draws fire.
    may_wait: bool = False

    @property
    def values(self) -> str:
        return json.dumps({"deed": self.deed, "offer": self.offer} if self.offer else {"deed": self.deed})


def go_for(known: Known, choice: Choice, verb: str, weighed: tuple[Intent, Assessment], typing: bool) -> Go:
    (intent, assessment), campaign = weighed, known.fight.campaign
    asks = campaign.players_act == PlayersAct.APPROVED or intent.needs_the_gm(known.fight)
    dice = own_dice(assessment.situation) if assessment.situation and campaign.players_type_dice else []
    return Go(
        f"{choice.deed}-{choice.weapon}",
        f"Ask to {verb.lower()}" if asks else verb,
        may_type=bool(dice),
        legend=legend_for(dice) if typing and dice else None,
        offer=choice.offer,
        may_wait=not assessment.objections and known.may_wait_for_dice(known.actor(choice.actor), assessment),
    )


class Attacking:
    """`picks` are the fields that the player has set. The rest follow the fight."""

    def __init__(self, known: Known, actor: Figure, picks: Data, tapped: Hex | None, typing: bool) -> None:
        self.known, self.fight, self.actor, self.picks, self.typing = known, known.fight, actor, picks, typing
        self.is_up = self.fight.is_turn_of(actor)
        self.could_hasten = may_hasten(self.fight, actor)
        self.struggle = menus.struggle(self.fight, actor)
        self._take_means(str(picks.get("deed", "")))
        on_a_map = is_on_a_map(self.fight, actor)
        self.at_a_spot = on_a_map and "place" in self.choosable
        self.names_area = not on_a_map and "area" in self.choosable
        self.others = targets_of(self.fight, actor, known.audience.hidden)
        self.place = (tapped or self._aimed_at()) if self.at_a_spot else None
        self.target = None if self.place else self._target()
        further = self.action.out_of_reach if self.action and not picks.get("deed") else None
        if further and self._reaches_by(further):
            self._take_means(f"{further}-{self.weapon}")

    def _take_means(self, picked: str) -> None:
        self.means = menus.means(self.fight, self.actor, picked, self.struggle)
        deed, _, weapon = next(option.value for option in self.means if option.chosen).partition("-")
        self.deed, self.weapon = deed, int(weapon)
        # None for the struggle, which is an offer.
        self.action = playable().get(deed)
        self.choosable = self.action.choosable if self.action else ()

    def _reaches_by(self, kind: Kind) -> bool:
        """Whether the target is out of the weapon's reach, but that action has a route to it."""
        if not (self.weapon and self.target):
            return False
        choice = Choice(deed=kind, actor=self.actor.label, target=self.target.label, weapon=self.weapon)
        try:
            _, assessment = self.known.look(choice)
        except RefusedError:
            return False
        return assessment.route is not None and all(item.about == "turn" for item in assessment.objections)

    @property
    def carried(self) -> Carried | None:
        return self.actor.weapons[self.weapon - 1] if self.weapon else None

    def _aimed_at(self) -> Hex | None:
        return None if self.picks.get("target") else aimed_hex(self.fight, self.actor)

    def _target(self) -> Figure | None:
        """Never a friend or one who has fallen, unless the player picks that one."""
        actor, picked = self.actor, self.picks.get("target")
        if self.names_area and picked == "":
            return None
        if figure := next((figure for figure in self.others if figure.label == picked), None):
            return figure
        usual = usual_target(self.fight, actor, enemies_only=True)
        if usual is None or usual.sheet.fallen:
            return None
        return usual if actor.in_a_hold or (actor.opposes(usual) and not (usual.gave_up or usual.wrecked)) else None

    def _bursts_left(self) -> int:
        weapon = self.carried
        if self.action is None or weapon is None:
            return 0
        return min(self.action(actor=self.actor.number, weapon=weapon.number).bursts_left(self.fight), 99)

    def _has_a_crowd(self) -> bool:
        """Whether a miss could hit anyone whom the player sees."""
        if "crowd" not in self.choosable or self.target is None:
            return False
        shot = Fire(actor=self.actor.number, target=self.target.number, crowd=True)
        return bool(shot.completed(self.fight).bystanders)

    def _choice(self) -> Choice:
        actor, target = self.actor, self.target
        if self.deed == Deed.OFFER:
            return Choice(deed=self.deed, actor=actor.label, offer=self.struggle.value if self.struggle else "")
        label = target.label if target else ""
        plainest = Choice(deed=self.deed, actor=actor.label, target=label, weapon=self.weapon, place=self.place)
        manner = {name: self.picks[name] for name in _MANNER_FIELDS if name in self.picks}
        if actor.in_mid_action and target and actor.habit.target == target.number:
            manner.setdefault("called", str(actor.habit.declared.get("called", "")))
        if manner.get("called") not in self._callable():
            manner.pop("called", None)
        if not self._has_a_crowd():
            manner.pop("crowd", None)
        if not self.could_hasten:
            manner.pop("hasty", None)
        if actor.shots_fired or actor.shift not in ("", "spoiled") or manner.get("hasty"):
            manner.pop("careful_aim", None)
        try:
            choice = Choice.model_validate(vars(plainest) | {name: value for name, value in manner.items() if value})
        except ValidationError:
            return plainest
        if "bursts" not in self.choosable:
            return choice
        bursts = max(1, min(choice.bursts, self._bursts_left()))
        goes_on = choice.keep_firing and bursts < self._bursts_left()
        return choice.model_copy(update={"bursts": bursts, "keep_firing": goes_on})

    def _lists(self) -> _Lists:
        targets: tuple[Option, ...] = ()
        if "target" in self.choosable:
            targets = menus.targets(self.fight, self.actor, self.others, self.target, self.place, self.names_area)
        return _Lists(targets, self.means, self.at_a_spot, self.place.name if self.place else "", self.names_area)

    def _callable(self) -> list[Location]:
        return list(self.target.sheet.anatomy.callable) if self.target else []

    def _manner(self, choice: Choice) -> _Manner:
        actor, aimed = self.actor, "careful_aim" in self.choosable
        aim = hasty = keep_firing = None
        if aimed and actor.holds_aim:
            aim = Option("", "Aimed", chosen=True, fixed=True)
        elif aimed and not (actor.shots_fired or actor.waiting) and actor.shift in ("", "spoiled"):
            aim = Option("", "Aim", choice.careful_aim)
        if actor.shift == "hasty":
            hasty = Option("", "Hasty", chosen=True, fixed=True)
        elif self.could_hasten and "hasty" in self.choosable:
            hasty = Option("", "Hasty", choice.hasty)
        called: list[Option] = []
        bursts: list[Option] = []
        if "called" in self.choosable:
            callable_ = self._callable()
            called = [Option(place, f"Call: {place.label}", place == choice.called) for place in callable_]
        if "bursts" in self.choosable:
            most = self._bursts_left()
            bursts = [Option(str(count), f"Bursts: {count}", count == choice.bursts) for count in range(1, most + 1)]
            keep_firing = Option("", "Keep firing", choice.keep_firing) if choice.bursts < most else None
        crowd = Option("", "Crowd", choice.crowd) if self._has_a_crowd() else None
        noun = self.action.noun if self.action else ""
        return _Manner(aim, hasty, tuple(called), tuple(bursts), keep_firing, crowd, noun)

    def _overlay(self, choice: Choice, intent: Intent, assessment: Assessment) -> str:
        if isinstance(intent, AtSpot) and self.known.is_a_guess(choice):
            return at_spot(self.known.guessed, intent.completed(self.known.guessed))
        if isinstance(intent, AtSpot):
            return at_spot(self.fight, intent.completed(self.fight), known=self.known.explored)
        ends = Ground(self.fight).ends(self.actor, self.target)
        if ends is None or "target" not in self.choosable:
            return ""
        if assessment.route and assessment.route.steps:
            return charge(assessment.route.path, ends[1])
        return line_of_fire(*ends, (), None, any(item.about == "wall" for item in assessment.objections))

    def _remedy(self, choice: Choice) -> tuple[Choice, str, str]:
        """The choice, its button and a hint, once a weapon that cannot be used is allowed for."""
        weapon = self.carried
        if weapon and (needed := remedy(weapon)):
            deed, verb = needed
            return choice.model_copy(update={"deed": deed}), verb, f"The {weapon.name} is {weapon.trouble}."
        if self.action:
            return choice, self.action.players_button(self.actor, weapon), ""
        return choice, self.struggle.label if self.struggle else "Roll", ""

    def _has_shots_to_spare(self, intent: Intent) -> bool:
        return "all_shots" in self.choosable and not self.typing and shots_left(self.fight, intent) > 1

    def _of_sentries(self, attack: Assessment) -> str:
        """What may give the attacker away."""
        fight, weapon = self.fight, self.carried
        if attack.route:
            return sentries.risk(fight, self.actor, attack.route.path)
        if not (weapon and attack.situation and attack.situation.traits.ranged and alarms.is_loud(weapon.item)):
            return ""
        is_stealthy = fight.encounter.exploring or watching.sentries(fight)
        return f"This is heard for {plain(fight.book.number('earshot_m'))} m." if is_stealthy else ""

    def _weigh(self, attack: Choice) -> tuple[Odds, Go]:
        choice, verb, hint = self._remedy(attack)
        barred = Go(f"{choice.deed}-{choice.weapon}", verb, enabled=False)
        if choice is attack and "target" in self.choosable and not (self.target or self.place or self.names_area):
            if not self.at_a_spot:
                return Odds(hint="No enemy is in sight."), barred
            # Once the attack is made, a tap means the walk that is left.
            aims = self.is_up or not menus.may_walk(self.fight, self.actor)
            return Odds(hint="Tap a hex to aim there." if aims else ""), barred
        try:
            intent, assessment = self.known.look(choice)
            shot, shown = intent, assessment
            if isinstance(intent, TakeAim):
                verb, hint = "Take aim", "The shot comes a little later, if nothing spoils the aim."
                shot, shown = intent.shot, assess(self.fight, intent.shot, paid=True)
        except RefusedError as refusal:
            return Odds(hint=sentence(refusal)), barred
        if intent.needs_the_gm(self.fight) and not intent.gm_sets_difficulty:
            hint = "With no map, the GM says who else is caught."
        objections = [item.why for item in assessment.objections if self.is_up or item.about not in ("turn", "late")]
        overlay = self._overlay(choice, shot, assessment) if choice is attack else ""
        danger = deeds.danger(self.fight, self.actor, shown)
        hint = self._of_sentries(shown) or hint
        chance = deeds.chance_of(
            shown, self.fight.book, deeds.spared_by(self.fight, self.actor), is_on_a_map(self.fight, self.actor)
        )
        chance = deeds.with_condition(chance, shown, self.fight.book)
        odds = Odds(chance, " ".join(objections) or hint, overlay, danger)
        go = go_for(self.known, choice, verb, (intent, assessment), self.typing)
        return odds, go._replace(enabled=not objections, all_shots=self._has_shots_to_spare(intent) and not objections)

    def pieces(self, instead: Go | None) -> list[SafeString]:
        """`instead` takes the place of the attack's button."""
        choice = self._choice()
        odds, go = self._weigh(choice)
        return [
            (drawn if self.place else fragment)("player/lists.html", self._lists()),
            fragment("player/manner.html", self._manner(choice)),
            drawn("player/odds.html", odds),
            fragment("player/go.html", instead or go),
        ]

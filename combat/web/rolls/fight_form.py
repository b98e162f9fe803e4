"""The roll form of a running encounter. It only turns fields into an intent, and an intent into fields.

The fields listed in `auto` are left out of the intent, so they follow the fight whatever was sent. The page takes
a name off that list when the GM sets the field by hand. So a quick click can never roll on a stale range.
"""

from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

from django import forms
from django.forms.utils import ErrorDict

from campaign.terms import RefusedError, Tactic, plain, sentence
from combat.engine.actions.controls import figures, is_on_a_map
from combat.engine.actions.intent import Intent, Offer
from combat.engine.actions.move import POSTURE_VERBS, ChangePosture, Move
from combat.engine.actions.roll import Roll
from combat.engine.board import pace
from combat.engine.kinds import ROLLS, intent_of, roll_of, usual_kind
from combat.engine.play import Assessment, assess
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.tactics import suggestions, tactics
from combat.geometry.hexes import Hex
from combat.rules.bodies import Body
from combat.rules.terms import Kind
from combat.web.common import fields
from combat.web.rolls.form import Data, RollForm, as_data, kind_in
from combat.web.rolls.offered import OfferedRolls

# State that stays set. Setting it to what it is already is no choice, and must not be replayed as one.
_STATE = ("attacker_movement", "target_movement", "target_posture")
# What the map knows of a collision, apart from the mover's speed, which stays in view.
_BY_MAP = ("target_movement", "target_speed", "attacker_heading", "target_struck_on")
_ALWAYS_CHOSEN = {"actor", "target", "weapon", "place"}
# Beside the target's own fields, and what the map says.
_PER_TARGET = ("surprise", "higher", "close_combat", "inner", "behind")
# What a tactic may choose that is no roll, by the intent's kind.
_INSTEAD = {
    "move": "move",
    "close_range": "close the range",
    "door": "open a door",
    "take_aim": "take careful aim",
    "get_up": "get up",
    "reload": "reload",
    "guard": "go on guard",
    "draw": "draw a weapon",
    "pass": "pass",
}


@dataclass(frozen=True)
class Advice:
    """What the tactic of the figure who is up would do."""

    tactic: str
    reason: str
    # Empty when it is the roll that the form shows.
    instead: str
    # Play NPCs would not do it, since the figure is hidden.
    holds_fire: bool
    # The figure's number, if the GM asked for a skirmisher's advice in place of its own tactic's.
    suggested_for: int = 0
    # Of a suggested move, for the map to show.
    path: tuple[Hex, ...] = ()

    @property
    def reason_says_what(self) -> bool:
        """A skirmisher's reason for a stance names the deed, and gives its odds after a colon."""
        return bool(self.instead) and self.reason.startswith("he ") and ": " in self.reason


def _instead(chosen: Intent) -> str:
    if isinstance(chosen, ChangePosture):
        return POSTURE_VERBS[chosen.posture]
    return "" if isinstance(chosen, Roll) else _INSTEAD.get(chosen.kind, chosen.kind.replace("_", " "))


def tab_of(kind: Kind) -> Kind:
    return roll_of(kind).listed_under or kind


def _listed_under(kind: Kind) -> dict[str, type[Roll]]:
    """The actions that are chosen in this kind's list of weapons, so that they add no control to the form."""
    return {name: action for name, action in ROLLS.items() if action.listed_under == kind}


def _weapon_number(choice: str) -> int:
    return 0 if choice in ROLLS else int(choice)


def _acting(fight: Fight, data: Data) -> tuple[Figure, Kind]:
    likely = chain(filter(fight.is_turn_of, fight.present), fight.present)
    actor = fight.numbered(data.get("actor")) or fight.up or next(likely, None)
    if actor is None:
        raise RefusedError("there is nobody in the encounter")
    kind = kind_in(data) or usual_kind(actor)
    listed = _listed_under(kind).get(str(data.get("weapon")))
    return actor, listed.kind if listed else kind


def data_for(intent: Roll) -> Data:
    """The form as it would be sent for an intent."""
    values = {name: getattr(intent, name) for name in type(intent).model_fields}
    auto = " ".join(name for name in values if name not in intent.model_fields_set)
    values |= {
        "own_attacker_value": intent.own_attacker_value or None,
        "own_target_value": intent.own_target_value or None,
    }
    if intent.listed_under:
        values["weapon"] = intent.kind
    elif intent.ready_made:
        values["offer"] = Offer("", intent).key
    return Data(as_data({**values, "kind": intent.kind, "auto": auto}))


class FightRollForm(RollForm):
    def __init__(
        self, fight: Fight, data: Data, correcting: LogEntry | None = None, intent: Roll | None = None
    ) -> None:
        """When `correcting`, `fight` is as it stood before that roll. `intent` is given if `data` was made from it."""
        self.fight, self.correcting = fight, correcting
        self.advice: Advice | None = None
        self.actor, kind = _acting(fight, data)
        super().__init__(kind, fight.book, Data(dict(data.lists())))
        self.by_map = pace.follows_map(fight, self.actor)
        self.on_map = is_on_a_map(fight, self.actor)
        self.offered: OfferedRolls | None = None
        self._add_fields()
        self._auto = set(str(self.data.get("auto", "")).split()) - _ALWAYS_CHOSEN
        if intent and not self.withdrawn:
            # Nothing was typed, so there is nothing to check.
            self._errors, self.cleaned_data = ErrorDict(), {}
            self.intent = intent
        else:
            self.full_clean()
            self.intent = self._chosen()
        self._follow()

    @classmethod
    def fresh(cls, fight: Fight, asked: Data) -> Self:
        """Takes at most the actor, the kind, the target or offer, and secrecy from `asked`. Fills in the rest."""
        actor, kind = _acting(fight, asked)
        advice, intent = None, None
        # An action that is under way keeps what the GM chose for it.
        undecided = actor is fight.up and not (actor.in_mid_action or asked.get("kind") or asked.get("target"))
        if asked.get("suggest"):
            chosen, reason = suggestions.suggestion(fight, actor)
            intent = chosen if isinstance(chosen, Roll) else None
            path = tuple(chosen.route(fight).path) if isinstance(chosen, Move) else ()
            advice = Advice(Tactic.SKIRMISH.label, reason, _instead(chosen), False, actor.number, path)
        elif undecided and tactics.is_on_tactics(actor):
            chosen, reason = tactics.choose(fight, actor)
            intent = chosen if isinstance(chosen, Roll) else None
            advice = Advice(tactics.tactic_of(actor).label, reason, _instead(chosen), tactics.lies_in_wait(actor))
        intent = intent or roll_of(kind).usual(fight, actor, fight.numbered(asked.get("target")))
        if asked.get("secret"):
            intent = intent.model_copy(update={"secret": True})
        data = data_for(intent)
        if not intent.ready_made:
            form = cls(fight, data, intent=intent)
        else:
            if advice is None or advice.instead:
                data["offer"] = str(asked.get("offer", ""))
            form = cls(fight, data)
        form.advice = advice
        return form

    def add(self, section: str, name: str, field: forms.Field, note: str = "") -> None:
        """What the map knows is folded away under More."""
        super().add("more" if self.by_map and name in _BY_MAP else section, name, field, note)

    @property
    def tab(self) -> Kind:
        return tab_of(self.kind)

    def target_body(self) -> Body:
        target = self.fight.numbered(self.data.get("target"))
        return target.sheet.anatomy if target else super().target_body()

    def _add_fields(self) -> None:
        actors = figures([self.actor] if self.correcting else self.fight.present)
        self.add("head", "actor", fields.choice("Acting", actors, int))
        if self.action.ready_made:
            self._add_offers()
        self.add_controls(self.action.form_controls(self.fight, self.actor))
        if "weapon" in self.fields:
            self._list_actions_among_weapons()
        # A hex that was clicked takes the place of the target.
        if "target" in self.fields and "place" in self.action.choosable:
            has_hex = "place" in self.fields and self.data.get("place")
            self.data["target"] = "" if has_hex else str(self.data.get("target") or "")
        self.add_own_modifiers()
        self.add("chips", "secret", fields.flag("Secret"))

    def _add_offers(self) -> None:
        """`actor` is the figure whose offer it is. Another may make the roll, as when the figure crosses an area."""
        corrected = intent_of(self.correcting) if self.correcting else None
        offered = OfferedRolls(self.fight, self.actor, self.kind, str(self.data.get("offer", "")), corrected)
        if offered.chosen:
            self.data["offer"] = offered.chosen.key
        if offered.heading:
            choices = [(offer.key, offer.label) for offer in offered.offers]
            self.add("main", "offer", fields.choice(offered.heading, choices, required=False))
        self.offered = offered

    def _list_actions_among_weapons(self) -> None:
        listed = [
            each for each in _listed_under(self.tab).values() if each is self.action or each.is_usable(self.actor)
        ]
        if not listed:
            return
        options = (*roll_of(self.tab).weapon_options(self.actor), *((each.kind, each.tab.label) for each in listed))
        self.fields["weapon"] = fields.choice("Weapon", options, _weapon_number)
        if self.action.listed_under and self.data.get("weapon", "0") == "0":
            self.data["weapon"] = self.kind

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.data.get("kind") not in (self.kind, self.tab):
            self.add_error(None, "Choose a kind of action.")
        elif self.offered and self.offered.refusal:
            self.errors.pop("offer", None)
            self.add_error(None, sentence(self.offered.refusal))
        for name in ("target", "targets", "bystanders"):
            if name in self.errors and str(self.actor.number) in self.data.getlist(name):
                self.errors[name] = self.error_class([f"{self.actor.label} cannot be his own target."])
            elif name in self.errors and not self.data.getlist(name):
                self.errors[name] = self.error_class(["Choose at least one figure."])
        aimed = any(self.data.get(name) for name in ("place", "target", "targets", "area"))
        if "place" in self.fields and not aimed:
            self.add_error("place", "Click a hex on the map, or choose a figure.")
        return data

    def _chosen(self) -> Roll:
        """From the fields that are valid, so that the rest of a faulty form still follows the fight."""
        # Level ground is a choice too.
        valid = {name: value for name, value in self.cleaned_data.items() if value is not None or name == "higher"}
        valid |= {"actor": self.actor.number, "waived": self.waived}
        if self.offered:
            given = self.offered.intent.model_dump(exclude_unset=True, exclude={*self.fields, "waived"} - {"actor"})
            valid = {name: value for name, value in valid.items() if name != "offer"} | given
            self._auto -= given.keys()
        by_hand = self.action.model_validate({name: value for name, value in valid.items() if name not in self._auto})
        suggested = by_hand.suggestions(self.fight)
        following = {name for name in self._auto if name in suggested}
        following |= {name for name in _STATE if valid.get(name) == suggested.get(name)}
        return self.action.model_validate({name: value for name, value in valid.items() if name not in following})

    def _follow(self) -> None:
        """Shows what the fight suggests in the fields that follow it, and says which came from the map."""
        suggested = self.intent.suggestions(self.fight)
        following = {name: suggested[name] for name in self.fields if name in self._auto and name in suggested}
        self.followed = as_data(following)
        for name, value in self.followed.items():
            self.data.setlist(name, value)
            self.errors.pop(name, None)
        self.data["auto"] = " ".join(self.followed)

        self.from_map = self.intent.from_map(self.fight)
        for name, value in self.from_map.items():
            if name in following:
                source = "by map"
            else:
                source = f"map: {plain(value)}" if name == "range_m" else "by hand"
            if name != "behind" or value:
                self.notes[name] = f"{self.notes[name]}, {source}" if name in self.notes else source
        for name in ("attacker_movement", "attacker_speed"):
            if self.by_map and name in following:
                self.notes[name] = "by map"
        if "careful_aim" in self.fields and (weapon := self.intent.carried(self.fight)):
            self.note_aim(self.fight.figure(self.intent.actor).profile(weapon).weapon)

    @property
    def per_target(self) -> str:
        """The fields that go back to following the fight when the target changes."""
        names = {*_PER_TARGET, *self.from_map}
        return " ".join(name for name in self.fields if name.startswith("target_") or name in names)

    def weigh(self) -> Assessment:
        return assess(self.fight, self.intent, paid=bool(self.correcting))

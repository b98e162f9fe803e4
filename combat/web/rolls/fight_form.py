"""The roll form of a running encounter. It only turns fields into an intent, and an intent into fields.

The fields listed in `auto` are left out of the intent, so they follow the fight whatever was sent. The page takes
a name off that list when the GM sets the field himself. So a quick click can never roll on a stale range.
"""

from typing import Any, NamedTuple, Self

from django import forms
from django.forms.utils import ErrorDict

from campaign.terms import RefusedError, plain, sentence
from combat.engine.actions.attack import Attack
from combat.engine.actions.intent import Offer
from combat.engine.actions.roll import Roll
from combat.engine.board import pace
from combat.engine.kinds import intent_of, roll_of, usual_kind
from combat.engine.play import Assessment, assess
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.tactics import tactics
from combat.rules.terms import Kind, Posture
from combat.web.common import fields
from combat.web.rolls import roll_choices
from combat.web.rolls.form import FIRING, STRIKING, Data, RollForm, as_data, kind_in
from combat.web.rolls.offered import OfferedRolls
from combat.web.rolls.roll_choices import GRAPPLE

# The kinds that the GM fills in. Any other roll comes ready-made, as one of a figure's offers.
_FILLED_IN = (*FIRING, *STRIKING, Kind.COLLISION, Kind.TASK, Kind.UNJAM)
# State that stays set. Setting it to what it is already is no choice, and must not be replayed as one.
_STATE = ("attacker_movement", "target_movement", "target_posture")
# What the map knows of a collision, apart from the mover's speed, which stays in view.
_BY_MAP = ("target_movement", "target_speed", "attacker_heading", "target_struck_on")
_ALWAYS_CHOSEN = {"actor", "target", "weapon", "place"}
# Beside the target's own fields, and what the map says.
_PER_TARGET = ("higher", "close_combat", "inner")
# What a tactic may choose that is no roll, by the intent's kind.
_INSTEAD = {
    "move": "move",
    "close_range": "close the range",
    "door": "open a door",
    "change_posture": "stand up",
    "get_up": "get up",
    "reload": "reload",
    "draw": "draw a weapon",
    "pass": "pass",
}


class Advice(NamedTuple):
    """What the tactic of the figure who is up would do."""

    tactic: str
    reason: str
    # Empty when it is the roll that the form shows.
    instead: str
    # Play NPCs would not do it, since the figure is hidden.
    holds_fire: bool


def tab_of(kind: Kind) -> Kind:
    return Kind.MELEE if kind == Kind.GRAPPLE else kind


def _acting(fight: Fight, data: Data) -> tuple[Figure, Kind]:
    actor = fight.numbered(data.get("actor")) or fight.up or next(iter(fight.present), None)
    if actor is None:
        raise RefusedError("there is nobody in the encounter")
    kind = kind_in(data) or usual_kind(actor)
    return actor, Kind.GRAPPLE if kind == Kind.MELEE and data.get("weapon") == GRAPPLE else kind


def data_for(intent: Roll) -> Data:
    """The form as it would be sent for an intent."""
    values = {name: getattr(intent, name) for name in type(intent).model_fields}
    auto = " ".join(name for name in values if name not in intent.model_fields_set)
    values |= {
        "own_attacker_value": intent.own_attacker_value or None,
        "own_target_value": intent.own_target_value or None,
    }
    if intent.kind == Kind.GRAPPLE:
        values["weapon"] = GRAPPLE
    elif intent.kind not in _FILLED_IN:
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
        self.on_map = bool(fight.encounter.columns and self.actor.hex)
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
        if undecided and tactics.is_on_tactics(actor):
            chosen, reason = tactics.choose(fight, actor)
            intent = chosen if isinstance(chosen, Roll) else None
            instead = "" if intent else _INSTEAD.get(chosen.kind, chosen.kind.replace("_", " "))
            advice = Advice(tactics.tactic_of(actor).label, reason, instead, tactics.lies_in_wait(actor))
        intent = intent or roll_of(kind).usual(fight, actor, fight.numbered(asked.get("target")))
        if asked.get("secret"):
            intent = intent.model_copy(update={"secret": True})
        data = data_for(intent)
        if intent.kind in _FILLED_IN:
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

    def _add_fields(self) -> None:
        choices = roll_choices.figures([self.actor] if self.correcting else self.fight.present)
        self.add("head", "actor", fields.choice("Acting", choices, int))
        if self.kind in _FILLED_IN:
            self._add_figures()
            self._add_means()
        else:
            self._add_offers()
        self.add_choices()
        if self.kind == Kind.TASK:
            self.add("chips", "free", fields.flag("Takes no action"))
        elif self.kind == Kind.AREA_FIRE:
            self._add_holding()
        self.add("chips", "secret", fields.flag("Secret"))

    def _add_offers(self) -> None:
        """`actor` is the figure whose offer it is. Another may make the roll, as when he crosses an area."""
        corrected = intent_of(self.correcting) if self.correcting else None
        offered = OfferedRolls(self.fight, self.actor, self.kind, str(self.data.get("offer", "")), corrected)
        if offered.chosen:
            self.data["offer"] = offered.chosen.key
        if offered.heading:
            choices = [(offer.key, offer.label) for offer in offered.offers]
            self.add("main", "offer", fields.choice(offered.heading, choices, required=False))
        for name, terms in offered.open_terms().items():
            self.add("main", name, fields.term(name.replace("_", " ").capitalize(), terms, required=False))
        self.offered = offered

    def _add_figures(self) -> None:
        kind = self.kind
        others = roll_choices.figures([figure for figure in self.fight.present if figure is not self.actor])
        if kind == Kind.AREA_FIRE:
            self.add("figures", "targets", fields.several("In the area", others, int))
            self.add("lists", "crossing", fields.several("Entering or leaving the area", others, int))
            if self.on_map:
                self._add_spot("Centred on", others)
        elif kind == Kind.BLAST:
            self._add_spot("Aimed at", others)
            self._add_rings()
        elif kind not in (Kind.TASK, Kind.UNJAM):
            self.add("main", "target", fields.choice("Target", others, int))
            section = "main" if kind == Kind.COLLISION else "more"
            self.add(section, "target_movement", self.movement_field("Target is", "target"))
            self.add("more", "target_posture", fields.term("Target's posture", Posture, required=False))
        if kind in (Kind.FIRE, Kind.AREA_FIRE) and self.on_map:
            label = "Radius (m)" if kind == Kind.AREA_FIRE else "Radius if blind (m)"
            self.add("more", "zone_m", fields.measure(label, high=1000, required=False))
        if issubclass(roll_of(kind), Attack):
            self.add("lists", "bystanders", fields.several("Bystanders", others, int))

    def _add_spot(self, label: str, others: list[tuple[int, str]]) -> None:
        """A figure, or on a map a hex in his place."""
        choices = [*others, ("", "A hex" if self.on_map else "A spot")]
        self.add("main", "target", fields.choice(label, choices, int, required=False))
        if self.on_map:
            widget = forms.TextInput(attrs={"placeholder": "Click the map"})
            self.add("main", "place", fields.PlaceField(label="Or a hex", required=False, widget=widget))
        if not self.data.get("target") or (self.on_map and self.data.get("place")):
            self.data["target"] = ""

    def _add_rings(self) -> None:
        """A map says who is in them, unless the blast is aimed at someone who is not on it."""
        present = self.fight.present
        if self.on_map and all(figure.hex for figure in present):
            return
        section, where = ("lists", ", off the map") if self.on_map else ("figures", "")
        for name in ("inner", "outer"):
            label = f"In the {name} ring{where}"
            self.add(section, name, fields.several(label, roll_choices.figures(present), int))

    def _add_holding(self) -> None:
        name = fields.text("Name of the area", placeholder="the doorway")
        self.add("more" if self.on_map else "main", "area", name)
        if any(weapon.item.rate_of_fire > 1 for weapon in roll_of(self.kind).weapons(self.actor)):
            self.add("chips", "keep_firing", fields.flag("Keep firing"))

    def _add_means(self) -> None:
        if self.kind == Kind.TASK:
            self.add("main", "skill", fields.choice("Skill", roll_choices.skills(self.actor)))
            return
        if self.kind == Kind.GRAPPLE and self.data.get("weapon", "0") == "0":
            self.data["weapon"] = GRAPPLE
        if self.kind != Kind.COLLISION:
            weapons = roll_choices.weapons(self.actor, self.kind)
            self.add("main", "weapon", fields.choice("Weapon", weapons, roll_choices.weapon_number))
        if self.kind == Kind.UNJAM:
            return
        if self.by_map:
            self.add("more", "attacker_movement", self.movement_field("Movement", "firer"))
        else:
            movement = self.movement_field("Movement", "firer", widget=forms.RadioSelect)
            self.add("movement", "attacker_movement", movement)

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
        kind = roll_of(self.kind)
        # Level ground is a choice too.
        valid = {name: value for name, value in self.cleaned_data.items() if value is not None or name == "higher"}
        valid |= {"actor": self.actor.number, "waived": self.waived}
        if self.offered:
            given = self.offered.intent.model_dump(exclude_unset=True, exclude={*self.fields, "waived"} - {"actor"})
            valid = {name: value for name, value in valid.items() if name != "offer"} | given
            self._auto -= given.keys()
        by_hand = kind.model_validate({name: value for name, value in valid.items() if name not in self._auto})
        suggested = by_hand.suggestions(self.fight)
        following = {name for name in self._auto if name in suggested}
        following |= {name for name in _STATE if valid.get(name) == suggested.get(name)}
        return kind.model_validate({name: value for name, value in valid.items() if name not in following})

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
            self.note_aim(weapon.facts())

    @property
    def per_target(self) -> str:
        """The fields that go back to following the fight when the target changes."""
        names = {*_PER_TARGET, *self.from_map}
        return " ".join(name for name in self.fields if name.startswith("target_") or name in names)

    def weigh(self) -> Assessment:
        return assess(self.fight, self.intent, paid=bool(self.correcting))

"""The roll form of a running encounter. It only turns fields into an intent, and an intent into fields.

The fields listed in `auto` are left out of the intent, so they follow the fight whatever was sent. The page takes
a name off that list when the GM sets the field himself. So a quick click can never roll on a stale range.
"""

from typing import Any, NamedTuple, Self

from django import forms
from django.forms.utils import ErrorDict

from campaign.models.character import SKILLS
from campaign.names import sort_key
from campaign.terms import RefusedError, plain
from combat.engine import pace, tactics
from combat.engine.actions.attack import Attack
from combat.engine.actions.roll import Roll
from combat.engine.actions.task import NO_SKILL_NEEDED
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.kinds import roll_of, usual_kind
from combat.engine.play import Assessment, assess
from combat.forms import fields
from combat.forms.roll import FIRING, Data, RollForm, as_data, kind_in
from combat.models import Entry
from combat.rules.terms import Kind, Posture

# State that stays set. Setting it to what it is already is no choice, and must not be replayed as one.
_STATE = ("attacker_movement", "target_movement", "target_posture")
# What the map knows of a collision, apart from the mover's speed, which stays in view.
_BY_MAP = ("target_movement", "target_speed", "attacker_heading", "target_struck_on")
_ALWAYS_CHOSEN = {"actor", "target", "weapon"}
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


def _listed(figures: list[Figure]) -> list[tuple[int, str]]:
    return [
        (figure.number, f"{figure.label} ({figure.sheet.fallen})" if figure.sheet.fallen else figure.label)
        for figure in figures
    ]


def _acting(fight: Fight, data: Data) -> tuple[Figure, Kind]:
    actor = fight.numbered(data.get("actor")) or fight.up or next(iter(fight.present), None)
    if actor is None:
        raise RefusedError("there is nobody in the encounter")
    return actor, kind_in(data) or usual_kind(actor)


def data_for(intent: Roll) -> Data:
    """The form as it would be sent for an intent."""
    values = {name: getattr(intent, name) for name in type(intent).model_fields}
    values |= {
        "own_attacker_value": intent.own_attacker_value or None,
        "own_target_value": intent.own_target_value or None,
    }
    auto = " ".join(name for name in values if name not in intent.model_fields_set)
    return Data(as_data({**values, "kind": intent.kind, "auto": auto}))


class FightRollForm(RollForm):
    def __init__(self, fight: Fight, data: Data, correcting: Entry | None = None, intent: Roll | None = None) -> None:
        """When `correcting`, `fight` is as it stood before that roll. `intent` is given if `data` was made from it."""
        self.fight, self.correcting = fight, correcting
        self.advice: Advice | None = None
        self.actor, kind = _acting(fight, data)
        super().__init__(kind, fight.book, Data(dict(data.lists())))
        self.by_map = pace.follows_map(fight, self.actor)
        self._add_figures()
        self._add_means()
        self.add_choices()
        if kind == Kind.TASK:
            self.add("chips", "free", fields.flag("Takes no action"))
        self.add("chips", "secret", fields.flag("Secret"))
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
        """Takes at most the actor, the kind, the target and secrecy from `asked`, and fills in the rest."""
        actor, kind = _acting(fight, asked)
        advice, intent = None, None
        # An action that is under way keeps what the GM chose for it.
        undecided = actor is fight.up and not (actor.in_mid_action or asked.get("kind") or asked.get("target"))
        if undecided and tactics.plays_himself(actor):
            chosen, reason = tactics.choose(fight, actor)
            intent = chosen if isinstance(chosen, Roll) else None
            advice = Advice(tactics.tactic_of(actor).label, reason, "" if intent else _INSTEAD[chosen.kind])
        intent = intent or roll_of(kind).usual(fight, actor, fight.numbered(asked.get("target")))
        if asked.get("secret"):
            intent = intent.model_copy(update={"secret": True})
        form = cls(fight, data_for(intent), intent=intent)
        form.advice = advice
        return form

    def add(self, section: str, name: str, field: forms.Field, note: str = "") -> None:
        """What the map knows is folded away under More."""
        super().add("more" if self.by_map and name in _BY_MAP else section, name, field, note)

    def _add_figures(self) -> None:
        kind, actor = self.kind, self.actor
        present = _listed(self.fight.present)
        others = [choice for choice in present if choice[0] != actor.number]
        self.add("head", "actor", fields.choice("Acting", _listed([actor]) if self.correcting else present, int))
        mapped = bool(self.fight.encounter.columns and actor.hex)
        if kind == Kind.AREA_FIRE:
            self.add("figures", "targets", fields.several("In the area", others, int))
            self.add("lists", "crossing", fields.several("Entering or leaving the area", others, int))
            if mapped:
                self.add("main", "target", fields.choice("Centred on", others, int, required=False))
        elif kind not in (Kind.TASK, Kind.UNJAM):
            self.add("main", "target", fields.choice("Target", others, int))
            section = "main" if kind == Kind.COLLISION else "more"
            self.add(section, "target_movement", self.movement_field("Target is", "target"))
            self.add("more", "target_posture", fields.term("Target's posture", Posture, required=False))
        if kind in FIRING and mapped:
            label = "Radius of the area (m)" if kind == Kind.AREA_FIRE else "Radius if blind (m)"
            self.add("more", "zone_m", fields.measure(label, high=1000, required=False))
        if issubclass(roll_of(kind), Attack):
            self.add("lists", "bystanders", fields.several("Bystanders", others, int))

    def _add_means(self) -> None:
        if self.kind == Kind.TASK:
            self.add("main", "skill", fields.choice("Skill", self._skills()))
            return
        if self.kind != Kind.COLLISION:
            self.add("main", "weapon", fields.choice("Weapon", self._weapons(), int))
        if self.kind == Kind.UNJAM:
            return
        if self.by_map:
            self.add("more", "attacker_movement", self.movement_field("Movement", "firer"))
        else:
            movement = self.movement_field("Movement", "firer", widget=forms.RadioSelect)
            self.add("movement", "attacker_movement", movement)

    def _weapons(self) -> list[tuple[int, str]]:
        choices = []
        for weapon in roll_of(self.kind).weapons(self.actor):
            choices.append((weapon.number, " ".join(filter(None, [weapon.name, weapon.ammunition, weapon.trouble]))))
        if self.kind == Kind.MELEE:
            choices.append((0, "Bare hands"))
        elif not choices:
            choices.append((0, "None"))
        return choices

    def _skills(self) -> list[tuple[str, str]]:
        character = self.actor.sheet.character
        choices = [(NO_SKILL_NEEDED, "None needed")]
        for name in sorted({*character.skills, *SKILLS}, key=sort_key):
            level = character.skill(name)
            choices.append((name, f"{name} {'unskilled' if level is None else level}"))
        return [*choices, ("?", "Another: unskilled")]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.data.get("kind") != self.kind:
            self.add_error(None, "Choose a kind of action.")
        for name in ("target", "targets", "bystanders"):
            if name in self.errors and str(self.actor.number) in self.data.getlist(name):
                self.errors[name] = self.error_class([f"{self.actor.label} cannot be his own target."])
            elif name in self.errors and not self.data.getlist(name):
                self.errors[name] = self.error_class(["Choose at least one figure."])
        return data

    def _chosen(self) -> Roll:
        """From the fields that are valid, so that the rest of a faulty form still follows the fight."""
        kind = roll_of(self.kind)
        valid = {name: value for name, value in self.cleaned_data.items() if value is not None}
        valid |= {"actor": self.actor.number, "waived": self.waived}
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
        if self.kind == Kind.FIRE and (weapon := self.intent.carried(self.fight)):
            self.note_aim(weapon.facts())

    @property
    def per_target(self) -> str:
        """The fields that go back to following the fight when the target changes."""
        return " ".join(name for name in self.fields if name.startswith("target_") or name in self.from_map)

    def weigh(self) -> Assessment:
        return assess(self.fight, self.intent, paid=bool(self.correcting))

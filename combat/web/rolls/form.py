"""What the encounter's roll form and the calculator share: making an action's controls into fields."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from types import UnionType
from typing import Any, Union, get_args, get_origin

from django import forms
from django.utils.datastructures import MultiValueDict

from campaign.terms import RefusedError, Term, plain, sentence
from combat.engine.actions.controls import Control, called
from combat.engine.actions.roll import Roll
from combat.engine.kinds import roll_of
from combat.engine.play import Assessment
from combat.geometry.hexes import Hex
from combat.rules.bodies import Body
from combat.rules.fire import aim_row
from combat.rules.procedures import traits_of
from combat.rules.situation import Weapon
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, signed
from combat.web.common import fields

Data = MultiValueDict[str, str]

# More than a roll has modifiers, and longer than any of their keys.
_MOST_WAIVED = 1000
_LONGEST_WAIVED = 120


def _as_sent(value: Any) -> str:
    if value is True:
        return "on"
    return plain(value) if isinstance(value, Decimal) else str(value)


def as_data(values: Mapping[str, Any]) -> dict[str, list[str]]:
    """Python values as a browser would send them."""
    data: dict[str, list[str]] = {}
    for name, value in values.items():
        if isinstance(value, Hex):
            data[name] = [f"{value.column},{value.row}"]
        elif isinstance(value, list | tuple):
            data[name] = [_as_sent(item) for item in value]
        elif value is None or value is False:
            data[name] = []
        else:
            data[name] = [_as_sent(value)]
    return data


def kind_in(data: Data) -> Kind | None:
    return Kind.known.get(str(data.get("kind")))


def _type_of(action: type[Roll], name: str) -> Any:
    """The type of an intent's field, leaving out None."""
    annotation = action.model_fields[name].annotation
    return get_args(annotation)[0] if get_origin(annotation) in (Union, UnionType) else annotation


def _field(control: Control, of: Any) -> forms.Field:
    """`of` is the type of the intent's field that the control sets."""
    label, required, options = control.label, control.required, control.options
    is_term = isinstance(of, type) and issubclass(of, Term)
    if of is bool:
        return fields.flag(label)
    if get_origin(of) is tuple:
        return fields.several(label, options or (), get_args(of)[0])
    if options is not None or is_term:
        widget = {"widget": forms.RadioSelect} if control.section == "movement" else {}
        listed = of.choices() if options is None else options
        return fields.choice(label, listed, of if is_term or of is int else str, required=required, **widget)
    if of is Hex:
        box = forms.TextInput(attrs={"placeholder": control.placeholder})
        return fields.PlaceField(label=label, required=required, widget=box)
    high = {} if control.high is None else {"high": control.high}
    if of is int:
        return fields.whole(label, control.low, required=required, **high)
    if of is Decimal:
        return fields.measure(label, required=required, **high)
    return fields.text(label, placeholder=control.placeholder)


class RollForm(forms.Form):
    """Always bound. A field named `attacker_x` or `target_x` sets the fact `x` of that figure."""

    data: Data

    def __init__(self, kind: Kind, book: Rulebook, data: Data) -> None:
        super().__init__(data)
        self.kind, self.action, self.book = kind, roll_of(kind), book
        # Field names by the part of the form that shows them.
        self.layout: dict[str, list[str]] = defaultdict(list)
        # Shown beside a field: the value of a choice, or where a filled-in value came from.
        self.notes: dict[str, str] = {}
        # The modifiers that the GM has set aside, each as "figure:key".
        sent = data.getlist("waived")[:_MOST_WAIVED]
        self.waived = tuple(dict.fromkeys(key for key in sent if len(key) <= _LONGEST_WAIVED and key.isprintable()))
        # Sentences about choices that were sent, but that the rulebook no longer offers.
        self.withdrawn: list[str] = []

    def add(self, section: str, name: str, field: forms.Field, note: str = "") -> None:
        self.fields[name] = field
        self.layout[section].append(name)
        if note:
            self.notes[name] = note

    def note_aim(self, weapon: Weapon) -> None:
        key = aim_row(weapon)
        self.notes["careful_aim"] = signed(self.book.whole(key) if key else 0)

    def add_controls(self, controls: Iterable[Control]) -> None:
        for control in controls:
            if control.name == "called":
                control = self._calling(control)
            if control.withdrawn:
                self._keep_offered(control.name, [str(value) for value, _ in control.options or ()], control.withdrawn)
            self.add(control.section, control.name, _field(control, _type_of(self.action, control.name)), control.note)

    def target_body(self) -> Body:
        return self.book.body(str(self.data.get("target_body")))

    def _calling(self, control: Control) -> Control:
        """Lists the target's own parts. A call that was meant for another kind of body is dropped."""
        body, sent = self.target_body(), self.data.get("called")
        if sent not in body.parts and sent in self.book.locations():
            self.data.setlist("called", [])
        return control._replace(options=called(body).options)

    def add_own_modifiers(self) -> None:
        self._add_own_modifiers("attacker", "Your own modifier")
        if self.action.target_modifier:
            self._add_own_modifiers("target", self.action.target_modifier)

    def _keep_offered(self, name: str, offered: Collection[str], what: str) -> None:
        """Otherwise the form would demand that a box be unticked which it no longer shows."""
        sent = self.data.getlist(name)
        kept = [value for value in sent if value in offered]
        if kept != sent:
            self.data.setlist(name, kept)
            self.withdrawn.append(f"{what} is no longer in the rulebook, so it is left out.")

    def _add_own_modifiers(self, side: str, label: str) -> None:
        table = traits_of(self.kind).table
        section = "own" if table else "main"
        self.add(section, f"own_{side}_label", fields.text(label, placeholder="Reason"))
        self.add(section, f"own_{side}_value", fields.whole("Value", -99, required=False))
        if table is None:
            return
        rows = {row.key: f"{row.label} {signed(row.value)}" for row in self.book.own_modifiers(table)}
        self._keep_offered(f"{side}_picked", rows, "A house modifier that was ticked")
        if rows and side == "attacker":
            self.add("house", "attacker_picked", fields.several("House modifiers", rows.items()))
        elif rows:
            self.add("lists", "target_picked", fields.several("House modifiers for the target", rows.items()))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for side in ("attacker", "target"):
            if data.get(f"own_{side}_label") and data.get(f"own_{side}_value", 0) is None:
                self.add_error(f"own_{side}_value", "Give the modifier a value, such as -2.")
        return data

    def refuse(self, refusal: RefusedError) -> None:
        """Puts the rules' reason at the field that caused it."""
        name = refusal.field
        if name == "options":
            name = "careful_aim" if self.data.get("careful_aim") else "hasty"
        elif name == "speed":
            name = "attacker_speed"
        self.add_error(name if name in self.fields else None, sentence(refusal))

    def weigh(self) -> Assessment:
        """For a valid form. Raises RefusedError."""
        raise NotImplementedError

    def assess(self) -> Assessment | None:
        """The facts and their odds, or None with the reason among the form's errors."""
        if not self.is_valid():
            return None
        try:
            return self.weigh()
        except RefusedError as refusal:
            self.refuse(refusal)
            return None

"""Draws a roll form and its preview, for the encounter and the calculator alike."""

import json
from typing import Any, Generic, NamedTuple, TypeVar

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat.engine.kinds import roll_of
from combat.rules.terms import Kind
from combat.services.typed_dice import Reading, TypedDice
from combat.web.common.fragments import drawn, fragment, joined
from combat.web.rolls import controls, handful
from combat.web.rolls.calculator_form import CalculatorForm
from combat.web.rolls.calculator_tabs import kinds
from combat.web.rolls.form import Data, RollForm
from combat.web.rolls.preview import OddsView, odds_html

F = TypeVar("F", bound=RollForm)


class Buttons(NamedTuple):
    verb: str
    entering: bool
    correcting: bool = False
    actor: int = 0
    weapon: int = 0
    # What has to be put right before the weapon can be used.
    trouble: str = ""
    aim_point: int | None = None
    can_get_up: bool = False
    can_reload: bool = False
    walled: bool = False
    # How far through the action the figure is, such as "Shot 2 of 3".
    progress: str = ""
    shots_left: int = 0
    # A player would roll the block.
    offers_block: bool = False
    needs_dice: bool = True


class _Tab(NamedTuple):
    kind: Kind
    label: str
    key: str
    chosen: bool


class _Tabs(NamedTuple):
    tabs: tuple[_Tab, ...]
    # The query's name for the kind, and the fields that go along to the new tab.
    parameter: str
    include: str


class _Problems(NamedTuple):
    messages: tuple[str, ...]
    waived: tuple[str, ...]


def is_entering(query: Data) -> bool:
    """Whether a form that is drawn again keeps the boxes of its dice."""
    return "entering" in query and "cancel" not in query


class RollPanel(Generic[F]):
    template: str
    tab_parameter: str
    tab_includes: str

    def __init__(self, form: F, rules_url: str, entering: bool = False) -> None:
        self.form, self.rules_url, self.entering = form, rules_url, entering
        self.assessment = form.assess()
        self.situation = self.assessment.situation if self.assessment else None
        self.dice = TypedDice(form.data)
        self.reading = Reading(self.dice.faces, line=self.dice.line)
        if self.situation and entering:
            self.reading = self.dice.read(self.situation, form.book)
        self.result = self.reading.result
        # A handful that fell short goes into boxes, and the line asks for the rest.
        shown = self.reading.boxed() if self.reading.wanted else self.reading
        self.slots, self.line, self._shown = shown.slots, shown.line, shown

    @property
    def asks_for_dice(self) -> bool:
        return self.entering and bool(self.reading.wanted or self.reading.line_error)

    @property
    def has_line(self) -> bool:
        return not self.entering or self.asks_for_dice or bool(self.line)

    def legend(self, as_typed: bool = False) -> SafeString:
        """`as_typed` is for a line that is still being typed, and has not been moved into boxes."""
        if self.situation is None:
            return mark_safe("")
        book = self.form.book
        reading = self.dice.read(self.situation, book) if as_typed else self._shown
        return drawn("roll/legend.html", handful.legend(reading, self.situation, book))

    @property
    def dice_kept(self) -> dict[str, str]:
        """Those that were typed and have no box now. They count again once the dice before them lead to them."""
        shown = {slot.die.field for slot in self.slots}
        return {name: typed for name, typed in self.dice.typed.items() if typed and name not in shown}

    @property
    def faulty(self) -> bool:
        return not self.assessment or bool(self.form.withdrawn) or bool(self.reading.error)

    def buttons(self) -> Buttons:
        return Buttons(self.form.action.button, self.entering)

    def remarks(self) -> list[SafeString]:
        """What stands above the odds."""
        return [drawn("roll/hint.html", hint) for hint in self.form.withdrawn]

    def problems(self, errors: dict[str, str]) -> tuple[str, ...]:
        fields = self.form.fields
        return tuple(f"{fields[name].label}: {text}" if name in fields else text for name, text in errors.items())

    def state(self) -> dict[str, Any]:
        """What the page's script mirrors into the controls."""
        called: Any = self.form.fields.get("called")
        return {"notes": self.form.notes, "parts": called and called.choices}

    def overlay(self) -> SafeString:
        return mark_safe("")

    def tabs(self) -> dict[Kind, bool]:
        """The kinds that have a tab, and whether the form is on it."""
        raise NotImplementedError

    def is_on_a_map(self) -> bool:
        return False

    def company(self) -> dict[int, str]:
        """A word for each figure whom the attacker would not wish to hit."""
        return {}

    def preview(self) -> dict[str, str]:
        form = self.form
        errors = {name: " ".join(map(str, messages)) for name, messages in form.errors.items()}
        pieces = self.remarks()
        if self.assessment and self.assessment.odds and self.situation:
            view = OddsView(self.situation, form.book, form.waived, self.rules_url, self.company(), self.is_on_a_map())
            pieces.append(odds_html(self.assessment.odds, view))
        else:
            problems = _Problems(self.problems(errors), form.waived)
            pieces.append(mark_safe(render_to_string("roll/problems.html", {"it": problems})))
        state = json.dumps({**self.state(), "errors": errors})
        pieces.append(format_html('<template data-state="{}">{}</template>', state, self.overlay()))
        return {"odds": joined(pieces), "buttons": fragment("roll/buttons.html", self.buttons())}

    def asked_for(self, query: Data) -> dict[str, str]:
        """The preview, or only the words under the line of dice, which change with every key."""
        return {"handful-legend": self.legend(as_typed=True)} if "legend" in query else self.preview()

    def _section(self, names: list[str]) -> SafeString:
        form = self.form
        return joined(
            controls.control(
                form.fields[name],
                name,
                form.data.getlist(name),
                form.notes.get(name, ""),
                " ".join(map(str, form.errors.get(name, ()))),
            )
            for name in names
        )

    def _tabs(self) -> SafeString:
        tabs = tuple(_Tab(kind, *roll_of(kind).tab, chosen) for kind, chosen in self.tabs().items())
        return fragment("roll/tabs.html", _Tabs(tabs, self.tab_parameter, self.tab_includes))

    def html(self, **context: Any) -> SafeString:
        form = self.form
        folded = [name for section in ("more", "grips", "lists", "own") for name in form.layout[section]]
        context |= {
            "form": form,
            "sections": {section: self._section(names) for section, names in form.layout.items()},
            "unfold": any(name in form.errors for name in folded) or bool(form.data.get("own_attacker_value")),
            "tabs": self._tabs(),
            "panel": self,
            **self.preview(),
        }
        return mark_safe(render_to_string(self.template, context))


class CalculatorPanel(RollPanel[CalculatorForm]):
    template = "roll/calculator_form.html"
    tab_parameter = "switch"
    tab_includes = "#roll"

    def tabs(self) -> dict[Kind, bool]:
        return {kind: kind == self.form.kind for kind in kinds()}

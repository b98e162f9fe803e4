"""Draws a roll form and its preview, for the encounter and the calculator alike."""

import json
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat.display import controls
from combat.display.fragments import fragment, joined
from combat.display.narration import account
from combat.display.preview import odds_html
from combat.forms.dice import Slot, TypedDice
from combat.forms.roll import FIRING, TABS, RollForm
from combat.forms.scene_roll import SceneRollForm
from combat.models import Entry, Story
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind
from combat.scene.log import Line
from combat.visibility import Telling


class _Buttons(NamedTuple):
    verb: str
    entering: bool
    correcting: bool = False
    actor: int = 0
    arm: int = 0
    trouble: str = ""
    aim_point: int | None = None
    down: bool = False
    reloadable: bool = False
    walled: bool = False
    shot: str = ""


def unlogged(situation: Situation, result: Result) -> Telling:
    """A result that is in no log, to be told like one that is."""
    story = Story(situation=situation, result=result, names={figure.key: figure.name for figure in situation.figures})
    line = Line((0, timezone.now()), 0, Entry.Kind.ROLL, 0, False, False, False, story)
    return Telling(line, True, frozenset(), frozenset())


class RollPanel:
    def __init__(self, form: RollForm, rules_url: str, entering: bool = False) -> None:
        self.form, self.rules_url = form, rules_url
        self.scene_form = form if isinstance(form, SceneRollForm) else None
        self.correcting = self.scene_form and self.scene_form.correcting
        self.entering = entering or bool(self.correcting)
        self.assessed = form.assess()
        self.dice = TypedDice(form.data)
        self.slots: list[Slot] = []
        self.result: Result | None = None
        if self.assessed and self.entering:
            self.slots, self.result = self.dice.trial(self.assessed[0], form.book)

    @property
    def faulty(self) -> bool:
        return not self.assessed or any(slot.error for slot in self.slots)

    def _buttons(self) -> SafeString:
        buttons = _Buttons("Unjam" if self.form.kind == Kind.UNJAM else "Roll", self.entering, bool(self.correcting))
        if (form := self.scene_form) and not self.correcting:
            arm, able = form.arm, not form.actor.sheet.fallen
            fired = form.actor.next_action.get("shots") if form.kind == Kind.FIRE else 0
            buttons = buttons._replace(
                actor=form.actor.number,
                arm=arm.row.number if arm else 0,
                trouble=form.remedy.trouble if form.remedy else "",
                aim_point=form.aim_point,
                down=bool(able and form.actor.row.down),
                reloadable=bool(able and arm and form.kind in FIRING and arm.short),
                walled=form.walled and form.kind in FIRING,
                shot=f"Shot {fired + 1} of {arm.row.weapon.rate_of_fire}" if arm and fired else "",
            )
        return fragment("roll/buttons.html", buttons)

    def _hints(self) -> list[str]:
        form = self.scene_form
        if form is None:
            return []
        hints = [*form.suggestions.hints, form.cost, "A wall is in the way." * form.walled]
        if form.remedy:
            hints.append(f"The {form.remedy.name} is {form.remedy.trouble}.")
        if self.assessed and (others := self.assessed[0].bystanders):
            hints.append(f"Bystanders: {', '.join(figure.name for figure in others)}.")
        return list(filter(None, hints))

    def _difference(self) -> SafeString:
        if not (self.correcting and self.assessed):
            return mark_safe("")
        story = self.correcting.story
        assert story.situation is not None
        assert story.result is not None
        was = str(account(unlogged(story.situation, story.result)))
        if self.result:
            now = str(account(unlogged(self.assessed[0], self.result)))
        else:
            now = self.slots[-1].error or f"Needs another die: {self.slots[-1].die.label}."
        return fragment("roll/difference.html", (was, now))

    def preview(self) -> dict[str, str]:
        form, scene_form = self.form, self.scene_form
        errors = {name: " ".join(map(str, messages)) for name, messages in form.errors.items()}
        state: dict[str, Any] = {"errors": errors, "notes": form.notes}
        overlay = ""
        if scene_form:
            state |= {"values": scene_form.followed, "perTarget": scene_form.per_target}
            overlay = scene_form.suggestions.overlay or ""
        pieces = [self._difference(), *(fragment("roll/hint.html", hint) for hint in self._hints())]
        if self.assessed:
            pieces.append(odds_html(form.kind, self.assessed[1], form.data.getlist("waived"), self.rules_url))
        elif not (scene_form and scene_form.remedy):
            labels = {name: f"{field.label}: " for name, field in form.fields.items()}
            problems = tuple(labels.get(name, "") + message for name, message in errors.items())
            pieces.append(fragment("roll/problems.html", (problems, tuple(form.data.getlist("waived")))))
        pieces.append(format_html('<template data-state="{}">{}</template>', json.dumps(state), overlay))
        return {"odds": joined(pieces), "buttons": self._buttons()}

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
        form = self.scene_form
        jammed = (
            form is None or form.kind == Kind.UNJAM or any(arm.trouble == "jammed" for arm in form.actor.sheet.arms)
        )
        tabs = TABS | ({Kind.UNJAM: "Unjam"} if jammed else {})
        return fragment("roll/tabs.html", tuple((kind, label, kind == self.form.kind) for kind, label in tabs.items()))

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
        template = "roll/scene_form.html" if self.scene_form else "roll/calculator_form.html"
        return mark_safe(render_to_string(template, context))

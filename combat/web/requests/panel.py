"""The roll panel while the GM edits a request. It takes the place of the request's card."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from combat.web.common.fragments import drawn
from combat.web.requests.form import RequestRollForm
from combat.web.rolls.fight_form import FightRollForm
from combat.web.rolls.fight_panel import FightPanel


class _Answers(NamedTuple):
    verb: str
    mode: str
    # A die that is still to be typed.
    asks_for_die: bool
    may_enter_dice: bool


class RequestPanel(FightPanel):
    def __init__(self, form: RequestRollForm, entering: bool = False) -> None:
        super().__init__(form, entering or bool(form.request.faces))
        self.request, self.plan = form.request, form.plan
        # Reloading or unjamming would be another act than the one asked for, so the refusal is shown instead.
        self.trouble = ""

    def _answer(self) -> tuple[str, str]:
        """The main button's words, and the `mode` that it sends."""
        if self.request.blocker:
            return ("Hand back to block", "offer") if self.buttons().offers_block else ("Roll the blow", "roll")
        if self.aim_point is not None:
            return f"Approve: fire at point {self.aim_point}", "aim"
        if self.plan.all_shots:
            return "Approve all shots", "all"
        return "Approve", "roll"

    def _buttons_html(self) -> SafeString:
        verb, mode = self._answer()
        asks_for_die = self.entering and self.result is None
        may_enter_dice = mode == "roll" and self.buttons().needs_dice and not self.entering
        answers = _Answers(verb, mode, asks_for_die, may_enter_dice)
        return drawn("roll/request_buttons.html", answers)

    def preview(self) -> dict[str, str]:
        return {**super().preview(), "buttons": self._buttons_html(), "offers": ""}


def panel_of(form: FightRollForm, entering: bool = False) -> FightPanel:
    return RequestPanel(form, entering) if isinstance(form, RequestRollForm) else FightPanel(form, entering)

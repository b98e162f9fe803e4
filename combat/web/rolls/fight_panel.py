"""The roll panel of a running encounter."""

from typing import Any
from zlib import crc32

from django.utils.safestring import SafeString

from campaign.terms import plain
from combat.engine.actions.at_spot import AtSpot
from combat.engine.actions.attack import Attack, Firing
from combat.engine.actions.charge import in_brief
from combat.engine.actions.controls import is_on_a_map
from combat.engine.board.ground import Ground
from combat.engine.kinds import ROLLS
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import Side
from combat.engine.tactics.all_shots import shots_left
from combat.engine.tactics.tactics import is_unplaced
from combat.knowledge.waiting import has_own_blocker
from combat.rules.terms import Kind, Option, Purpose
from combat.web.board.overlay import at_spot, charge, line_of_fire
from combat.web.board.routes import charge_warning
from combat.web.common.fragments import fragment
from combat.web.encounter.parts import rules_url
from combat.web.log.differences import Difference, outcome_of, outcome_told
from combat.web.rolls.fight_form import FightRollForm
from combat.web.rolls.offer_buttons import offers_html
from combat.web.rolls.panel import Buttons, RollPanel


def _company(actor: Figure, other: Figure) -> str:
    if other is actor:
        return "himself"
    if other.inanimate or actor.opposes(other):
        return ""
    return "bystander" if Side.NEUTRAL in (actor.side, other.side) else "friend"


class FightPanel(RollPanel[FightRollForm]):
    template = "roll/fight_form.html"
    tab_parameter = "kind"
    tab_includes = "#f-actor, #f-target, #f-secret"

    def __init__(self, form: FightRollForm, entering: bool = False) -> None:
        super().__init__(form, rules_url(form.fight.campaign.slug), entering or bool(form.correcting))
        self.intent, self.fight = form.intent, form.fight
        # To a template, `form.actor` is the field of that name.
        self.actor = form.actor
        self.weapon = self.intent.carried(self.fight)
        self.objections = {item.about: item.why for item in self.assessment.objections} if self.assessment else {}
        # A corrected roll cannot be put off, or its weapon seen to first.
        self.aim_point = None
        self.trouble = ""
        if form.correcting:
            return
        if "aim" in self.objections:
            self.aim_point = self.intent.completed(self.fight).waits_until(self.fight)
            self.entering = False
        actor, weapon = form.actor, self.weapon
        if isinstance(self.intent, Attack) and weapon and not (actor.sheet.fallen or actor.held_by):
            # With nothing to reload from, there is no remedy to offer, and the refusal says why.
            self.trouble = "" if weapon.trouble == "empty" and not weapon.short else weapon.trouble

    def buttons(self) -> Buttons:
        if self.form.correcting:
            return super().buttons()._replace(correcting=True)
        actor, weapon, intent = self.form.actor, self.weapon, self.intent.completed(self.fight)
        fires = isinstance(intent, Firing)
        has_whole_action = not (actor.sheet.fallen or actor.shots_fired or actor.held_by)
        return Buttons(
            self.intent.gms_button(self.fight, self.situation),
            self.entering,
            actor=actor.number,
            weapon=intent.weapon,
            trouble=self.trouble,
            aim_point=self.aim_point,
            can_get_up=has_whole_action and bool(actor.down),
            can_reload=has_whole_action and fires and bool(weapon and weapon.short),
            walled=fires and "wall" in self.objections,
            progress=intent.progress(self.fight),
            shots_left=shots_left(self.fight, intent),
            offers_block=self._offers_block(),
            needs_dice=self.situation is None or bool(intent.own_dice(self.situation)),
        )

    def preview(self) -> dict[str, str]:
        offers = "" if self.entering else offers_html(self.fight, self.actor, shown=self.tabs())
        return {**super().preview(), "offers": offers}

    def is_on_a_map(self) -> bool:
        return is_on_a_map(self.fight, self.actor)

    def can_suggest(self) -> bool:
        is_busy = self.form.correcting or self.entering or self.fight.encounter.exploring
        return self.actor.acts and not is_busy

    def company(self) -> dict[int, str]:
        if not (self.situation and isinstance(self.intent, AtSpot)):
            return {}
        exposed = self.fight.among(profile.key for profile in self.situation.exposed)
        return {figure.number: word for figure in exposed if (word := _company(self.actor, figure))}

    def _offers_block(self) -> bool:
        odds = self.assessment.odds if self.assessment else None
        is_blocked = odds is not None and any(check.purpose == Purpose.BLOCK for check in odds.checks)
        return is_blocked and has_own_blocker(self.fight, self.intent)

    def _unplaced(self) -> Figure | None:
        target = self.intent.opponent(self.fight) if isinstance(self.intent, Attack) else None
        pair = (self.actor, target) if target else ()
        return next((figure for figure in pair if is_unplaced(self.fight, figure)), None)

    def _hints(self) -> list[str]:
        # While the button offers to take aim, neither the delay nor the cost of firing now is news.
        said_by_button = ("aim", "turn") if self.aim_point is not None else ("aim",)
        hints = [why for about, why in self.objections.items() if about not in said_by_button]
        route = self.assessment.route if self.assessment else None
        if self.situation and Option.CHARGE in self.situation.options:
            hints.append(f"{in_brief(self.fight.book, route)}.")
        elif route and route.steps:
            hints.append(f"A charge of {plain(route.metres)} m.")
        if route and route.steps and not self.form.correcting:
            hints += filter(None, [charge_warning(self.fight, self.actor, route)])
        if unplaced := self._unplaced():
            hints.append(f"{unplaced.label} is not on the map: set the range, and mind the walls.")
        if self.weapon and self.trouble:
            hints.append(f"The {self.weapon.name} is {self.trouble}.")
        if self.situation:
            hints += self.intent.hints(self.situation)
        if self.situation and self.situation.bystanders:
            hints.append(f"Bystanders: {', '.join(profile.name for profile in self.situation.bystanders)}.")
        return hints

    def _difference(self) -> list[SafeString]:
        if not (self.form.correcting and self.situation):
            return []
        now, wanted = self.reading.error, self.reading.wanted
        if self.result and not now:
            now = outcome_of(self.situation, self.result)
        elif wanted and not now:
            now = f"Needs another die: {wanted.label}."
        return [fragment("roll/difference.html", Difference(outcome_told(self.form.correcting), now))]

    def _charge_instead(self) -> list[SafeString]:
        route = self.assessment.route if self.assessment else None
        if self.form.correcting or not (route and route.steps):
            return []
        weapon = self.intent.weapon_to_charge_with(self.fight)
        return [fragment("roll/charge.html", weapon.name)] if weapon else []

    def remarks(self) -> list[SafeString]:
        hints = [*(fragment("roll/hint.html", hint) for hint in self._hints()), *self._charge_instead()]
        if self.form.advice:
            hints.append(fragment("roll/tactic.html", self.form.advice))
        return [*self._difference(), *super().remarks(), *hints]

    def problems(self, errors: dict[str, str]) -> tuple[str, ...]:
        """None when the buttons offer the remedy."""
        return () if self.trouble else super().problems(errors)

    def state(self) -> dict[str, Any]:
        form = self.form
        return {**super().state(), "values": form.followed, "perTarget": form.per_target, "lists": self._lists()}

    def _lists(self) -> dict[str, dict[Any, str]]:
        """The options whose words say how a figure or a weapon stands."""
        fields: dict[str, Any] = self.form.fields
        return {name: dict(fields[name].choices) for name in ("actor", "target", "weapon") if name in fields}

    def overlay(self) -> SafeString:
        ground, intent, actor = Ground(self.fight), self.intent, self.form.actor
        if (advice := self.form.advice) and advice.path:
            return charge(list(advice.path), advice.path[-1])
        bystanders = self.fight.among(self.form.from_map.get("bystanders", ()))
        marked = [place for figure in bystanders if (place := figure.hex)]
        if isinstance(intent, AtSpot):
            return at_spot(self.fight, intent.completed(self.fight), marked)
        target = intent.opponent(self.fight)
        ends = ground.ends(self.fight.figure(intent.actor), target)
        if ends is None:
            return super().overlay()
        if self.assessment and (route := self.assessment.route) and route.steps:
            return charge(route.path, ends[1])
        zone = ground.radius(intent.zone_m) if isinstance(intent, Firing) and intent.blind else None
        return line_of_fire(*ends, marked, zone, isinstance(intent, Attack) and not ground.sees(actor, target))

    def tabs(self) -> dict[Kind, bool]:
        """Those that the figure can use, and the one that the form is on."""
        actor, chosen = self.actor, self.form.tab
        own_tabs = (each for each in ROLLS.values() if not each.listed_under and (each.while_held or not actor.held_by))
        usable = {each: each.is_usable(actor) and each.is_called_for(self.fight, actor) for each in own_tabs}
        shown = (each for each in usable if usable[each] or (each.kind == chosen and not each.ready_made))
        return {each.kind: False for each in shown} | {chosen: True}

    def drawn(self, present: Fight, touched: bool = False) -> SafeString:
        """`present` is the fight as it is now, which in a correction is not the form's."""
        # While this stays the same, a half-filled form is worth keeping through the GM's other changes.
        armed = [(each.number, len(each.weapons), each.held_by, each.vehicle) for each in present.present]
        cast = crc32(
            repr(
                [present.encounter.up, armed, present.encounter.columns, self.form.by_map, present.encounter.is_murky]
            ).encode()
        )
        return self.html(fight=present, cast=cast, touched=touched or self.entering)

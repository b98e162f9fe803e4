"""The roll panel of a running encounter."""

from typing import Any
from zlib import crc32

from django.utils.safestring import SafeString

from campaign.terms import plain
from combat.display.board import rules_url
from combat.display.fragments import fragment
from combat.display.overlay import charge, line_of_fire
from combat.engine.actions.attack import Attack, Firing
from combat.engine.actions.fire import Fire
from combat.engine.actions.melee import Strike
from combat.engine.actions.unjam import Unjam
from combat.engine.all_shots import shots_left
from combat.engine.fight import Fight
from combat.engine.ground import Ground
from combat.forms.fight_roll import FightRollForm
from combat.panels.differences import Difference, outcome_of, outcome_told
from combat.panels.roll import Buttons, RollPanel
from combat.rules.terms import Kind
from combat.waiting import has_own_blocker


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
        if isinstance(self.intent, Fire) and "aim" in self.objections:
            self.aim_point = self.intent.completed(self.fight).waits_until(self.fight)
            self.entering = False
        if isinstance(self.intent, Attack) and self.weapon and not form.actor.sheet.fallen:
            self.trouble = self.weapon.trouble

    def buttons(self) -> Buttons:
        if self.form.correcting:
            return super().buttons()._replace(correcting=True)
        actor, weapon, fires = self.form.actor, self.weapon, isinstance(self.intent, Firing)
        has_whole_action = not actor.sheet.fallen and not actor.shots_fired
        shot = ""
        if weapon and actor.shots_fired and self.form.kind == Kind.FIRE:
            shot = f"Shot {actor.shots_fired + 1} of {weapon.item.rate_of_fire}"
        return (
            super()
            .buttons()
            ._replace(
                actor=actor.number,
                weapon=self.intent.weapon,
                trouble=self.trouble,
                aim_point=self.aim_point,
                can_get_up=has_whole_action and bool(actor.row.down),
                can_reload=has_whole_action and fires and bool(weapon and weapon.short),
                walled=fires and "wall" in self.objections,
                shot=shot,
                shots_left=shots_left(self.fight, self.intent) if isinstance(self.intent, Fire) else 0,
                offers_block=self._offers_block(),
            )
        )

    def _offers_block(self) -> bool:
        odds = self.assessment.odds if self.assessment else None
        if not (isinstance(self.intent, Strike) and odds and len(odds.checks) > 1):
            return False
        return has_own_blocker(self.fight, self.intent)

    def _hints(self) -> list[str]:
        # While the button offers to take aim, neither the delay nor the cost of firing now is news.
        said_by_button = ("aim", "turn") if self.aim_point is not None else ("aim",)
        hints = [why for about, why in self.objections.items() if about not in said_by_button]
        if self.assessment and (route := self.assessment.route) and route.steps:
            hints.append(f"A charge of {plain(route.metres)} m.")
        if self.weapon and self.trouble:
            hints.append(f"The {self.weapon.name} is {self.trouble}.")
        if self.situation and self.situation.bystanders:
            hints.append(f"Bystanders: {', '.join(profile.name for profile in self.situation.bystanders)}.")
        return hints

    def _difference(self) -> list[SafeString]:
        if not (self.form.correcting and self.situation):
            return []
        if self.result:
            now = outcome_of(self.situation, self.result)
        else:
            now = self.slots[-1].error or f"Needs another die: {self.slots[-1].die.label}."
        return [fragment("roll/difference.html", Difference(outcome_told(self.form.correcting), now))]

    def remarks(self) -> list[SafeString]:
        hints = [fragment("roll/hint.html", hint) for hint in self._hints()]
        if self.form.advice:
            hints.append(fragment("roll/tactic.html", self.form.advice))
        return [*self._difference(), *super().remarks(), *hints]

    def problems(self, errors: dict[str, str]) -> tuple[str, ...]:
        """None when the buttons offer the remedy."""
        return () if self.trouble else super().problems(errors)

    def state(self) -> dict[str, Any]:
        return {**super().state(), "values": self.form.followed, "perTarget": self.form.per_target}

    def overlay(self) -> SafeString:
        ground, intent, actor = Ground(self.fight), self.intent, self.form.actor
        target = intent.opponent(self.fight)
        ends = ground.ends(actor, target)
        if ends is None:
            return super().overlay()
        if self.assessment and (route := self.assessment.route) and route.steps:
            return charge(route.path, ends[1])
        zone = None
        if isinstance(intent, Firing) and (intent.blind or intent.kind == Kind.AREA_FIRE):
            zone = ground.radius(intent.zone_m)
        bystanders = self.fight.among(self.form.from_map.get("bystanders", ()))
        marked = [place for figure in bystanders if (place := figure.hex)]
        return line_of_fire(*ends, marked, zone, ground.wall_between(actor, target))

    def offers_unjam(self) -> bool:
        return self.form.kind == Kind.UNJAM or bool(Unjam.weapons(self.form.actor))

    def drawn(self, present: Fight, touched: bool = False) -> SafeString:
        """`present` is the fight as it is now, which in a correction is not the form's."""
        # While this stays the same, a half-filled form is worth keeping through the GM's other changes.
        armed = [(figure.number, len(figure.sheet.weapons)) for figure in present.present]
        cast = crc32(repr([present.encounter.up, armed, present.encounter.columns, self.form.by_map]).encode())
        return self.html(fight=present, cast=cast, touched=touched or self.entering)

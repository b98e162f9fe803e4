"""What an action with a roll tells the pages about itself, as plain data and words.

The pages draw every action from this. Each default suits a roll against one target with no weapon.
"""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from combat.engine.actions import controls
from combat.engine.actions.controls import Control, Options, Tab
from combat.engine.actions.intent import Act
from combat.engine.actions.report import Report
from combat.engine.board import pace
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.dice import Die
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Outcome
from combat.rules.values import changed


class Described(Act):
    kind: ClassVar[Kind]
    # The fields of a player's `Choice` that apply. The GM's form takes "target" and "weapon" from here too.
    choosable: ClassVar[tuple[str, ...]] = ("target",)
    # Fields that are always set when a player chooses it.
    preset: ClassVar[Mapping[str, object]] = {}
    # It comes only from `offers`, with nothing left to choose.
    ready_made: ClassVar[bool] = False
    # The actor follows a route to the target.
    travels: ClassVar[bool] = False
    # The kind that a player's panel picks instead, when only that would reach the target.
    out_of_reach: ClassVar[Kind | None] = None
    # An attack that uses no weapon and wounds nobody.
    harmless: ClassVar[bool] = False

    # Not inherited: an action that names none gets one from its kind.
    tab: ClassVar[Tab]
    # In a fight it has no tab of its own, and is listed among that kind's weapons.
    listed_under: ClassVar[Kind | None] = None
    button: ClassVar[str] = "Roll"
    # The label of the GM's modifier on the target's roll. Empty if the target makes none.
    target_modifier: ClassVar[str] = ""

    # Follows the chance, as in "80% to hit".
    aim: ClassVar[str] = "to succeed"
    # Goes between the two names while dice are awaited, as in "Guard strikes at Vasquez".
    threat: ClassVar[str] = "rolls against"
    # As in "Guard's blow", which a target may block, and in "called shot".
    noun: ClassVar[str] = "blow"
    # The table screen's word for an outcome, where the bare outcome would mislead.
    verdicts: ClassVar[Mapping[str, str]] = {}
    # A success is remembered in the fight's recap as first aid.
    heals: ClassVar[bool] = False

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "kind" in vars(cls) and "tab" not in vars(cls):
            cls.tab = Tab(cls.kind.label.capitalize())

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return False

    @classmethod
    def weapons(cls, actor: Figure) -> list[Carried]:
        """Those that suit this kind of roll: the one in hand first, and broken ones last."""
        ready = two_weapons.next_weapon(actor)
        in_hand = ready.number if ready else 0
        suitable = filter(cls.suits, actor.weapons)
        return sorted(suitable, key=lambda weapon: (weapon.trouble == "broken", weapon.number != in_hand))

    # The GM's form.

    @classmethod
    def is_usable(cls, actor: Figure) -> bool:
        """Whether the form lists it for this figure."""
        if cls.ready_made or (actor.inanimate and cls.needs_hands):
            return False
        return "weapon" not in cls.choosable or bool(cls.weapons(actor))

    @classmethod
    def is_called_for(cls, fight: Fight, actor: Figure) -> bool:
        """False while the scene has no use for it, so that neither the form nor a player's panel lists it."""
        return True

    @classmethod
    def is_in_calculator(cls) -> bool:
        return not cls.ready_made

    @classmethod
    def form_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        """All of them, in the order shown. An action overrides the four parts."""
        if not cls.ready_made:
            yield from cls.target_controls(fight, actor)
            yield from cls.means_controls(fight, actor)
        yield from cls.rule_controls(fight.book)
        yield from cls.last_controls(fight, actor)

    @classmethod
    def target_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        if "target" in cls.choosable:
            yield Control("main", "target", "Target", options=controls.others(fight, actor))

    @classmethod
    def means_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        if "weapon" in cls.choosable:
            yield Control("main", "weapon", "Weapon", options=cls.weapon_options(actor) or ((0, "None"),))

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        """Those that need no fight, which the calculator shows too."""
        yield from ()

    @classmethod
    def last_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        yield from ()

    @classmethod
    def target_state_controls(cls, book: Rulebook, section: str = "more") -> Iterator[Control]:
        options = controls.movements(book, cls.kind, "target")
        yield Control(section, "target_movement", "Target is", options=options, required=False)
        yield Control("more", "target_posture", "Target's posture", required=False)

    @classmethod
    def movement_control(cls, fight: Fight, actor: Figure) -> Control:
        section = "more" if pace.follows_map(fight, actor) else "movement"
        options = controls.movements(fight.book, cls.kind, "firer")
        return Control(section, "attacker_movement", "Movement", options=options, required=False)

    @classmethod
    def weapon_options(cls, actor: Figure) -> Options:
        options = []
        for weapon in cls.weapons(actor):
            vehicle = None if weapon in actor.sheet.weapons else actor.riding_in
            remark = f"(on {vehicle.label})" if vehicle else cls.weapon_remark(weapon)
            words = (weapon.name, weapon.ammunition, weapon.trouble, remark)
            options.append((weapon.number, " ".join(filter(None, words))))
        return tuple(options)

    @classmethod
    def weapon_remark(cls, weapon: Carried) -> str:
        return ""

    def gms_button(self, fight: Fight, situation: Situation | None) -> str:
        """`situation` is None while the form has an error."""
        return self.button

    @classmethod
    def hints(cls, situation: Situation) -> list[str]:
        return []

    def weapon_to_charge_with(self, fight: Fight) -> Carried | None:
        """If the form should offer a charge in place of this run at the target."""
        return None

    def progress(self, fight: Fight) -> str:
        """How far through an action of several attacks the actor is, such as "Shot 2 of 3"."""
        return ""

    # A player's panel.

    @classmethod
    def menu_entry(cls, actor: Figure) -> str:
        """Its entry with no weapon in a player's list of attacks. Empty to leave it out."""
        return "" if "weapon" in cls.choosable else cls.kind.label.capitalize()

    @classmethod
    def menu_entry_with(cls, weapon: Carried, name: str) -> str:
        """Its entry for a weapon that suits it. Empty to leave it out."""
        return f"{cls.kind.label.capitalize()}: {name}"

    @classmethod
    def players_button(cls, actor: Figure, weapon: Carried | None) -> str:
        return cls.button

    @classmethod
    def players_aim(cls, situation: Situation) -> str:
        """As `aim`, where the chance is shown with no bar of outcomes."""
        return cls.aim

    @classmethod
    def own_dice(cls, situation: Situation) -> list[Die]:
        """The dice that a player may type, all at once: asking for each in turn would reveal what was needed."""
        dice = situation.traits.dice
        if situation.traits.per_target:
            return [changed(die, label=target.name, subject=target.key) for target in situation.targets for die in dice]
        return list(dice)

    # The log.

    @classmethod
    def headline(cls, report: Report) -> str:
        """Follows the actor's name."""
        at = f" at {report.target}" if report.target else ""
        return f"tries to {cls.kind.label}{at}: {report.result.outcome}"

    @classmethod
    def outcome(cls, report: Report) -> str:
        """Colours the entry."""
        return report.result.outcome or (Outcome.HIT if report.hits else Outcome.MISS)

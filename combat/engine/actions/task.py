"""A plain task, such as forcing a door."""

from collections.abc import Iterator

from campaign.names import sort_key
from campaign.skills import SKILLS
from combat.engine.actions.controls import Control, Tab
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.report import Report
from combat.engine.actions.roll import LoneRoll
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind

NO_SKILL_NEEDED = "-"


def skill_options(actor: Figure) -> list[tuple[str, str]]:
    levels = {name: actor.sheet.skill(name) for name in sorted({*actor.sheet.skills, *SKILLS}, key=sort_key)}
    return [(name, f"{name} {'unskilled' if level is None else level}") for name, level in levels.items()]


class Task(LoneRoll):
    kind = Kind.TASK
    tab = Tab("Task", "5")
    choosable = ("label", "skill")
    gm_sets_difficulty = True

    label: str = ""
    difficulty: str = "routine"
    skill: str = NO_SKILL_NEEDED
    # It takes no action.
    free: bool = False

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE if self.free else super().pay(fight, turn)

    def situation(self, fight: Fight) -> Situation:
        character = fight.figure(self.actor).sheet
        level = 0 if self.skill == NO_SKILL_NEEDED else character.skill(self.skill)
        attacker = self.attacker_profile(fight, skill=level)
        return Situation(kind=self.kind, attacker=attacker, label=self.label, difficulty=self.difficulty)

    @classmethod
    def means_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        skills = ((NO_SKILL_NEEDED, "None needed"), *skill_options(actor), ("?", "Another: unskilled"))
        yield Control("main", "skill", "Skill", options=skills)

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        yield Control("main", "label", "Task", placeholder="Force the door")
        levels = tuple((row.key, f"{row.label} {row.target}") for row in book.difficulties)
        yield Control("main", "difficulty", "Difficulty", options=levels)

    @classmethod
    def last_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        yield Control("chips", "free", "Takes no action")

    @classmethod
    def menu_entry(cls, actor: Figure) -> str:
        """Left out, because a player's panel has a small form for tasks."""
        return ""

    def request_words(self, fight: Fight) -> str:
        return f"try “{self.label}”" if self.label else "try a task"

    def request_details(self, fight: Fight) -> list[str]:
        return [] if self.skill == NO_SKILL_NEEDED else [self.skill]

    @classmethod
    def headline(cls, report: Report) -> str:
        label = report.situation.label
        return f"tries {f'“{label}”' if label else 'a task'}: {report.result.outcome}"

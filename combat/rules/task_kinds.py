"""Each roll that is one d10 against a difficulty. Its odds, dice and words all follow from its row."""

from typing import NamedTuple

from combat.rules.terms import Kind, Outcome


class Told(NamedTuple):
    # For the table's screen.
    verdict: str
    # Follows the figure's name in the log. It may hold {target}, {task}, and {wound} for "Okafor's light wound".
    deed: str


class TaskKind(NamedTuple):
    # Follows the chance.
    aim: str
    success: Told
    failure: Told
    # Empty when the GM names one.
    difficulty: str = ""
    # Coolness is added in place of a skill.
    coolness: bool = False
    has_target: bool = False
    # The roller's Strength is set against the target's.
    opposed: bool = False
    # All that is told when the target cannot be seen, if the usual words would say too much.
    unseen: str = ""

    def told(self, outcome: str | None) -> Told:
        return self.success if outcome == Outcome.SUCCESS else self.failure


TASK_KINDS = {
    Kind.TASK: TaskKind(
        aim="to succeed",
        success=Told("success", "tries {task}: success"),
        failure=Told("failure", "tries {task}: failure"),
    ),
    Kind.BREAK_FREE: TaskKind(
        aim="to break free",
        success=Told("free", "breaks free of {target}"),
        failure=Told("still held", "struggles with {target}, and is still held"),
        difficulty="routine",
        has_target=True,
        opposed=True,
    ),
    Kind.MORALE: TaskKind(
        aim="to stand firm",
        success=Told("steady", "checks morale, and stands firm"),
        failure=Told("breaks", "checks morale, and loses heart"),
        difficulty="difficult",
        coolness=True,
    ),
    Kind.FIRST_AID: TaskKind(
        aim="to treat it, in one try",
        success=Told("treated", "gives first aid to {wound}: treated"),
        failure=Told("no help", "gives first aid to {wound}: no help"),
        difficulty="routine",
        has_target=True,
        unseen="gives first aid to {target}",
    ),
}


def is_opposed(kind: Kind) -> bool:
    return kind in TASK_KINDS and TASK_KINDS[kind].opposed

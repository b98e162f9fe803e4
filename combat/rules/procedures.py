"""What follows from each way of rolling. Pages ask this table, and never which kind of roll they are drawing."""

from typing import Literal, NamedTuple

from combat.rules.dice import D10, PERCENTILE, Die
from combat.rules.tables import ModifierTable
from combat.rules.terms import Kind, Procedure, Purpose


def _die(purpose: Purpose, label: str, faces: range = D10) -> Die:
    return Die(purpose=purpose, index=0, label=label, low=faces[0], high=faces[-1])


ATTACK_DIE = _die(Purpose.ATTACK, "Attack")
BLOCK_DIE = _die(Purpose.BLOCK, "Block")
_TO_WOUND = (ATTACK_DIE, _die(Purpose.LOCATION, "Location"), _die(Purpose.WOUND, "Wound"))


class Traits(NamedTuple):
    # The dice that the roller throws.
    dice: tuple[Die, ...]
    # The rulebook's table of modifiers.
    table: ModifierTable | None = None
    # The column of a fight's summary that counts it. Empty for a roll that is not an attack.
    counts_as: Literal["shots", "strikes", ""] = ""
    one_target: bool = False
    ranged: bool = False
    # The target may roll to block it.
    blockable: bool = False
    # The attacker rolls once for each target.
    per_target: bool = False
    # It lands somewhere, and everyone whom it reaches there is rolled for.
    scatters: bool = False
    # The result has an impact on each of the two figures, and no checks.
    collides: bool = False


_TRAITS = {
    Procedure.FIRE: Traits(_TO_WOUND, "fire_modifiers", "shots", one_target=True, ranged=True),
    Procedure.AREA_FIRE: Traits((ATTACK_DIE,), "fire_modifiers", "shots", ranged=True, per_target=True),
    Procedure.BLAST: Traits((ATTACK_DIE,), "fire_modifiers", "shots", ranged=True, scatters=True),
    Procedure.MELEE: Traits(_TO_WOUND, "melee_modifiers", "strikes", one_target=True, blockable=True),
    Procedure.COLLISION: Traits(
        (_die(Purpose.COLLISION, "Your roll", PERCENTILE),), "collision_modifiers", one_target=True, collides=True
    ),
    Procedure.UNJAM: Traits((_die(Purpose.UNJAM, "Unjam"),)),
    Procedure.TASK: Traits((_die(Purpose.TASK, "Task"),)),
}


def traits_of(kind: Kind) -> Traits:
    return _TRAITS[kind.procedure]

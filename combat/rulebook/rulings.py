"""The labels and help for the rulings, which are questions that the published rules leave open."""

from typing import NamedTuple


class RulingSpec(NamedTuple):
    label: str
    help: str
    # A label for each choice in `rules.tables.RULING_CHOICES`.
    choices: dict[str, str]


RULINGS = {
    "between_columns": RulingSpec(
        "Between collision columns",
        "The collision table skips some ratings. Which column does such a rating read?",
        {"down": "The lower column", "up": "The higher column", "interpolate": "Interpolate"},
    ),
    "fumble_rule": RulingSpec(
        "Fumble rule",
        "The text offers two: a roll on the fumble table, or always a stray hit.",
        {"table": "Roll on the table", "simple": "Always a stray hit"},
    ),
    "attribute_divisor": RulingSpec(
        "Attributes in melee",
        "Dexterity and Strength can count in full, or divided so that they weigh less beside a d10.",
        {"1": "Full scores", "4": "Scores divided by 4"},
    ),
    "unjam_modifiers": RulingSpec(
        "Unjamming",
        "Read literally, the text has skill hinder unjamming and weapon damage help it.",
        {"helpful": "Skill helps", "literal": "Literal reading"},
    ),
}

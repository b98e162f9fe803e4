"""The words that a number format puts around a number, such as the unit in 0" lb". No library here applies a format."""

import operator
import re
from decimal import Decimal

from campaign.numbers import written
from combat.transfer.sheets.grid import Exact

# Quoted text, a bracketed colour or condition, an escape or padding, the word General, or any one character.
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|E[+-]|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[0-9]+(?:\.[0-9]+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?", "general")
# What may change a number's meaning, unlike a sign, a bracket or a space.
MEANINGFUL = re.compile(r"[^\W\d_]|['\"′″’”%]")


def _section(code: str, number: Decimal) -> list[str]:
    """The tokens of the part of the format, between semicolons, that applies to this number."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if not _CONDITION.search(code):
        place = 0 if number > 0 else 1 if number < 0 else 2
        return sections[place if place < len(sections) else 0]
    for section in sections:
        conditions = filter(None, map(_CONDITION.fullmatch, section))
        if all(_COMPARISONS[found[1]](number, Decimal(found[2])) for found in conditions):
            return section
    return []


def _literal(token: str) -> str:
    if token.startswith('"'):
        return token[1:-1]
    if token.startswith(("[", "_", "*")) or token in (".", ","):
        return ""
    return token.removeprefix("\\")


def formatted(cell: Exact, code: str) -> Exact:
    """Adds the text that the cell shows in this format, without rounding any digits away."""
    number = Decimal(cell)
    tokens = _section(code, number)
    digits = [place for place, token in enumerate(tokens) if token.lower() in _DIGITS]
    if not digits:
        return cell
    before, within, after = tokens[: digits[0]], tokens[digits[0] : digits[-1] + 1], tokens[digits[-1] + 1 :]
    if any(token[0] in '"\\' and MEANINGFUL.search(_literal(token)) for token in within):
        return cell.showing(f"{cell} in the format {code}")
    prefix, suffix = ("".join(map(_literal, part)) for part in (before, after))
    if not MEANINGFUL.search(prefix + suffix):
        # Keeps leading zeros, as in 007.
        return Exact(cell.zfill(len(within))) if set(within) == {"0"} and cell.isdigit() else cell
    # Each comma after the digits divides by a thousand.
    number = number / 1000 ** after.count(",") * 100 ** tokens.count("%")
    return cell.showing(f"{prefix}{written(number)}{suffix}".strip())

"""Dice notation, as in `2d6+3` or `4d6kh3`, for rolls that no rule asks for.

No library fits. d20 pins a parser that is no longer maintained, dice allows a million dice a roll, and dice-parser
has no limits at all.
"""

import random
import re
from typing import NamedTuple

from campaign.terms import RefusedError, quoted

MAX_DICE = 100
MAX_SIDES = 1000
MAX_NUMBER = 1_000_000
MAX_TERMS = 20

_TERM = re.compile(
    r"\s*(?P<sign>[-+]?)\s*"
    r"(?:(?P<count>[0-9]*)d(?P<sides>[0-9]+)(?:k(?P<end>[hl]?)(?P<keep>[0-9]+))?|(?P<number>[0-9]+))"
    r"(?=$|[\s+-])",
    re.IGNORECASE,
)
# What follows the dice is a label, unless it looks like more arithmetic.
_ARITHMETIC = re.compile(r"[+*/×]|[-x]\s*(?:$|d?[0-9])|[0-9]+\s*(?:$|[-+])|[0-9]*d[0-9]", re.IGNORECASE)
_EXAMPLES = "Write dice like 2d6+3, d100 or 4d6kh3"


class Thrown(NamedTuple):
    total: int
    # Such as "2d6 (4, 5) + 3".
    working: str
    # The words after the dice.
    label: str


def _terms(text: str) -> tuple[list[re.Match[str]], str]:
    terms: list[re.Match[str]] = []
    position = 0
    while (term := _TERM.match(text, position)) and (term["sign"] or not terms):
        terms.append(term)
        position = term.end()
    label = text[position:].strip()
    if not text:
        raise RefusedError(f"say which dice to roll. {_EXAMPLES}")
    if _ARITHMETIC.match(label) or not any(term["sides"] for term in terms):
        raise RefusedError(f"{quoted(text)} is not a roll. {_EXAMPLES}")
    return terms, label


def _count(term: re.Match[str]) -> int:
    return int(term["count"] or 1)


def _require_limits(terms: list[re.Match[str]]) -> None:
    dice = [term for term in terms if term["sides"]]
    sizes_fit = all(_count(term) >= 1 and 2 <= int(term["sides"]) <= MAX_SIDES for term in dice)
    if not sizes_fit or sum(map(_count, dice)) > MAX_DICE:
        raise RefusedError(f"a roll can have 1 to {MAX_DICE} dice, each with 2 to {MAX_SIDES:,} sides")
    if any(term["keep"] and not 1 <= int(term["keep"]) <= _count(term) for term in dice):
        raise RefusedError("a roll must keep at least one die, and cannot keep more than it rolls")
    if len(terms) > MAX_TERMS or any(int(term["number"] or 0) > MAX_NUMBER for term in terms):
        raise RefusedError(f"a roll can add up to {MAX_TERMS} things, and no number above {MAX_NUMBER:,}")


def _value(term: re.Match[str], rng: random.Random) -> tuple[int, str]:
    if term["number"]:
        return int(term["number"]), str(int(term["number"]))
    sides = int(term["sides"])
    faces = [rng.randint(1, sides) for _ in range(_count(term))]
    words = f"{len(faces)}d{sides} ({', '.join(map(str, faces))})"
    if not term["keep"]:
        return sum(faces), words
    highest, keep = term["end"].lower() != "l", int(term["keep"])
    kept = sorted(faces, reverse=highest)[:keep]
    return sum(kept), f"{'highest' if highest else 'lowest'} {keep} of {words}"


def throw(text: str, rng: random.Random) -> Thrown:
    terms, label = _terms(text.replace("−", "-").strip())
    _require_limits(terms)
    total, pieces = 0, []
    for term in terms:
        value, words = _value(term, rng)
        negative = term["sign"] == "-"
        total += -value if negative else value
        pieces.append(f"{'−' if negative else '+'} {words}")
    return Thrown(total, " ".join(pieces).removeprefix("+ "), label)

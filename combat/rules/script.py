"""The line format of `manage.py resolve`: a JSON situation in, a JSON answer out."""

import json
import random
from contextlib import suppress
from dataclasses import field
from decimal import Decimal
from typing import Any, assert_never

from pydantic import StrictInt, TypeAdapter, ValidationError

from campaign.terms import RefusedError, quoted
from combat.rules.blast import D6
from combat.rules.dice import D10, PERCENTILE, Dice
from combat.rules.odds import success_chance
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import MOST, Measure, Profile, Situation
from combat.rules.tables import RULING_CHOICES, Rulebook
from combat.rules.terms import Procedure, Purpose
from combat.rules.values import changed, value
from combat.rules.wounds import shield_cover


@value
class _Line(Situation):
    rulings: dict[str, str | StrictInt] = field(default_factory=dict)
    dice: dict[Purpose, list[StrictInt]] = field(default_factory=dict)
    expect: Any = None
    note: Any = None


_LINE = TypeAdapter(_Line)
_MASS = TypeAdapter[Decimal](Measure)


def _problem(kind: str, message: str) -> str:
    return (
        "Extra inputs are not permitted"
        if kind == "unexpected_keyword_argument"
        else message.removeprefix("Value error, ")
    )


def _parse(text: str | bytes, book: Rulebook) -> _Line:
    try:
        data = json.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise RefusedError(f"the line is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise RefusedError("the line is not a JSON object")
    for given in data.values():
        for figure in given if isinstance(given, list) else [given]:
            _with_mass(figure, book)
    try:
        return _LINE.validate_python(data)
    except ValidationError as error:
        problems = (
            ": ".join(filter(None, [".".join(map(str, item["loc"])), _problem(item["type"], item["msg"])]))
            for item in error.errors()
        )
        raise RefusedError("; ".join(problems)) from None


def _rulings(line: _Line) -> dict[str, str]:
    for name, choice in line.rulings.items():
        if name not in RULING_CHOICES:
            raise RefusedError(f"rulings: there is no ruling called {name}")
        if str(choice) not in RULING_CHOICES[name]:
            raise RefusedError(f"rulings.{name}: choose one of {', '.join(RULING_CHOICES[name])}")
    return {name: str(choice) for name, choice in line.rulings.items()}


def _with_mass(figure: object, book: Rulebook) -> None:
    """As on a sheet, the levels follow from a mass unless they are given."""
    mass_kg = figure.get("mass_kg") if isinstance(figure, dict) else None
    if isinstance(figure, dict) and mass_kg is not None:
        # A mass that is no number is reported with the line's other faults.
        with suppress(ValidationError):
            for level in ("life", "consciousness"):
                figure.setdefault(
                    level, min(max(1, int(_MASS.validate_python(mass_kg)) // book.whole(f"{level}_mass")), MOST)
                )


def _check_bodies(line: _Line, book: Rulebook) -> None:
    for figure in line.figures:
        if figure.body not in book.every_body:
            raise RefusedError(f"body: {quoted(figure.body)} is not one of {', '.join(book.every_body)}")
    named = [line.called] if line.called else []
    for figure in line.figures:
        named += [*figure.wounded, *(part for piece in (*figure.armour, *figure.cover) for part in piece.covers)]
    for location in named:
        if location not in book.locations():
            raise RefusedError(f"{quoted(location)} is not a part of any body: {', '.join(book.locations())}")


def _check_faces(line: _Line, book: Rulebook) -> None:
    """An impossible face is an error even on a die that ends up unused."""
    spans = {
        Purpose.COLLISION: PERCENTILE,
        Purpose.CROWD: PERCENTILE,
        Purpose.RECOVERY: range(1, book.whole("recovery_die") + 1),
        Purpose.SCATTER: D6,
        Purpose.VICTIM: range(1, len(line.bystanders) + 2),
    }
    for purpose, faces in line.dice.items():
        span = spans.get(purpose, D10)
        for face in faces:
            if face not in span:
                raise RefusedError(f"dice.{purpose}: {face} is not a face from {span[0]} to {span[-1]}")


def _behind_shields(line: _Line, book: Rulebook) -> _Line:
    """With no map to say otherwise, a shield faces the fire."""
    if not line.traits.ranged or line.traits.scatters:
        return line

    def covered(figure: Profile) -> Profile:
        shield = shield_cover(book.body(figure.body), book) if figure.shield and not figure.out else ()
        return changed(figure, cover=figure.cover + shield)

    targets, bystanders = tuple(map(covered, line.targets)), tuple(map(covered, line.bystanders))
    return changed(line, target=line.target and covered(line.target), targets=targets, bystanders=bystanders)


def _hits(result: Result) -> list[dict[str, Any]]:
    fields = ("name", "location", "wound", "shock", "stun")
    return [{name: getattr(hit, name) for name in fields} for hit in result.hits]


def _collision_report(result: Result) -> dict[str, Any]:
    return {
        "rating": [impact.rating for impact in result.impacts],
        "down_chance": [impact.knock_down + 1 for impact in result.impacts],
        "back_chance": [impact.knock_back + 1 for impact in result.impacts],
        "outcome": [impact.knock for impact in result.impacts],
        "phases": [impact.phases for impact in result.impacts],
        **({"hits": _hits(result)} if result.hits else {}),
    }


def _check_report(result: Result) -> dict[str, Any]:
    chance = int(success_chance(result.checks) * 100)
    return {"needed": result.checks[0].needed, "chance": chance, "outcome": result.outcome}


def _harm_report(situation: Situation, result: Result) -> dict[str, Any]:
    return {
        "fumble": result.fumble.effect if result.fumble else None,
        "dam": result.fumble.dam if result.fumble else situation.attacker.weapon.dam,
        "hits": _hits(result),
    }


def _report(situation: Situation, result: Result) -> dict[str, Any]:
    checks = result.checks
    match procedure := situation.kind.procedure:
        case Procedure.FIRE:
            return {**_check_report(result), **_harm_report(situation, result)}
        case Procedure.AREA_FIRE:
            return {
                "needed": [check.needed for check in checks],
                "chance": [int(check.chance * 100) for check in checks],
                **_harm_report(situation, result),
            }
        case Procedure.BLAST:
            throw = {"needed": checks[0].needed, "chance": int(checks[0].chance * 100), "outcome": result.outcome}
            return {**throw, **_harm_report(situation, result)}
        case Procedure.MELEE:
            block_needed = checks[1].needed if len(checks) > 1 else None
            return {**_check_report(result), "block_needed": block_needed, **_harm_report(situation, result)}
        case Procedure.COLLISION:
            return _collision_report(result)
        case Procedure.UNJAM | Procedure.TASK:
            return _check_report(result)
        case _:
            assert_never(procedure)


def answer(text: str | bytes, book: Rulebook, rng: random.Random | None) -> dict[str, Any]:
    try:
        line = _parse(text, book)
        book = book.with_rulings(_rulings(line))
        _check_faces(line, book)
        _check_bodies(line, book)
        result = resolve(_behind_shields(line, book), book, Dice(line.dice, rng))
    except RefusedError as refusal:
        return {"refused": str(refusal)}
    dice: dict[str, list[int | None]] = {}
    for die in result.dice:
        dice.setdefault(die.purpose, []).append(die.face)
    return {**_report(line, result), "dice": dice}

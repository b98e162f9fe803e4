"""Collisions and tackles."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from math import floor

from campaign.terms import RefusedError, plain
from combat.rules.bodies import FOUR_LEGS
from combat.rules.dice import PERCENTILE, Dice
from combat.rules.modifiers import Modifiers
from combat.rules.result import Hit, Impact, Modifier, Result, total
from combat.rules.situation import MOST, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Knock, Origin, Posture, Purpose
from combat.rules.values import changed
from combat.rules.wounds import Blow, strike


def _whole(value: Decimal) -> int:
    return int(value.to_integral_value(ROUND_HALF_UP))


def bulk(size_m: Decimal, book: Rulebook) -> int:
    """What an object has in place of Strength and Balance."""
    return _whole(size_m * book.number("ram_size"))


def ramming_speed(speed_m: Decimal, book: Rulebook) -> int:
    """A moving object's speed in hexes per phase. With no speed set, it keeps up with a runner."""
    return min(max(1, _whole(speed_m * book.number("ram_speed"))), MOST) if speed_m else book.whole("running_speed")


def _speed(figure: Profile, book: Rulebook) -> int:
    return book.whole("tackle_speed") if figure.tackling else figure.speed


def mass_steps(mass_kg: Decimal, book: Rulebook) -> int:
    """One for being heavy, and one more for each doubling of that mass."""
    return int(mass_kg // book.number("heavy_kg")).bit_length()


def _build(modifiers: Modifiers, figure: Profile, other: Profile) -> None:
    """An object has its size in place of these."""
    book = modifiers.book
    if not figure.inanimate and (steps := mass_steps(figure.mass_kg, book)):
        modifiers.row("heavy", f"{figure.name}'s mass", times=steps)
    if other.inanimate:
        return
    if steps := mass_steps(other.mass_kg, book):
        modifiers.row("other_heavy", f"{other.name}'s mass", times=steps)
    if book.body(other.body).legs >= FOUR_LEGS:
        modifiers.row("other_four_legs", f"{other.name} is hard to topple")


def _rating(figure: Profile, other: Profile, book: Rulebook) -> tuple[Modifier, ...]:
    modifiers = Modifiers(book, figure, "collision_modifiers")
    speed, other_speed = _speed(figure, book), _speed(other, book)
    if figure.inanimate:
        why = f"{figure.name} is {plain(figure.size_m)} m"
        modifiers.add("bulk", "Size", bulk(figure.size_m, book), Origin.HOUSE, why, row="numbers-ram_size")
    else:
        modifiers.add("strength", "Strength", figure.strength, Origin.TEXT, f"{figure.name}'s score")
        modifiers.add("balance", "Balance", figure.balance, Origin.TEXT, f"{figure.name}'s level")
    if figure.tackling:
        origin = book.origin(Origin.TEXT, "tackle_speed")
        modifiers.add("speed", "Tackle", speed, origin, "in place of his speed", row="numbers-tackle_speed")
    elif speed and figure.inanimate:
        modifiers.add("speed", "Speed", speed, Origin.HOUSE, "hexes per phase", row="numbers-ram_speed")
    elif speed:
        modifiers.add("speed", "Speed", speed, Origin.TEXT, "hexes per phase")
    if speed:
        if other.posture != Posture.STANDING:
            modifiers.row("other_kneeling", f"{other.name} is {other.posture}")
        elif not other_speed:
            modifiers.row("other_standing", f"{other.name} stands still")
        modifiers.row(f"hits_{other.struck_on}", f"he hits {other.name}'s {other.struck_on}")
        modifiers.row(f"heading_{figure.heading}", f"{figure.name}'s heading")
        if other.unaware:
            modifiers.row("other_unaware", f"{other.name} does not see it coming")
    if other_speed:
        if figure.posture != Posture.STANDING:
            modifiers.row("hit_kneeling", f"{figure.name} is {figure.posture}")
        elif not speed:
            modifiers.row("hit_standing", f"{figure.name} stands still")
    _build(modifiers, figure, other)
    modifiers.own()
    return modifiers.modifiers()


def look_up(rating: int, book: Rulebook) -> tuple[int, int, str]:
    """The KD and KB entries for a rating, and how they were read."""
    columns = sorted(book.collision_columns, key=lambda column: column.rating)
    below = [column for column in columns if column.rating <= rating]
    if not below:
        return -1, -1, "below the first column"
    low = below[-1]
    ruling = book.ruling("between_columns")
    if low.rating == rating or low is columns[-1] or ruling == "down":
        return low.knock_down, low.knock_back, f"column {low.rating}"
    high = columns[len(below)]
    if ruling == "up":
        return high.knock_down, high.knock_back, f"column {high.rating}"
    share = Fraction(rating - low.rating, high.rating - low.rating)

    def between(start: int, end: int) -> int:
        return floor(start + (end - start) * share + Fraction(1, 2))

    return (
        between(low.knock_down, high.knock_down),
        between(low.knock_back, high.knock_back),
        f"between columns {low.rating} and {high.rating}",
    )


def plan(situation: Situation, book: Rulebook) -> list[Impact]:
    first, second = situation.attacker, situation.opponent
    if not (_speed(first, book) or _speed(second, book)):
        raise RefusedError("neither figure moves", "speed")
    ratings = _rating(first, second, book), _rating(second, first, book)
    impacts = []
    for figure, own, others in zip((first, second), ratings, reversed(ratings), strict=True):
        knock_down, knock_back, column = look_up(total(others), book)
        if figure.inanimate:
            knock_down, knock_back, column = -1, -1, "but an object is never knocked back or down"
        impacts.append(
            Impact(
                figure=figure.key,
                name=figure.name,
                modifiers=own,
                against=total(others),
                column=column,
                knock_down=knock_down,
                knock_back=knock_back,
                drop_m=figure.drop_m,
            )
        )
    return impacts


def fall_dpv(drop_m: Decimal, book: Rulebook) -> Decimal:
    return drop_m * book.number("fall_dpv")


def _fall(figure: Profile, book: Rulebook, dice: Dice) -> Hit:
    damage = fall_dpv(figure.drop_m, book)
    working = f"A fall of {plain(figure.drop_m)} m, DPV {plain(damage)}"
    blow = Blow(damage, blunt=True, working=working, ignores_armour=True)
    return strike(changed(figure, armour=(), cover=()), blow, book, dice.about(figure.key))


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    impacts = [
        changed(impact, face=dice.roll(Purpose.COLLISION, PERCENTILE, f"{impact.name}'s roll"))
        for impact in plan(situation, book)
    ]
    recovery = range(1, book.whole("recovery_die") + 1)
    for index, impact in enumerate(impacts):
        if impact.face is not None and impact.face <= impact.knock_down:
            phases = dice.about(impact.figure).roll(Purpose.RECOVERY, recovery, f"Phases for {impact.name} to get up")
            impacts[index] = changed(impact, phases=phases)
    figures = zip((situation.attacker, situation.opponent), impacts, strict=True)
    falls = [_fall(figure, book, dice) for figure, impact in figures if figure.drop_m and impact.knock != Knock.STANDS]
    return Result(impacts=tuple(impacts), hits=tuple(falls))

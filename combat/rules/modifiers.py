"""Collects the itemised modifiers of one roll."""

from campaign.terms import RefusedError
from combat.rules.dice import D10, Dice
from combat.rules.result import Check, Modifier
from combat.rules.situation import Extra, Profile
from combat.rules.tables import ModifierTable, Rulebook
from combat.rules.terms import Origin, Purpose, counted
from combat.rules.values import changed

WAIVED = "set aside by the GM"
SWITCHED_OFF = "switched off in the rulebook"


class Modifiers:
    def __init__(self, book: Rulebook, figure: Profile, table: ModifierTable | None = None) -> None:
        self.book = book
        self.figure = figure
        self.table = table
        self._items: list[Modifier] = []

    def add(
        self, key: str, label: str, value: int, origin: Origin, why: str, cancelled: str = "", row: str = ""
    ) -> None:
        self._items.append(Modifier(key, label, value, origin, why, cancelled, row))

    def row(self, key: str, why: str, cancelled: str = "", times: int = 1) -> None:
        assert self.table is not None
        row = self.book.modifier(self.table, key)
        reason = cancelled if row.enabled else SWITCHED_OFF
        self._items.append(Modifier(key, row.label, row.value * times, row.origin, why, reason, f"{self.table}-{key}"))

    def harder(self, key: str, label: str, origin: Origin) -> None:
        """A shift of whole difficulty levels, shown as the points that it costs."""
        levels = self.book.whole(f"{key}_levels")
        why = f"{counted(levels, 'level')} harder"
        origin = self.book.origin(origin, f"{key}_levels", "level_points")
        self.add(key, label, -levels * self.book.whole("level_points"), origin, why, row=f"numbers-{key}_levels")

    def skill(self, cancelled: str = "") -> None:
        if self.figure.skill is None:
            self.harder("unskilled", "Unskilled", Origin.HOUSE)
        else:
            self.add("skill", "Skill", self.figure.skill, Origin.BASE, f"{self.figure.name}'s level", cancelled)

    def own(self, against: tuple[Extra, ...] = ()) -> None:
        """The GM's own modifiers: picked table rows, then labelled extras."""
        for key in dict.fromkeys(self.figure.picked) if self.figure.picked else ():
            if not (self.table and any(row.key == key for row in self.book.own_modifiers(self.table))):
                raise RefusedError(f"the rulebook has no modifier “{key}” for this roll", "picked")
            self.row(key, "picked by the GM")
        for extra in self.figure.extras + against:
            self.add(f"extra:{extra.label}", extra.label, extra.value, Origin.HOUSE, "the GM's own modifier")

    def modifiers(self, subject: Profile | None = None) -> tuple[Modifier, ...]:
        waived = (subject or self.figure).waived
        if not waived:
            return tuple(self._items)
        return tuple(
            changed(item, cancelled=WAIVED) if item.key in waived and not item.cancelled else item
            for item in self._items
        )

    def check(
        self, purpose: Purpose, title: str, difficulty: int, origin: Origin, subject: Profile | None = None
    ) -> Check:
        subject = subject or self.figure
        natural = 0 if purpose == "unjam" else self.book.whole("natural_failure")
        return Check(purpose, subject.key, subject.name, title, difficulty, origin, self.modifiers(subject), natural)

    def task(self, purpose: Purpose, difficulty: str) -> Check:
        row = self.book.difficulty(difficulty)
        return self.check(purpose, row.label, row.target, row.origin)


def rolled(check: Check, dice: Dice, label: str) -> Check:
    return changed(check, face=dice.roll(check.purpose, D10, label))

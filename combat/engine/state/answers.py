"""What a fight has worked out from where its figures stand, kept for as long as it holds."""

from collections.abc import Callable, Collection, Hashable
from functools import wraps
from inspect import signature
from operator import attrgetter
from typing import Any, TypeVar, cast

from combat.engine.state.figure import Figure

F = TypeVar("F", bound=Callable[..., Any])
# By function and arguments.
Answers = dict[Hashable, Any]

_HEX, _FALLEN = attrgetter("hex"), attrgetter("sheet.fallen")


def _remembered_in(store: str) -> Callable[[F], F]:
    answers_of = attrgetter(store)

    def decorate(function: F) -> F:
        @wraps(function)
        def remembering(fight: object, *args: Hashable) -> Any:
            answers, key = answers_of(fight), (remembering, args)
            answer = answers.get(key)
            if answer is None:
                answer = answers[key] = function(fight, *args)
            return answer

        # Most take only the fight, and are asked at every step, so that they are worth a quicker way.
        @wraps(function)
        def remembering_one(fight: object) -> Any:
            answer = answers_of(fight).get(remembering_one)
            if answer is None:
                answers = answers_of(fight)
                answer = answers[remembering_one] = function(fight)
            return answer

        return cast(F, remembering_one if len(signature(function).parameters) == 1 else remembering)

    return decorate


# Keeps a function's answers until the arrangement changes. The function may read no wounds, and no `ROUTINE` field.
per_arrangement = _remembered_in("answers")
# The same for one that does not ask which hex a figure is in, so that its answers outlast a move.
per_cast = _remembered_in("cast_answers")
# And for one that does not ask who has fallen either.
per_roster = _remembered_in("roster_answers")


class Recall:
    """The answers of every arrangement that the runs of one forecast have met. Most come up again and again.

    An arrangement is known by what has changed since the start: who has fallen, where everyone stands, and in order
    each other change that is not routine.
    """

    def __init__(self) -> None:
        self.at_the_start: Answers = {}
        self._later: dict[tuple[int, Hashable], Answers] = {}

    def __len__(self) -> int:
        return len(self._later)

    def after(self, earlier: Answers, change: Hashable) -> Answers:
        return self._later.setdefault((id(earlier), change), {})

    def of_cast(self, roster: Answers, figures: Collection[Figure]) -> Answers:
        return self.after(roster, tuple(map(_FALLEN, figures)))

    def of_arrangement(self, cast: Answers, figures: Collection[Figure]) -> Answers:
        return self.after(cast, tuple(map(_HEX, figures)))

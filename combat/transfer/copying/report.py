from campaign.names import same_name
from combat.rules.terms import Frozen


class Arrival(Frozen):
    """One copied or reused row in the destination campaign."""

    # The model's name, and what the GM calls that kind of thing.
    kind: str
    label: str
    number: int
    name: str
    original_name: str
    # The destination already had an identical row.
    reused: bool

    @property
    def renamed(self) -> bool:
        return not same_name(self.name, self.original_name)

    @property
    def route(self) -> str:
        """The URL name of the row's page."""
        return "sheet" if self.kind == "character" else self.kind


class Report(Frozen):
    """The result of a copy. It is stored with the form's idempotency key, so that a repeat gets the same answer."""

    campaign: str
    asked: tuple[Arrival, ...]
    needed: tuple[Arrival, ...]
    remarks: tuple[str, ...]

    @property
    def changed_nothing(self) -> bool:
        return all(arrival.reused for arrival in (*self.asked, *self.needed))

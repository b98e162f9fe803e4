"""Rest, restocking and first aid between fights. There is no log then, so each character gets a `Downtime` row."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from decimal import Decimal

from django.utils.text import get_text_list

from campaign.models import Campaign
from campaign.services.writing import insert, writing
from campaign.terms import CharacterKind, RefusedError
from combat.engine.actions import consequences
from combat.engine.edits import downtime
from combat.engine.state.belongings import Wound
from combat.engine.state.encounter import Status
from combat.engine.state.entity import Effect
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.models import Combatant, Downtime
from combat.rules.dice import Dice
from combat.rules.resolution import resolve
from combat.rules.result import Check
from combat.rules.terms import Posture, signed
from combat.services import dependents
from combat.store import codec, party
from combat.store.saving import save_changes


@dataclass
class Report:
    """What an action did, in a sentence, and remarks on whom or what it left out."""

    done: str = ""
    remarks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return " ".join([self.done, *self.remarks]).strip()


def listed(names: list[str]) -> str:
    return str(get_text_list([*names], "and"))


def _next_batch(locked: Campaign) -> int:
    """A batch has the number of its first row."""
    last: int = locked.counters.get("downtime", 0)
    return last + 1


def _stand_up(locked: Campaign, sheet: Sheet, author: str) -> list[Effect]:
    """Stands the character up in planned encounters, if the wound that knocked them down has healed."""
    if sheet.fallen or sheet.floored:
        return []
    places = Combatant.living(locked).filter(character=sheet.id, down__gt=0, encounter__status=Status.PLANNED)
    effects = []
    for fight in dependents.open_fights(locked, places):
        for figure in fight.present:
            if figure.sheet.number == sheet.number:
                consequences.set_posture(fight, figure, Posture.STANDING)
                effects += dependents.log_aside(fight, author, figure, " has rested, and is on his feet.")
    return effects


def _those_free(locked: Campaign, numbers: Collection[int], report: Report) -> list[Sheet]:
    chosen = [sheet for sheet in party.sheets(locked) if sheet.number in numbers]
    if not chosen:
        raise RefusedError("tick at least one character")
    fights, free = party.fights(locked), []
    left_out: dict[str, list[str]] = {}
    for sheet in chosen:
        if fight := fights.get(sheet.id):
            left_out.setdefault(f"still fighting in “{fight}”", []).append(sheet.name)
        elif sheet.fallen == "dead":
            left_out.setdefault("dead", []).append(sheet.name)
        else:
            free.append(sheet)
    report.remarks += [f"Left out, {why}: {listed(names)}." for why, names in left_out.items()]
    return free


def _for_each(
    campaign: Campaign,
    numbers: Collection[int],
    author: str,
    kind: Downtime.Kind,
    title: str,
    change: Callable[[Ledger, Sheet], list[str]],
    lack: str,
) -> Report:
    """Applies `change` to each chosen character. If nothing changes, the report says that nobody has `lack`."""
    report, changed = Report(), []
    with writing(campaign) as locked:
        batch, free = _next_batch(locked), _those_free(locked, numbers, report)
        for sheet in free:
            ledger = Ledger(locked.counters, [sheet])
            lines = change(ledger, sheet)
            if not ledger.effects:
                continue
            save_changes(ledger, locked.pk)
            if kind == Downtime.Kind.REST:
                ledger.effects += _stand_up(locked, sheet, author)
            record = Downtime(character_id=sheet.id, batch=batch, kind=kind, title=title, author=author)
            record.lines, record.effects = lines, codec.encode(ledger.effects)
            insert(locked, record)
            changed.append(sheet.name)
    if changed:
        report.done = f"{title}: {listed(changed)}."
    elif free:
        report.remarks.append(f"Nothing changed: nobody {'else ' if report.remarks else ''}that you chose has {lack}.")
    return report


def rest(campaign: Campaign, numbers: Collection[int], days: Decimal, author: str) -> Report:
    def change(ledger: Ledger, sheet: Sheet) -> list[str]:
        return downtime.rest(ledger, sheet, days)

    title = f"Rested {downtime.in_days(days)}"
    return _for_each(campaign, numbers, author, Downtime.Kind.REST, title, change, "a wound to heal")


def restock(campaign: Campaign, numbers: Collection[int], author: str) -> Report:
    lack = "rounds to make up"
    return _for_each(campaign, numbers, author, Downtime.Kind.RESTOCK, "Restocked", downtime.restock, lack)


def set_spares(campaign: Campaign, numbers: Collection[int], magazines: int | None, author: str) -> Report:
    def change(ledger: Ledger, sheet: Sheet) -> list[str]:
        return downtime.set_spares(ledger, sheet, magazines)

    if magazines is None:
        title, lack = "Stopped counting spare rounds", "spare rounds that are counted"
    else:
        title = f"Set {magazines} spare magazine{'' if magazines == 1 else 's'}"
        lack = "a weapon with other spares than that"
    return _for_each(campaign, numbers, author, Downtime.Kind.RESTOCK, title, change, lack)


def treatable(campaign: Campaign, patient_number: int, wound_number: int) -> tuple[Sheet, Wound]:
    """The patient and the wound. Raises RefusedError if it cannot have first aid here."""
    patient = next((sheet for sheet in party.sheets(campaign) if sheet.number == patient_number), None)
    if patient is None:
        raise RefusedError("first aid between fights is for player characters and named NPCs")
    wound = next((wound for wound in patient.wounds if wound.number == wound_number), None)
    if wound is None:
        raise RefusedError("that wound is no longer there")
    if fight := party.fights(campaign).get(patient.id):
        raise RefusedError(f"{patient} is fighting in “{fight}”, where first aid is an action")
    if patient.fallen == "dead":
        raise RefusedError(f"{patient} is dead")
    if wound.first_aid:
        raise RefusedError(f"first aid has been tried on {patient}'s {wound} already")
    if not downtime.can_be_treated(patient, wound):
        raise RefusedError("stun needs no first aid: any rest clears it")
    return patient, wound


def _working(check: Check, typed: bool) -> str:
    modifiers = "".join(f", {item.label} {signed(item.value)}" for item in check.modifiers if not item.cancelled)
    rolled = f"{check.name} rolled {check.face}{' (typed)' if typed else ''}"
    return f"{rolled} and needed {check.lowest_success}: {check.title} {check.difficulty}{modifiers}."


def first_aid(
    campaign: Campaign, patient_number: int, wound_number: int, medic_number: int, dice: Dice, typed: bool, author: str
) -> Report:
    with writing(campaign) as locked:
        patient, wound = treatable(locked, patient_number, wound_number)
        medic = next((sheet for sheet in party.medics(locked) if sheet.number == medic_number), None)
        if medic is None:
            raise RefusedError("that medic cannot give first aid now", "medic")
        (check,) = resolve(downtime.first_aid_by(medic, patient), patient.book, dice).checks
        ledger = Ledger(locked.counters, [patient])
        lines = downtime.treat(ledger, patient, wound, check.passed)
        save_changes(ledger, locked.pk)
        # The patient's player reads the title, and may not know an NPC's name.
        is_known = medic.kind == CharacterKind.PLAYER
        record = Downtime(
            character_id=patient.id,
            batch=_next_batch(locked),
            kind=Downtime.Kind.FIRST_AID,
            title=f"First aid from {medic}" if is_known else "First aid",
            lines=lines,
            working=_working(check, typed),
            effects=codec.encode(ledger.effects),
            author=author,
        )
        insert(locked, record)
    if check.passed:
        return Report(f"{patient}'s {wound} is treated. {record.working}")
    return Report(remarks=[f"First aid on {patient}'s {wound} failed. {record.working}"])

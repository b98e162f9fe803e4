"""An encounter's start and end."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from campaign.terms import RefusedError, WoundLevel
from combat.engine import consequences
from combat.engine.fight import Fight
from combat.models import Encounter, Entry, Story
from combat.models.entry import Score
from combat.rules.terms import Kind, Posture


def start(fight: Fight) -> None:
    if fight.encounter.status != Encounter.Status.PLANNED:
        raise RefusedError("the encounter has already been started")
    if not any(figure.acts for figure in fight.present):
        raise RefusedError("add someone who can act first")
    fight.set(fight.encounter, status=Encounter.Status.RUNNING)
    with fight.turning() as turn:
        turn.begin()
    fight.say("The encounter begins.")


def clear_stun(fight: Fight, elsewhere: Collection[int] = ()) -> None:
    """`elsewhere` numbers the characters who have taken theirs into another fight, which will clear it in its turn."""
    for figure in fight.figures.values():
        if figure.row.removed or figure.sheet.character.number in elsewhere:
            continue
        stuns = [wound for wound in figure.sheet.wounds if wound.stun or wound.level == WoundLevel.GRAZE]
        for wound in stuns:
            fight.set(wound, removed=True)
        if stuns and figure.row.down and not (figure.sheet.fallen or figure.sheet.floored):
            consequences.set_posture(fight, figure, Posture.STANDING)


def _count_roll(story: Story, counts: dict[int, Counter[str]]) -> None:
    assert story.situation is not None
    assert story.result is not None
    own = counts[story.situation.attacker.key]
    if story.situation.kind in (Kind.FIRE, Kind.AREA_FIRE):
        own["shots"] += story.situation.bursts
    elif story.situation.kind == Kind.MELEE:
        own["strikes"] += 1
    for hit in story.result.hits:
        own["hits"] += 1
        if hit.wound != WoundLevel.NONE:
            own["wounds_dealt"] += 1
            counts[hit.figure]["wounds_taken"] += 1


def _gives_wound_by_hand(entry: Entry) -> bool:
    if entry.kind != Entry.Kind.CHANGE or not entry.effects or entry.story.corrects:
        return False
    first = entry.changes[0]
    return first.key.startswith("wound:") and first.before is True and bool(entry.story.names)


def end(fight: Fight, entries: Iterable[Entry], elsewhere: Collection[int] = ()) -> None:
    """`entries` are those that stand, for the summary."""
    fight.require_running()
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        if entry.kind == Entry.Kind.ROLL:
            _count_roll(entry.story, counts)
        elif _gives_wound_by_hand(entry):
            counts[next(iter(entry.story.names))]["wounds_taken"] += 1
    fight.set(fight.encounter, status=Encounter.Status.ENDED)
    clear_stun(fight, elsewhere)
    summary = tuple(
        Score(name=figure.label, fallen=figure.sheet.fallen, **counts[number])
        for number, figure in fight.figures.items()
        if not figure.row.removed and (figure.acts or number in counts)
    )
    fight.say("The encounter ends, and stun clears.", kind=Entry.Kind.END, summary=summary)

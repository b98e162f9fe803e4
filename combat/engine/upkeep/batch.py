"""One change that makes many entries and is one Undo.

The last entry sums up the others and *gathers* them: its effects name each one. Taking it back strikes them out, and
takes back their effects too. Each keeps its own intent and effects, so the log replays and corrects it like any other.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from campaign.terms import WoundLevel
from combat.engine.state.entity import Effect
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.wording import Part, Words, listed, words
from combat.engine.upkeep import log
from combat.engine.upkeep.log import close
from combat.rules.terms import Kind, counted

# More figures than this are counted rather than named.
_NAMED = 3
_ATTACKS = {
    Kind.FIRE: "shot",
    Kind.AREA_FIRE: "burst",
    Kind.BLAST: "blast",
    Kind.MELEE: "strike",
    Kind.GRAPPLE: "grapple",
    Kind.COLLISION: "tackle",
}


def gathered_by(effects: Iterable[Effect]) -> list[int]:
    """The numbers of the entries that an entry with these effects gathers, oldest first."""
    made = (effect for effect in effects if effect.field == "struck" and effect.before and not effect.after)
    return [int(effect.key.partition(":")[2]) for effect in made]


def _tally(entries: Iterable[LogEntry]) -> str:
    rolls: Counter[Kind] = Counter()
    hits = 0
    for entry in entries:
        situation, result = entry.story.situation, entry.story.result
        if situation and result:
            rolls[Kind.AREA_FIRE if situation.kind == Kind.CROSSING else situation.kind] += situation.bursts
            hits += sum(not hit.stopped for hit in result.hits)
    made = [counted(rolls[kind], noun) for kind, noun in _ATTACKS.items() if rolls[kind]]
    if made:
        made.append(counted(hits, "hit"))
    if rolls[Kind.MORALE]:
        made.append(counted(rolls[Kind.MORALE], "morale roll"))
    return ", ".join(made) or "no attacks"


def _casualties(fight: Fight, entries: Iterable[LogEntry]) -> list[Words]:
    wounds: dict[int, int] = {}
    for entry in entries:
        for hit in entry.story.result.hits if entry.story.result else ():
            if hit.location and hit.wound != WoundLevel.NONE:
                wounds[hit.figure] = wounds.get(hit.figure, 0) + 1
    told: list[Words] = []
    for number, count in wounds.items():
        figure = fight.figures[number]
        if figure.sheet.fallen:
            told.append((number, f" is {figure.sheet.fallen}."))
        else:
            down = " and is knocked down" if figure.down else ""
            told.append((number, f" takes {counted(count, 'wound')}{down}."))
    return told


def _lost_heart(entries: Iterable[LogEntry]) -> list[Words]:
    stories = (entry.story for entry in entries)
    return [line for story in stories if story.intent.get("kind") == Kind.MORALE for line in story.aftermath]


def _arrivals(entries: Iterable[LogEntry]) -> list[Words]:
    """Of reserves, whose entry gathers the one that ended the turn, and whatever else time brought."""
    changes = (entry for entry in entries if entry.kind == EntryKind.CHANGE)
    return [entry.story.words for entry in changes if entry.story.lapse or gathered_by(entry.effects)]


def _who(fight: Fight, entries: Iterable[LogEntry]) -> list[Part]:
    actors = (entry.story.intent.get("actor") for entry in entries)
    figures = fight.among(actor for actor in actors if isinstance(actor, int))
    if len(figures) > _NAMED:
        return [f"{len(figures)} figures act"]
    return [*listed(figures), " acts" if len(figures) == 1 else " act"]


def _summary(fight: Fight, entries: Sequence[LogEntry]) -> tuple[list[Part], list[Words]]:
    said = [*_who(fight, entries), f": {_tally(entries)}."]
    return said, _casualties(fight, entries) + _lost_heart(entries) + _arrivals(entries)


def retold(fight: Fight, entries: Sequence[LogEntry]) -> str:
    """A summary's sentence and, on a second line, its aftermath. `fight` stands just after the entries."""
    if not any(entry.story.intent for entry in entries):
        return "After a correction, none of this happened."

    def spoken(line: Iterable[Part]) -> str:
        return "".join(fight.figures[part].label if isinstance(part, int) else part for part in words(*line))

    said, aftermath = _summary(fight, entries)
    return f"{spoken(said)}\n{' '.join(map(spoken, aftermath))}"


def _close_with_summary(fight: Fight, first: LogEntry, remark: Sequence[Part], folds: bool) -> None:
    # With whatever they led to, such as fire drawn by a move.
    entries = [entry for entry in fight.entries if entry.number >= first.number]
    for entry in entries:
        entry.folded |= folds
        log.gather(fight, entry)
    said, aftermath = _summary(fight, entries)
    said += remark
    deeds = [entry for entry in entries if entry.story.intent.get("kind") != Kind.NOTICE]
    if not (folds or any(entry.story.result for entry in entries)):
        said = list(entries[-1].story.words)
    elif deeds and not (folds or any(entry.story.result for entry in deeds)):
        # A sentry's look is no act of his, so Undo names what he looked at.
        said = list(deeds[0].story.words)
    elif not (folds or first.story.intent):
        # A plain edit that drew fire is nobody's act.
        said = list(first.story.words)
    renamed = [change for entry in entries for change in entry.story.renamed]
    fight.say(*said, kind=EntryKind.SUMMARY, secret=True, folded=not folds, aftermath=aftermath, renamed=renamed)
    summary = close(fight)
    assert summary is not None
    # The last action may have ended the turn.
    summary.turn = entries[-1].turn


def fold(fight: Fight, entries: Sequence[LogEntry], remark: Sequence[Part] = ()) -> None:
    """Closes the entries just played as one Undo, which the GM's log shows as one summary.

    Only the GM sees the summary. Players are told each entry as they are told any other.
    """
    if len(entries) > 1 or remark:
        _close_with_summary(fight, entries[0], remark, folds=True)


def join(fight: Fight, entries: Sequence[LogEntry]) -> None:
    """As `fold`, for the few steps of one deed. The GM's log shows each of them, and leaves the summary out."""
    if len(entries) > 1:
        _close_with_summary(fight, entries[0], (), folds=False)

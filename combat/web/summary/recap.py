"""How a fight went, in a few sentences. It knows only what it is given, which is what the players saw."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.text import get_text_list

from combat.engine.state.sides import FRIENDLY_SIDES, Side
from combat.web.summary.highlights import Blow, Highlights

# More figures than this are counted instead of named. The party is named until it is twice as large.
MOST_NAMED = 3
MOST_INCIDENTS = 2

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# What is said of one figure with each fate, and of several.
_ENDS = {
    "dead": ("was killed", "were killed"),
    "unconscious": ("was knocked out", "were knocked out"),
    "surrendered": ("surrendered", "surrendered"),
    "fled": ("fled", "fled"),
    "over the edge": ("went over the edge", "went over the edge"),
    "left": ("left the fight", "left the fight"),
}
_FELLED = {"dead": "killed", "unconscious": "knocked out"}
_FELLING = {"dead": "killing {}", "unconscious": "knocking {} out"}


class Member(NamedTuple):
    """A figure whom the players saw."""

    number: int
    name: str
    side: str
    fights: bool
    # As `Score.fate`, or "left", so far as the players know it.
    fate: str
    wounds: int
    # Still there to be seen at the end.
    in_view: bool


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def _series(items: Sequence[str]) -> str:
    return str(get_text_list(list(items), "and"))


def _clauses(clauses: Sequence[str]) -> str:
    """Semicolons keep clauses apart when they hold lists of their own."""
    if len(clauses) > 1 and any(" and " in clause for clause in clauses):
        return "; ".join(clauses)
    *others, last = clauses
    return ", ".join([*others, f"and {last}"]) if others else last


def _names(members: Sequence[Member]) -> str:
    return _series([member.name for member in members])


def _agreeing(members: Sequence[Member], one: str, several: str) -> str:
    return one if len(members) == 1 else several


def _beaten(members: Sequence[Member]) -> bool:
    return all(member.fate for member in members)


class _Recap:
    def __init__(self, members: Sequence[Member], seen: Highlights, turns: int) -> None:
        self.members, self.seen = {member.number: member for member in members}, seen
        self.length = "a single turn" if turns == 1 else f"{_number(turns)} turns"
        fighters = [member for member in members if member.fights and member.side != Side.NEUTRAL]
        friendly: frozenset[str] = FRIENDLY_SIDES
        if fighters and not any(member.side in friendly for member in fighters):
            friendly = frozenset({fighters[0].side})
        self.ours = [member for member in fighters if member.side in friendly]
        self.theirs = [member for member in fighters if member.side not in friendly]

    def name(self, figure: int) -> str:
        return self.members[figure].name

    def _us(self) -> str:
        if len(self.ours) <= 2 * MOST_NAMED:
            return _names(self.ours)
        party = [member for member in self.ours if member.side == Side.PARTY]
        allies = len(self.ours) - len(party)
        if party and allies and len(party) <= 2 * MOST_NAMED:
            return _series(
                [*(member.name for member in party), f"{_number(allies)} {'allies' if allies > 1 else 'ally'}"]
            )
        return f"A band of {_number(len(self.ours))}"

    def opening(self) -> str:
        if not self.ours:
            return f"It lasted {self.length}."
        us, length = self._us(), self.length
        if not self.theirs and self.seen.ambushed:
            return f"{us} came under attack for {length}, and never saw from whom."
        if not self.theirs:
            return f"{us} saw no enemy in {length}."
        them = _names(self.theirs) if len(self.theirs) <= MOST_NAMED else f"{_number(len(self.theirs))} enemies"
        if _beaten(self.ours) and _beaten(self.theirs):
            return f"{us} fought {them} for {length}, until nobody was left standing."
        if _beaten(self.theirs):
            return f"{us} beat {them} in {length}."
        if _beaten(self.ours):
            return f"{us} lost to {them} in {length}."
        return f"{us} faced {them} for {length}, and neither side was beaten."

    def _stands(self, blow: Blow) -> bool:
        """Whether the victim ended the fight as the blow left it."""
        return bool(blow.fate) and self.members[blow.hit.figure].fate == blow.fate

    def first_blood(self) -> str:
        blow = self.seen.first_blood
        if blow is None:
            if (
                not self.seen.attacks
                or self.seen.hold
                or any(member.wounds or member.fate for member in self.members.values())
            ):
                return ""
            return "No hit did any harm." if self.seen.hits else "Nobody landed a hit."
        victim, hit = self.name(blow.hit.figure), blow.hit
        attacker = "Someone unseen" if blow.attacker is None else self.name(blow.attacker)
        in_all = f", and brought down {_number(count)} in all" if (count := self._felled_by_the_first()) else ""
        if self._stands(blow) and blow.fate in _FELLING:
            means = f" with the {blow.weapon}" if blow.weapon else ""
            return f"{attacker} drew first blood, {_FELLING[blow.fate].format(victim)}{means}{in_all}."
        where = f" in the {hit.location.label}" if hit.location else ""
        return f"{attacker} drew first blood, hitting {victim}{where}{in_all}."

    def _felled_by_us(self) -> list[Blow]:
        ours, theirs = ({member.number for member in side} for side in (self.ours, self.theirs))
        blows = self.seen.fellings.values()
        return [blow for blow in blows if blow.attacker in ours and blow.hit.figure in theirs and self._stands(blow)]

    def _leaders(self) -> list[tuple[int, int]]:
        """The figures that felled the most of many enemies, each with its count."""
        counts = Counter(blow.attacker for blow in self._felled_by_us() if blow.attacker)
        return [(figure, count) for figure, count in counts.most_common(MOST_NAMED) if count > 1]

    def _felled_by_the_first(self) -> int:
        """If whoever drew first blood is also the only leader, one sentence says both."""
        first, leaders = self.seen.first_blood, dict(self._leaders())
        alone = first and len(self.theirs) > MOST_NAMED and list(leaders) == [first.attacker]
        return sum(leaders.values()) if alone else 0

    def few_enemies(self) -> list[str]:
        """What became of each, and at whose hands."""
        first = self.seen.first_blood
        said = {first.hit.figure} if first and self._stands(first) else set()
        victims: dict[int, dict[str, list[Member]]] = {}
        for blow in self._felled_by_us():
            if blow.attacker and blow.hit.figure not in said:
                victims.setdefault(blow.attacker, {}).setdefault(blow.fate, []).append(self.members[blow.hit.figure])
                said.add(blow.hit.figure)
        clauses = []
        credited = first.attacker if first and self._stands(first) else None
        for attacker, fates in victims.items():
            deeds = _series([f"{_FELLED[fate]} {_names(fallen)}" for fate, fallen in fates.items()])
            clauses.append(f"{self.name(attacker)}{' also' if attacker == credited else ''} {deeds}")
        clauses += self._ends([member for member in self.theirs if member.number not in said], named=True)
        return [f"{_clauses(clauses)}."] if clauses else []

    def many_enemies(self) -> list[str]:
        """Who did most, and the count."""
        theirs, sentences = self.theirs, []
        if (best := self._leaders()) and not self._felled_by_the_first():
            (leader, most), *others = best
            clauses = [f"{self.name(leader)} brought down {_number(most)}"]
            clauses += [f"{self.name(figure)} {_number(count)}" for figure, count in others]
            sentences.append(f"{_series(clauses)}.")
        fates = {member.fate for member in theirs}
        if fates == {""}:
            return ["None of the enemy fell."] if self.seen.first_blood else []
        if len(fates) == 1 and fates <= _ENDS.keys():
            return [*sentences, f"All {_number(len(theirs))} of the enemy {_ENDS[fates.pop()][1]}."]
        clauses = self._ends(theirs, named=False)
        if standing := [member for member in theirs if member.in_view and not member.fate]:
            clauses.append(f"{_number(len(standing))} {_agreeing(standing, 'was', 'were')} still standing")
        return [*sentences, f"Of the enemy, {_series(clauses)}."] if clauses else sentences

    def _wrecks(self) -> str:
        wrecks = [member for member in self.members.values() if member.fate == "wrecked"]
        if len(wrecks) > MOST_NAMED:
            return f"{_number(len(wrecks)).capitalize()} wrecks were left behind."
        if len(wrecks) == 1 and (blow := self.seen.fellings.get(wrecks[0].number)) and blow.attacker:
            return f"{self.name(blow.attacker)} wrecked {wrecks[0].name}."
        return f"{_names(wrecks)} {_agreeing(wrecks, 'was', 'were')} wrecked." if wrecks else ""

    def incidents(self) -> list[str]:
        """The most telling come first."""
        seen, name = self.seen, self.name
        told = [self._wrecks()]
        if deed := seen.widest:
            means = f"{name(deed.figure)}'s {deed.weapon}" if deed.weapon else name(deed.figure)
            told.append(f"{means} caught {_number(len(deed.others))} at once.")
        if deed := seen.stray:
            told.append(f"{name(deed.figure)} hit {name(deed.others[0])} by mistake.")
        if deed := seen.hold:
            told.append(f"{name(deed.figure)} got {name(deed.others[0])} in a hold.")
        if deed := seen.first_aid:
            patient = "a wound unaided" if deed.others[0] == deed.figure else name(deed.others[0])
            told.append(f"{name(deed.figure)} patched up {patient}.")
        if deed := seen.breakage:
            told.append(f"{name(deed.figure)}'s {deed.weapon} broke.")
        if deed := seen.jam:
            told.append(f"{name(deed.figure)}'s {deed.weapon} jammed.")
        return list(filter(None, told))[:MOST_INCIDENTS]

    def _ends(self, members: Sequence[Member], named: bool) -> list[str]:
        clauses = []
        for fate, verbs in _ENDS.items():
            if met := [member for member in members if member.fate == fate]:
                clauses.append(f"{_names(met) if named else _number(len(met))} {_agreeing(met, *verbs)}")
        return clauses

    def _toll(self, members: Sequence[Member], who: str) -> str:
        """It never says "unhurt": a secret roll may have wounded anyone."""
        hurt = [member for member in members if member.wounds and not member.fate]
        named = len(members) <= 2 * MOST_NAMED
        first = self.seen.first_blood
        said = first.hit.figure if first and self._stands(first) and named else None
        clauses = self._ends([member for member in members if member.number != said], named)
        survived = "" if any(member.fate for member in members) else ", but came through"
        if hurt:
            clauses.append(f"{_names(hurt) if named else _number(len(hurt))} {_agreeing(hurt, 'was', 'were')} wounded")
        if not clauses:
            return ""
        return f"{_clauses(clauses)}{survived}." if named else f"Of {who}, {_series(clauses)}."

    def our_toll(self) -> list[str]:
        party = [member for member in self.ours if member.side == Side.PARTY]
        if len(self.ours) > 2 * MOST_NAMED and party:
            allies = [member for member in self.ours if member.side != Side.PARTY]
            sentences = [self._toll(allies, "the allies"), self._toll(party, "the party")]
        else:
            sentences = [self._toll(self.ours, "their own side")]
        unscathed = len(party) > 1 and not any(member.fate or member.wounds for member in self.ours)
        if unscathed and any(member.fate for member in self.theirs):
            return ["The party lost nobody."]
        return sentences

    def bystanders(self) -> str:
        others = (member for member in self.members.values() if member not in (*self.ours, *self.theirs))
        dead = [member for member in others if member.fate == "dead"]
        if len(dead) > MOST_NAMED:
            return f"{_number(len(dead)).capitalize()} bystanders were killed."
        return f"{_names(dead)} died on the sidelines." if dead else ""


def recap(title: str, members: Sequence[Member], seen: Highlights, turns: int) -> str:
    story = _Recap(members, seen, turns)
    sentences = [story.opening(), story.first_blood(), *story.incidents()]
    sentences += story.few_enemies() if len(story.theirs) <= MOST_NAMED else story.many_enemies()
    sentences += [*story.our_toll(), story.bystanders()]
    return f"{title}: {' '.join(filter(None, sentences))}"

"""What stood out in a fight, picked from the entries that the players may read."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from campaign.terms import WeaponType, WoundLevel
from combat.engine.kinds import roll_of
from combat.engine.state.story import Story
from combat.engine.state.wording import Words
from combat.knowledge.visibility import EntryView
from combat.rules.result import Hit, Result
from combat.rules.situation import Situation
from combat.rules.terms import FumbleEffect, Outcome

# The log's sentences about a figure's fate, by the words that follow its name.
_FATES = {
    " is dead.": "dead",
    " is unconscious.": "unconscious",
    " is wrecked.": "wrecked",
    " has fled.": "fled",
    " has surrendered.": "surrendered",
    " flees.": "fled",
    " surrenders.": "surrendered",
    " goes over the edge, and is out of the fight.": "over the edge",
    " leaves.": "left",
}


class Blow(NamedTuple):
    # None when the players did not see who.
    attacker: int | None
    weapon: str
    hit: Hit
    # What it left the victim: "dead", "unconscious", "wrecked" or "".
    fate: str


class Deed(NamedTuple):
    """Something that a figure did, with a weapon or to other figures."""

    figure: int
    weapon: str = ""
    others: tuple[int, ...] = ()


def _fates(lines: list[Words]) -> dict[int, str]:
    said = (line[-2:] for line in lines if len(line) >= 2)
    return {figure: _FATES[str(words)] for figure, words in said if isinstance(figure, int) and words in _FATES}


@dataclass
class Highlights:
    # Everyone who was seen, under the name that the log last used.
    names: dict[int, str] = field(default_factory=dict)
    # Each fate that the players saw or were told of, though it may have been healed or corrected since.
    told: set[tuple[int, str]] = field(default_factory=set)
    first_blood: Blow | None = None
    # By victim: the blow that last put the figure out.
    fellings: dict[int, Blow] = field(default_factory=dict)
    attacks: int = 0
    hits: int = 0
    # Someone unseen attacked.
    ambushed: bool = False
    # The one attack that hit the most figures, if any hit several.
    widest: Deed | None = None
    stray: Deed | None = None
    jam: Deed | None = None
    breakage: Deed | None = None
    hold: Deed | None = None
    first_aid: Deed | None = None

    def note(self, view: EntryView) -> None:
        """Entries must come in the order of play."""
        story = view.entry.story
        self.names |= {figure: view.name(figure) for figure in view.entry.subjects.figures if view.sees(figure)}
        fates = _fates([view.words(), *view.aftermath()])
        self.told.update(fates.items())
        if story.situation and story.result:
            self._note_roll(view, story.situation, story.result, fates)

    def witness(self, story: Story, seen: Container[int]) -> None:
        """For any entry, even a secret one: a figure in plain view is seen to fall, whatever the cause."""
        for figure, fate in _fates([story.words, *story.aftermath]).items():
            if figure in seen:
                self.told.add((figure, fate))
                self.names.setdefault(figure, story.names[figure])

    def _note_roll(self, view: EntryView, situation: Situation, result: Result, fates: dict[int, str]) -> None:
        attacker = situation.attacker.key if view.sees(situation.attacker.key) else None
        armed = situation.attacker.weapon.type != WeaponType.UNARMED
        weapon = situation.attacker.weapon.name if attacker and armed else ""
        hits = [hit for hit in view.hits(result) if not hit.stopped]
        if situation.traits.counts_as:
            self.attacks += 1
            self.ambushed |= attacker is None
        self.hits += len(hits) + (result.outcome == Outcome.HELD)
        for hit in hits:
            self._note_blow(Blow(attacker, weapon, hit, fates.get(hit.figure, "")))
        if attacker is None:
            return
        self._note_attack(Deed(attacker, weapon, tuple(dict.fromkeys(hit.figure for hit in hits))), situation, result)
        if situation.target and view.sees(situation.target.key):
            deed = Deed(attacker, others=(situation.target.key,))
            if result.outcome == Outcome.HELD:
                self.hold = self.hold or deed
            elif roll_of(situation.kind).heals and result.outcome == Outcome.SUCCESS:
                self.first_aid = self.first_aid or deed

    def _note_blow(self, blow: Blow) -> None:
        if blow.fate:
            self.fellings[blow.hit.figure] = blow
        if blow.hit.wound != WoundLevel.NONE:
            self.first_blood = self.first_blood or blow

    def _note_attack(self, deed: Deed, situation: Situation, result: Result) -> None:
        if len(deed.others) > (len(self.widest.others) if self.widest else 1):
            self.widest = deed
        if strayed := [hit.figure for hit in result.hits if hit.stray and hit.figure in deed.others]:
            self.stray = self.stray or deed._replace(others=(strayed[0],))
        # A blast that fails is a dud, and not a jam or a breakage.
        effect = result.fumble.effect if result.fumble and deed.weapon and not situation.traits.scatters else None
        if effect == FumbleEffect.JAMMED and situation.traits.ranged:
            self.jam = self.jam or deed
        elif effect == FumbleEffect.BROKEN:
            self.breakage = self.breakage or deed

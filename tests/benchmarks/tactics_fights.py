"""Mirrored fights between tactics, on a scratch database. `tactics.py` runs it."""

import random
from collections import Counter
from pathlib import Path

from campaign.management import installation
from campaign.models import Character, User
from campaign.services.writing import insert, writing
from campaign.terms import Tactic
from combat.engine.board import cover
from combat.engine.edits import maps, placing, tactic_edits
from combat.engine.forecast import forecast
from combat.engine.play import play
from combat.engine.state.encounter import TimeOfDay
from combat.engine.state.sides import Side
from combat.geometry import hexsets, paths
from combat.models import Encounter, Map
from combat.services import encounters
from combat.services.fights import Submission, perform
from combat.services.sample import create_sample
from combat.store.loading import load_fight
from combat.transfer.maps import importing

TEMPLATES = ("Guard", "Soldier")
SIDES = (Side.PARTY, Side.ENEMIES)
SKIRMISH, ADVANCE = Tactic.SKIRMISH, Tactic.ADVANCE
PAIRS = {"against advance": (SKIRMISH, ADVANCE), "skirmish": (SKIRMISH, SKIRMISH), "advance": (ADVANCE, ADVANCE)}


def ends_of(fight, seed, each):
    """Two groups of hexes, far apart, with a way between them. On a map with doors, it is ground that they lead to."""
    layout, rng = fight.site.layout_with_doors_open, random.Random(seed)
    hexes = [place for place in hexsets.members(layout.survey.whole & ~layout.survey.solid) if layout.on_picture(place)]
    doors = [place for door in fight.site.doors.values() for place in hexsets.members(fight.site.beside(door))]

    def outward(start):
        rings = (hexsets.members(ring) for ring in paths.rings(layout, start))
        return [place for ring in rings for place in ring if layout.on_picture(place)]

    ground = max((outward(start) for start in rng.sample(doors or hexes, min(4, len(doors or hexes)))), key=len)
    first = rng.choice(ground[len(ground) // 2 :])
    second = rng.choice(outward(first)[len(ground) * 2 // 3 :])
    return outward(first)[: 2 * each : 2], outward(second)[: 2 * each : 2]


class Bench:
    def __init__(self, map_files=()):
        installation.prepare()
        self.campaign = create_sample(User.objects.create_user("gm"))
        for path in map(Path, map_files):
            importing.save(self.campaign, importing.read(path.read_bytes(), path.stem, importing.Choices()))
        self.maps = list(Map.objects.filter(campaign=self.campaign).order_by("number"))

    def fight(self, map, template, seed, each=4, time_of_day="day"):
        """Not yet started, with nobody placed. Also the two ends."""

        def set_up(fight):
            maps.use(fight, map.number)
            fight.set(fight.encounter, time_of_day=TimeOfDay(time_of_day))
            for side in SIDES:
                encounters.add_copies(fight, Character.living(self.campaign).get(name=template), each, side)

        with writing(self.campaign) as locked:
            number = insert(locked, Encounter(name="Mirror")).number
        perform(Submission(self.campaign, number, "gm"), set_up)
        self.campaign.refresh_from_db()
        fight = load_fight(self.campaign, Encounter.objects.get(campaign=self.campaign, number=number))
        return fight, ends_of(fight, seed, each)


def opening(planned, ends, tactics):
    fight, places = planned.copy(), {}
    for side, end, tactic in zip(SIDES, ends, tactics, strict=True):
        tactic_edits.set_side_tactic(fight, side, tactic)
        places |= dict(zip((figure.number for figure in tactic_edits.npcs_of(fight, side)), end, strict=True))
    play(fight, placing.PlaceGroup(places=places, reposition=True))
    return forecast.opening(fight)


def start_out_of_sight(start):
    eyes = [[cover.eye_of(start, figure) for figure in tactic_edits.npcs_of(start, side)] for side in SIDES]
    return not any(cover.is_clear(start, one, other) for one in eyes[0] for other in eyes[1])


def mirrored(planned, ends, tactics, runs, seed):
    """From both ends, and with each tactic on the side that was added first. Counts by the first tactic's fortune."""
    counts = Counter()
    for index, (own, places) in enumerate((own, places) for own in (0, 1) for places in (ends, ends[::-1])):
        start = opening(planned, places, tactics[::-1] if own else tactics)
        # Between equals, the first side is the one that is followed.
        followed = SIDES[own if tactics[0] != tactics[1] else 0]
        for ending, count in forecast.play_runs(start, 4 * seed + index, range(runs)).endings.items():
            outcome = "drawn" if ending[0] == forecast.DRAW else "won" if ending[0] == followed else "lost"
            counts[outcome] += count
            if start_out_of_sight(start):
                counts["apart"] += count
                counts["drawn apart"] += count * (outcome == "drawn")
    return counts


def _share(part, whole):
    return f"{100 * part / whole:.0f}% of {whole}" if whole else "none"


def _row(name, counts):
    against, alike, plain = (counts[pair] for pair in PAIRS)
    cells = [
        _share(against["won"], against["won"] + against["lost"] + against["drawn"]),
        _share(alike["won"], alike["won"] + alike["lost"]),
        *(_share(pair["drawn apart"], pair["apart"]) for pair in (alike, plain)),
    ]
    return f"| {name} | {' | '.join(cells)} |"


def main(map_files, only, runs, placings, time_of_day):
    bench, totals = Bench(map_files), {pair: Counter() for pair in PAIRS}
    print("| map | skirmish beats advance | first side wins, both skirmishing | draws, skirmish | draws, advance |")
    print("| --- " * 5 + "|")
    for map in (map for map in bench.maps if only.casefold() in map.name.casefold()):
        counts = {pair: Counter() for pair in PAIRS}
        for seed in range(placings):
            planned, ends = bench.fight(map, TEMPLATES[seed % len(TEMPLATES)], seed, time_of_day=time_of_day)
            for pair, tactics in PAIRS.items():
                found = mirrored(planned, ends, tactics, runs, 100 * map.number + seed)
                counts[pair] += found
                totals[pair] += found
        print(_row(map.name, counts), flush=True)
    print(_row("all", totals))

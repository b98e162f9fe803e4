"""Times the engine on a scratch database, with no server. `engine.py` runs it inside the checkout that is measured."""

import cProfile
import gc
import itertools
import json
import pstats
import random
import sys
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from statistics import mean
from time import process_time

from campaign.management import installation
from campaign.models import Character, User
from campaign.services.writing import insert, writing
from campaign.terms import Tactic
from combat.models import Encounter
from combat.rules.dice import Dice
from combat.services import encounters, pool, sample
from combat.services.fights import Submission, perform
from combat.services.sample import create_sample
from combat.store.loading import load_fight
from combat.transfer.maps import importing
from tests.benchmarks.simulated import six_a_side

SMALL, LARGE = 12, 120
# In one round: the entries that Play NPCs makes, and the runs of a forecast by the size of the fight.
STEPS = 200
RUNS, SMALL_RUNS, LARGE_RUNS = 50, 10, 1


def engine_module(name):
    """By its file's name, because an earlier release keeps it in another folder."""
    (path,) = Path("combat/engine").rglob(f"{name}.py")
    return import_module(".".join(path.with_suffix("").parts))


autoplay, forecast, lifetime, maps, placing, play, tactic_edits, tactics = map(
    engine_module, ("autoplay", "forecast", "lifetime", "maps", "placing", "play", "tactic_edits", "tactics")
)


Side = tactic_edits.Side
SKIRMISH = getattr(Tactic, "SKIRMISH", Tactic.ADVANCE)


def loaded(campaign, number):
    campaign.refresh_from_db()
    return load_fight(campaign, Encounter.objects.get(campaign=campaign, number=number))


def advancing(fight):
    """Advance is the usual tactic here, so that every release is timed on the same fight."""
    for figure in fight.present if SKIRMISH != Tactic.ADVANCE else ():
        if not figure.tactic and figure.sheet.tactic not in (Tactic.HOLD, Tactic.CHARGE):
            figure.tactic = Tactic.ADVANCE
    return fight


def skirmishing(fight):
    """A release without the tactic advances, which is what the target compares with."""
    for figure in fight.present if SKIRMISH != Tactic.ADVANCE else ():
        figure.tactic = SKIRMISH
    return fight


def scatter(fight, map, camps, seed=1):
    """Over the whole tomb, so that some are in sight of an enemy and some behind walls."""
    columns, rows = range(map.columns // 3, map.columns - 2), range(map.rows // 6, map.rows * 2 // 3)
    spots = random.Random(seed).sample(
        [placing.Hex(*spot) for spot in itertools.product(columns, rows)], len(fight.present)
    )
    return {figure.number: spot for figure, spot in zip(fight.present, spots, strict=True)}


def keep_apart(fight, map, camps):
    """One side in the inner room and one in the passage. Closed doors part them, so a run lasts all its turns."""
    party, enemies = (
        placing.formation(fight, camp, placing.Hex(int(across * map.columns), int(0.41 * map.rows)))
        for camp, across in zip(camps, (0.47, 0.78), strict=True)
    )
    return party | enemies


def battle(campaign, map, figures, place):
    """Starts soldiers against as many guards, all on tactics, and returns the encounter's number."""

    def set_up(fight):
        maps.use(fight, map.number)
        camps = []
        for name, side in (("Soldier", Side.PARTY), ("Guard", Side.ENEMIES)):
            camps.append(encounters.add_copies(fight, Character.living(campaign).get(name=name), figures // 2, side))
            tactic_edits.set_side_tactic(fight, side, Tactic.ADVANCE)
        play.play(fight, placing.PlaceGroup(places=place(fight, map, camps), reposition=True))
        lifetime.start(fight)

    with writing(campaign) as locked:
        number = insert(locked, Encounter(name=f"{figures} figures")).number
    perform(Submission(campaign, number, "gm"), set_up)
    return number


class Stopwatch:
    """Adds up the processor time of what it runs."""

    def __init__(self, name, profile_folder):
        self.name, self.folder, self.ms = name, profile_folder, 0
        self.profiler = cProfile.Profile()

    def run(self, function, *arguments):
        began = process_time()
        result = self.profiler.runcall(function, *arguments) if self.folder else function(*arguments)
        self.ms += (process_time() - began) * 1000
        return result

    def each_of(self, count):
        if self.folder:
            self.profiler.dump_stats(Path(self.folder) / f"{self.name}.prof")
            pstats.Stats(self.profiler, stream=sys.stderr).sort_stats("tottime").print_stats(20)
        return {self.name: self.ms / count}


class Bench:
    """Each row's method returns processor times in milliseconds, by name."""

    def __init__(self, map_file, profile):
        installation.prepare()
        # Version 2's raid was flat, and both releases must play the same fight.
        if hasattr(sample, "RAID"):
            import_module("tests.flat").flatten_the_sample()
        self.campaign = create_sample(User.objects.create_user("gm"))
        self.map_file, self.profile = Path(map_file), profile
        # By name, each forecast's opening and the runs played so far.
        self.forecasts = {}
        self.seeds = itertools.count()

    @cached_property
    def _map(self):
        return importing.save(self.campaign, importing.read(self.map_file.read_bytes(), "Tomb", importing.Choices()))

    def _forecast(self, name, set_up, runs, prepared=advancing):
        """The time of one run. Each round goes on from the last, as the batches of a real forecast do."""
        start, played = self.forecasts.get(name) or (forecast.opening(prepared(loaded(self.campaign, set_up()))), 0)
        self.forecasts[name], watch = (start, played + runs), Stopwatch(name, self.profile)
        usual = gc.get_threshold()
        # As in the processes that play a forecast. Version 2's did not.
        if hasattr(pool, "collect_seldom"):
            pool.collect_seldom()
        tally = watch.run(forecast.play_runs, start, 1, range(played, played + runs))
        gc.set_threshold(*usual)
        return watch.each_of(runs) | {f"{name}, rolls": tally.rolls / runs}

    def _steps(self, figures):
        """The time of one entry of the log, over whole presses from the start, without loading and saving."""
        encounter = battle(self.campaign, self._map, figures, scatter)
        watch, steps = Stopwatch(f"step-{figures}", self.profile), 0
        while steps < STEPS:
            steps += len(watch.run(autoplay.play_npcs, loaded(self.campaign, encounter), random.Random(steps)))
        return watch.each_of(steps)

    def _presses(self, figures):
        """As `_steps`, but as the server does it: each press also copies the fight, and saves what it played."""
        watch, steps = Stopwatch(f"press-{figures}", self.profile), []

        def press(fight):
            steps.extend(autoplay.play_npcs(fight, random.Random(len(steps))))

        while len(steps) < STEPS:
            encounter = battle(self.campaign, self._map, figures, scatter)
            watch.run(perform, Submission(self.campaign, encounter, "gm"), press)
        return watch.each_of(len(steps))

    def _crowds(self, row, place):
        small, large = (partial(battle, self.campaign, self._map, figures, place) for figures in (SMALL, LARGE))
        return self._forecast(f"{row}-{SMALL}", small, SMALL_RUNS) | self._forecast(f"{row}-{LARGE}", large, LARGE_RUNS)

    def brawl(self):
        return self._forecast("brawl", lambda: 2, RUNS)

    @cached_property
    def _six_a_side(self):
        perform(Submission(self.campaign, 1, "gm"), six_a_side)
        return 1

    def six(self):
        return self._forecast("six", lambda: self._six_a_side, RUNS)

    def skirmish(self):
        return self._forecast("skirmish", lambda: self._six_a_side, RUNS, skirmishing)

    def decision(self):
        """The first choice of each action, on the tomb. Each round has new places, so few answers are cached."""
        encounter = battle(self.campaign, self._map, SMALL, partial(scatter, seed=next(self.seeds)))
        fight, times = loaded(self.campaign, encounter), []
        for side in (Side.PARTY, Side.ENEMIES):
            tactic_edits.set_side_tactic(fight, side, SKIRMISH)
        rng, action = random.Random(1), None
        while fight.up and fight.encounter.turn < 4 and not tactics.is_decided(fight):
            began = process_time()
            intent = tactics.choose(fight, fight.up).intent
            if action != (action := (fight.encounter.turn, fight.encounter.up)):
                times.append((process_time() - began) * 1000)
            play.play(fight, intent, Dice(rng=rng))
        return {"decision": mean(times), "decision, slowest": max(times)}

    def step(self):
        return self._steps(SMALL) | self._steps(LARGE)

    def press(self):
        return self._presses(SMALL) | self._presses(LARGE)

    def scattered(self):
        return self._crowds("scattered", scatter)

    def apart(self):
        return self._crowds("apart", keep_apart)


def main(**options):
    """Measures one round of each row that is named on standard input."""
    bench = Bench(**options)
    for row in sys.stdin:
        print(json.dumps(getattr(bench, row.strip())()), flush=True)

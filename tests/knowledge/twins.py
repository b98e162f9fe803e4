"""Plays one fight twice, once with secrets slipped in, and records every byte that its player is sent.

A step is a function of a `Run` and a random generator. To cover a new kind of secret, add a step that the player must
not notice to SECRETS. To cover something that he does see, add one to PUBLIC: it must choose alike in both runs.
"""

import random
import re

from django.db import transaction

from campaign.models import Campaign, Character
from campaign.services import writing
from tests.phone import Phone
from tests.routes import SCREEN, every_url
from tests.streams import sent, watching
from tests.table import Table
from tests.test_permissions import MATRIX

HIT = {"attack": [10], "location": [8], "wound": [10], "block": [1]}
MISS = {"attack": [2]}
FAR = "700"
PLAYERS_ROUTES = {name for names, allowed, _ in MATRIX if "player" in allowed for name in names.split()}

# What differs between any two requests: CSRF tokens, the tokens that make a form safe to send twice, and the clock.
_RANDOM = re.compile(
    r'(data-csrf=|name="(?:csrfmiddlewaretoken|token)" value=)"[^"]*"|(id="token" hidden|#token")>[\w-]+'
    r'|(?<=id="log-times" hidden>)[^<]*'
)


class Run:
    def __init__(self, cast, with_secrets):
        self.cast, self.with_secrets = cast, with_secrets
        self.table, self.phone = Table(cast.gm), Phone(cast.player)
        self.own = Character.objects.get(name="Vasquez").number
        pages = ("encounters/1/", f"characters/{self.own}/", "")
        self._watches = {page: watching(cast.player, f"/c/demo/{page}") for page in pages}
        Campaign.objects.update(screen_token=SCREEN)
        self._watches["table/"] = watching(cast.anonymous, f"/table/{SCREEN}/")
        # What was sent, by when and where.
        self.received = {}

    def hidden(self, acting=False):
        figures = [figure for figure in self.table.fight.present if figure.hidden]
        return [figure for figure in figures if not acting or (figure.acts and not figure.sheet.fallen)]

    def pass_hidden(self):
        while (up := self.table.fight.up) and up.hidden:
            self.table.do("next")

    def hear_streams(self, when):
        for page, watch in self._watches.items():
            for part, html in (sent(watch) or {"refused": ""}).items():
                self.received[f"{when}: {page}live/ {part}"] = _RANDOM.sub("", html)

    def look_at_odds(self, when):
        picks = [{"deed": deed, "target": "Guard 2"} for deed in ("fire-1", "area_fire-1", "melee-2", "collision-0")]
        picks += [{}, {"target": "Guard 3", "typing": "on"}, {"target": "Rooftop sniper"}, {"place": "6,4"}]
        for picked in picks:
            self.received[f"{when}: turn/ {picked}"] = self.phone.panel(**picked).content.decode()

    def note_reply(self, what, response):
        self.received[what] = f"{response.status_code} {_RANDOM.sub('', response.content.decode())}"

    def visit_every_route(self, gms_too=False):
        """The GM's routes are most of them, and refuse a player whatever the fight, so one test walks those."""
        figures = range(1, 14)
        queries = [{}, {"page": 2}, {"page": 3}, *({"figure": figure} for figure in figures)]
        for name, url in every_url(sorted({1, 2, self.own})):
            if not (gms_too or name in PLAYERS_ROUTES):
                continue
            for query in queries if name == "log" and "/1/" in url else [{}]:
                response = self.cast.player.get(url, query)
                headers = {key: value for key, value in response.items() if key != "Expires"}
                body = _RANDOM.sub("", response.getvalue().decode(errors="replace"))
                self.received[f"{url} {query}"] = f"{response.status_code} {headers}\n{body}"


def _guard(rng):
    return rng.choice(["Guard 1", "Guard 2"])


def shoot(run, rng):
    in_line = [figure.number for figure in run.hidden()]
    run.table.roll(actor="Vasquez", kind="fire", target=_guard(rng), range_m=FAR, bystanders=in_line, dice=MISS)


def be_shot(run, rng):
    run.table.roll(actor="Guard 3", kind="fire", target="Lindqvist", range_m="20", dice=HIT, status=None)


def spray(run, rng):
    guard, lurkers = _guard(rng), run.hidden()[:2]
    faces = {"Truck": 2} | {figure.label: 1 for figure in lurkers}
    targets = ["Truck", *(figure.number for figure in lurkers)]
    run.table.do("reload", fighter="Vasquez", arm=run.table["Vasquez"].sheet.weapons[0].number, status=None)
    run.pass_hidden()
    run.table.roll(actor="Vasquez", kind="area_fire", target=guard, targets=targets, dice={"attack": faces})


def strike(run, rng):
    run.table.roll(actor="Guard 2", kind="melee", target="Vasquez", dice=HIT | {"block": [10]})


def charge(run, rng):
    faces = {"collision": [99, 97], "recovery": [1, 1]}
    run.table.roll(actor="Vasquez", kind="collision", target="Guard 1", attacker_speed=12, dice=faces)


def pass_on(run, rng):
    for _ in range(3):
        run.table.do("next")
        run.pass_hidden()


def reinforce(run, rng):
    template = Character.objects.get(name="Guard").number
    run.table.do("copies", template=template, count=2, side="enemies")


def take_back(run, rng):
    run.table.do("posture", fighter=_guard(rng), posture="kneeling")
    run.table.do("undo")


def correct_and_replay(run, rng):
    table = run.table
    table.roll(actor="Okafor", kind="fire", target="Dock worker", range_m="5", dice=MISS, own_attacker_value=-9)
    first = table.last.number
    run.pass_hidden()
    table.roll(actor="Dock worker", kind="task", dice={"task": [5]})
    run.pass_hidden()
    table.roll(entry=first, dice={"attack": [10], "location": [1], "wound": [1]}, own_attacker_value=9, mode="dice")
    table.do("replay")
    # So that the dock worker is there for the next step.
    table.do("undo")
    table.do("undo")


PUBLIC = [shoot, be_shot, spray, strike, charge, pass_on, reinforce, take_back, correct_and_replay]


def _be_up(run):
    while "End action" not in run.phone.sees():
        run.pass_hidden()
        run.table.do("next")


def act_by_phone(run, rng):
    """Whether or not someone hidden is really up."""
    _be_up(run)
    run.table.do("movement", fighter="Guard 1", movement="running")
    acts = [
        ("fire-1", {"target": "Rooftop sniper"}),
        ("melee-2", {"target": "Guard 3"}),
        ("move", {"place": "14,3"}),
        ("move", {"place": "3,5"}),
        ("fire-1", {"target": "Guard 1", "called": "head", "die0": "2"}),
        ("hasten", {}),
        ("end", {}),
    ]
    for place, (deed, values) in enumerate(acts):
        run.note_reply(f"act {place}", run.phone.act(deed, None, **values))


def ask_by_phone(run, rng):
    _be_up(run)
    run.note_reply("ask", run.phone.act("task", None, label="Listen"))
    if run.with_secrets:
        note(run, rng)
        secret_roll(run, random.Random(1))
    run.hear_streams("while he waits")
    run.look_at_odds("while he waits")
    run.note_reply("withdraw", run.phone.post("withdraw/"))


def block_by_phone(run, rng):
    run.table.roll(mode="offer", actor="Guard 2", kind="melee", target="Vasquez", dice={"attack": [10]})
    run.hear_streams("before the block")
    run.look_at_odds("before the block")
    run.note_reply("block", run.phone.post("block/", die0="10"))


BY_PHONE = [act_by_phone, ask_by_phone, block_by_phone, pass_on, reinforce]


def hidden_copies(run, rng):
    template = Character.objects.get(name="Guard").number
    run.table.do("copies", template=template, count=2, side=rng.choice(["enemies", "allies"]), hidden="on")


def hidden_extras(run, rng):
    run.table.do("bystander", name=rng.choice(["", "Dock worker"]), hidden="on")
    run.table.do("object", name="Truck", size_m=3, speed_m=0, hidden="on")


def lurk(run, rng):
    """Beside the guards, in lines of fire and where they may be knocked to."""
    for figure in rng.sample(run.hidden(), 2):
        run.table.do("place", fighter=figure.number, place=rng.choice(["5,4", "6,4", "8,4", "8,3", "9,7"]), status=None)
    run.table.do("posture", fighter=figure.number, posture="kneeling")


def note(run, rng):
    run.table.do("note", text="They suspect nothing")
    writing.edit(run.cast.campaign, run.cast.campaign, {"gm_notes": str(rng.random())})


def npc_numbers(run, rng):
    guard = run.table["Guard 2"]
    run.table.do(
        "service", fighter=guard.number, arm=guard.sheet.weapons[0].number, rounds=9, mq=rng.randint(20, 60), dam=0
    )
    run.table.do("details", fighter=guard.number, label="Guard 2", side="enemies", size_m="1.9", speed_m=0)


def npc_sheet(run, rng):
    scores = {"strength": rng.randint(4, 9), "life": rng.randint(20, 30), "gm_notes": "A coward", "notes": "Bribed"}
    character = run.table.character("Guard 3")
    writing.edit(run.cast.campaign, character, scores)


def gm_modifiers(run, rng):
    """They cancel out, since a changed outcome is no secret."""
    for name, modifier in (("blessed", 2), ("cursed", -2)):
        run.table.do("scene_modifier", name=name, modifier=modifier, applies="rolls", secret="on")
        run.table.do("condition", fighter="Vasquez", name=name, modifier=modifier, applies="rolls")


def other_encounter(run, rng):
    run.cast.gm.post("/c/demo/encounters/new/", {"name": "Ambush"})
    Table(run.cast.gm, number=2).do("party", status=None)
    run.table.post("duplicate/", {"rehearse": "on"}, status=302)


def undone(run, rng):
    run.table.do("wound", fighter=rng.choice(run.hidden(acting=True)).number, level="light", location="leg")
    for command in ("undo", "redo", "undo"):
        run.table.do(command)


def _shot_from_hiding(run, rng, **choices):
    actor = rng.choice(run.hidden(acting=True)).number
    shot = {"kind": "fire", "target": "Vasquez", "range_m": "40", "own_attacker_value": -9, "dice": MISS} | choices
    return run.table.roll(actor=actor, **shot, status=None)


def secret_roll(run, rng):
    _shot_from_hiding(run, rng)


def secret_aim(run, rng):
    _shot_from_hiding(run, rng, careful_aim=True, mode="aim")


def unseen_on_unseen(run, rng):
    """Not secret, but between two whom nobody sees, with the player in the line of fire."""
    actor, target = rng.sample(run.hidden(acting=True), 2)
    shot = {"kind": "fire", "range_m": "40", "bystanders": ["Vasquez"], "secret": False, "dice": MISS}
    run.table.roll(actor=actor.number, target=target.number, **shot, status=None)


def secret_correction(run, rng):
    table, actor = run.table, rng.choice(run.hidden(acting=True)).number
    table.roll(actor=actor, kind="task", dice={"task": [2]})
    first = table.last.number
    table.roll(actor=actor, kind="task", dice={"task": [3]})
    table.roll(entry=first, dice={"task": [10]}, mode="dice")


BEFORE_START = [hidden_copies, hidden_extras, lurk, note, npc_numbers, npc_sheet, gm_modifiers, other_encounter, undone]
SECRETS = [*BEFORE_START, secret_roll, secret_aim, unseen_on_unseen, secret_correction]


def _play(run, seed, public, secrets, gms_too):
    table, open_rng, secret_rng = run.table, random.Random(seed), random.Random(-seed)
    table.do("undo")
    if run.with_secrets:
        for step in (hidden_copies, *secret_rng.sample(BEFORE_START, 3)):
            step(run, secret_rng)
    else:
        table.do("remove", fighter="Rooftop sniper")
    table.do("start")
    waiting = secret_rng.sample(secrets, len(secrets)) if run.with_secrets else []
    for place, step in enumerate(open_rng.sample(public, len(public))):
        for secret in waiting[place :: len(public)]:
            secret(run, secret_rng)
        run.hear_streams(f"before {step.__name__}")
        if public is BY_PHONE:
            run.look_at_odds(f"before {step.__name__}")
        run.pass_hidden()
        step(run, open_rng)
    run.hear_streams("at the end")
    run.visit_every_route(gms_too)
    table.do("end")
    run.hear_streams("after the end")


def both_runs(cast, seed, public=PUBLIC, secrets=SECRETS, gms_too=False):
    """What the player received with no secrets, and with them."""
    received = []
    for with_secrets in (False, True):
        with transaction.atomic():
            run = Run(cast, with_secrets)
            _play(run, seed, public, secrets, gms_too)
            received.append(run.received)
            transaction.set_rollback(True)
    return received

"""The roll form of an encounter: drawing it, previewing it, rolling it."""

import random

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import GM
from campaign.forms.base import sentence
from campaign.terms import RefusedError
from combat.access import scene_for
from combat.display.board import board_parts
from combat.forms.dice import TypedDice
from combat.forms.roll import Data, as_data
from combat.forms.scene_roll import SceneRollForm
from combat.rules.dice import DieNeededError
from combat.scene.scene import Scene
from combat.services import corrections, rolls
from combat.services.fight import Fight, StaleError, perform
from combat.views import panels, replies
from combat.views.commands import screen

RNG = random.SystemRandom()


def _bound(scene: Scene, data: Data) -> SceneRollForm:
    """With an `entry`, the form corrects that roll, on the scene as it stood then."""
    if not scene.encounter.running:
        raise RefusedError("the encounter is not running")
    if "entry" not in data:
        return SceneRollForm(scene, data)
    entry = corrections.open_roll(scene.encounter, replies.number(data["entry"]) or 0)
    fixed = {name: entry.story.inputs.get(name, []) for name in ("actor", "kind")}
    return SceneRollForm(corrections.rewound(scene.campaign, entry), Data(dict(data.lists()) | fixed), entry)


@require_GET
def form(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """A fresh form, or with `keep` the one that was sent, drawn again."""
    scene = scene_for(access.gm(request, slug), number)
    if "keep" not in request.GET:
        return replies.reply({"action": panels.action(scene, request.GET)})
    try:
        panel = panels.roll_panel(scene, _bound(scene, request.GET))
    except RefusedError:
        return replies.reply({"action": panels.action(scene)})
    return replies.reply({"action": panels.roll_html(scene, panel, touched=True)})


@require_GET
def preview(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    scene = scene_for(access.gm(request, slug), number)
    try:
        panel = panels.roll_panel(scene, _bound(scene, request.GET), "entering" in request.GET)
    except RefusedError as refusal:
        return replies.reply({}, 422, sentence(refusal))
    return replies.reply(panel.preview())


@require_GET
def reopen(request: HttpRequest, slug: str, number: int, entry: int) -> HttpResponse:
    scene = scene_for(access.gm(request, slug), number)
    try:
        story = corrections.open_roll(scene.encounter, entry).story
        dice = {die.field: die.shown for die in story.result.dice} if story.result else {}
        panel = panels.roll_panel(scene, _bound(scene, Data(story.inputs | as_data({"entry": entry, **dice}))))
    except RefusedError as refusal:
        return replies.reply({}, 422, sentence(refusal))
    return replies.reply({"action": panels.roll_html(scene, panel)})


def _again(
    request: HttpRequest, scene: Scene, stale: bool = False, refusal: RefusedError | None = None
) -> HttpResponse:
    """The form as it was sent, with its errors or the next die to type."""
    board = board_parts(GM, scene) if stale else {}
    entering = request.POST.get("mode") == "dice" or bool(TypedDice(request.POST).typed)
    try:
        panel = panels.roll_panel(scene, _bound(scene, request.POST), entering)
    except RefusedError as gone:
        return replies.reply(screen(scene), 409, sentence(gone))
    parts = {**board, "action": panels.roll_html(scene, panel, touched=True)}
    if stale:
        return replies.reply(parts, 409, replies.STALE)
    unexplained = sentence(refusal) if refusal and not panel.faulty else ""
    return replies.reply(parts, 422 if panel.faulty or refusal else 200, unexplained)


@require_POST
def roll(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """`mode` is "roll", "dice" to use only typed dice, or "aim" to take careful aim."""
    seat = access.gm(request, slug)
    scene_for(seat, number)
    mode = request.POST.get("mode")
    dice = TypedDice(request.POST).dice(None if mode == "dice" else RNG)

    def change(fight: Fight) -> None:
        form = _bound(fight.scene, request.POST)
        if not form.is_valid() or (mode == "aim" and not form.assess()):
            raise replies.InvalidError
        if form.correcting:
            corrections.correct(fight, form.correcting, form.scene, form.deed, dice)
        elif mode == "aim":
            rolls.take_aim(fight, form.deed)
        else:
            rolls.roll(fight, form.deed, dice)

    try:
        scene = perform(replies.order(request, seat, number), change, removed_too="entry" in request.POST)
    except StaleError:
        return _again(request, scene_for(access.gm(request, slug), number), stale=True)
    except (replies.InvalidError, DieNeededError):
        return _again(request, scene_for(seat, number))
    except RefusedError as refusal:
        return _again(request, scene_for(seat, number), refusal=refusal)
    return replies.done(screen(scene))

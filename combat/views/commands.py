from contextlib import suppress

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import GM
from campaign.forms.base import all_errors, refuse, sentence
from campaign.terms import RefusedError
from combat.access import scene_for
from combat.display.board import board_parts
from combat.forms.commands import AFTER_THE_END, COMMANDS, REWINDING, CommandForm
from combat.scene.scene import Scene
from combat.services.fight import Fight, StaleError, perform
from combat.views import panels, replies


def screen(scene: Scene) -> dict[str, str]:
    return {**board_parts(GM, scene), "action": panels.action(scene)}


def _dialog(scene: Scene, name: str, failed: CommandForm | None = None) -> dict[str, str]:
    """Redraws the dialog that a command came from, or closes it when it has nothing left to show."""
    if not name:
        return {}
    with suppress(RefusedError):
        if not scene.encounter.ended and (failed or name != "add"):
            return {"dialog": panels.dialog(scene, name, failed)}
    return {"dialog": ""}


def _failure(request: HttpRequest, scene: Scene, name: str, refusal: RefusedError | None) -> HttpResponse:
    form = CommandForm(name, scene, request.POST, suffix=request.POST.get("arm", "") * (name == "service"))
    if form.is_valid() and refusal:
        refuse(form, refusal)
    if "typed" in request.POST and not scene.encounter.ended:
        dialog = request.POST.get("dialog", "")
        return replies.reply(_dialog(scene, dialog, form) or {"action": panels.action(scene, failed=form)}, 422)
    return replies.reply({}, 422, sentence(refusal) if refusal else all_errors(form))


@require_POST
def command(request: HttpRequest, slug: str, number: int, name: str) -> HttpResponse:
    seat = access.gm(request, slug)
    scene_for(seat, number)
    if name not in COMMANDS:
        raise Http404

    def change(fight: Fight) -> None:
        if fight.encounter.ended and name not in AFTER_THE_END:
            raise RefusedError("the encounter has ended: undo that to go on")
        form = CommandForm(name, fight.scene, request.POST)
        if not form.is_valid():
            raise replies.InvalidError
        form.run(fight)

    try:
        scene = perform(replies.order(request, seat, number), change, removed_too=name in REWINDING)
    except StaleError:
        return replies.reply(board_parts(GM, scene_for(access.gm(request, slug), number)), 409, replies.STALE)
    except replies.InvalidError:
        return _failure(request, scene_for(seat, number), name, None)
    except RefusedError as refusal:
        return _failure(request, scene_for(seat, number), name, refusal)
    return replies.done(screen(scene) | _dialog(scene, request.POST.get("dialog", "")))


@require_GET
def dialog(request: HttpRequest, slug: str, number: int, name: str) -> HttpResponse:
    scene = scene_for(access.gm(request, slug), number)
    try:
        return replies.reply({"dialog": panels.dialog(scene, name)})
    except RefusedError as refusal:
        return replies.reply({}, 422, sentence(refusal))

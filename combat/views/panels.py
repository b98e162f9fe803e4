"""The middle of the encounter screen, and its dialogs."""

from typing import Any
from zlib import crc32

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaign.models import Character
from campaign.terms import RefusedError
from combat.display.board import rules_url
from combat.forms.commands import CommandForm
from combat.forms.roll import Data
from combat.forms.scene_roll import SceneRollForm
from combat.models import Entry, Side
from combat.models.encounter import GRIPS
from combat.rules.terms import Movement, Posture
from combat.scene.fighter import Fighter
from combat.scene.scene import Scene
from combat.views.roll_form import RollPanel
from combat.visibility import OBVIOUS


def _render(template: str, scene: Scene, **context: Any) -> SafeString:
    context |= {"scene": scene, "encounter": scene.encounter, "slug": scene.campaign.slug}
    return mark_safe(render_to_string(template, context))


def _form(scene: Scene, failed: CommandForm | None, name: str, suffix: object = "", **initial: Any) -> CommandForm:
    """A dialog's form: the one that failed, with what was typed, or else a new one."""
    if failed and failed.command == name and (name != "service" or str(suffix) == failed.data.get("arm")):
        return failed
    return CommandForm(name, scene, suffix=suffix, **initial)


def _map_form(scene: Scene, failed: CommandForm | None, suffix: str = "") -> CommandForm:
    encounter = scene.encounter
    size = {"columns": encounter.columns or 20, "rows": encounter.rows or 14, "hex_m": encounter.hex_m}
    return _form(scene, failed, "map", suffix, **size)


def roll_panel(scene: Scene, form: SceneRollForm, entering: bool = False) -> RollPanel:
    return RollPanel(form, rules_url(scene.campaign.slug), entering)


def roll_html(scene: Scene, panel: RollPanel, touched: bool = False) -> SafeString:
    # While this stays the same, a half-filled form is worth keeping through the GM's other changes.
    cast = [scene.encounter.up, [(f.number, len(f.sheet.arms)) for f in scene.present], scene.encounter.columns]
    return panel.html(
        scene=scene,
        actor=panel.scene_form and panel.scene_form.actor.label,
        cast=crc32(repr(cast).encode()),
        touched=touched or panel.entering,
    )


def _adding(scene: Scene, failed: CommandForm | None) -> dict[str, Any]:
    forms = {name: _form(scene, failed, name) for name in ("characters", "copies", "bystander", "object")}
    absent = forms["characters"].absent
    party = [character.name for character in absent if character.kind == Character.Kind.PLAYER]
    return {"forms": forms, "party": party, "absent": absent}


def action(scene: Scene, asked: Data | None = None, failed: CommandForm | None = None) -> SafeString:
    """The set-up, a fresh roll form or the summary, as the encounter's status has it."""
    if scene.encounter.ended:
        end = scene.encounter.entries.filter(kind=Entry.Kind.END, struck=False).order_by("-number").first()
        return _render("encounter/summary.html", scene, scores=end.story.summary if end else ())
    if not (scene.encounter.running and scene.present):
        return _render(
            "encounter/setup.html", scene, map_form=_map_form(scene, failed, "-setup"), **_adding(scene, failed)
        )
    form = SceneRollForm(scene, asked or Data(), fresh=True)
    return roll_html(scene, roll_panel(scene, form), touched=bool(asked))


def _figure(scene: Scene, fighter: Fighter, failed: CommandForm | None) -> SafeString:
    row, turn = fighter.row, scene.turn()
    own = {"fighter": fighter.number}
    size = fighter.sheet.character.height_m
    details = {"label": row.label, "side": row.side, "size_m": size, "speed_m": row.speed_m}
    forms = {name: _form(scene, failed, name, **own) for name in ("wound", "condition")}
    forms["cover"] = _form(
        scene, failed, "cover", **own, **((row.cover and {k: row.cover[k] for k in ("value", "covers")}) or {})
    )
    forms["details"] = _form(scene, failed, "details", **own, **details)
    arms = []
    for arm in fighter.sheet.arms:
        state = {
            "arm": arm.row.number,
            "rounds": arm.rounds,
            "mq": arm.mq,
            "dam": arm.row.dam,
            "jammed": arm.row.jammed,
        }
        form = _form(scene, failed, "service", arm.row.number, **own, **state)
        if arm.rounds is None:
            del form.fields["rounds"]
        arms.append((arm, form))
    pending = [action for action in turn.of(fighter.number) if scene.encounter.running and turn.ready(action)]
    held = {condition.name for condition in fighter.conditions}
    return _render(
        "encounter/figure.html",
        scene,
        fighter=fighter,
        forms=forms,
        arms=arms,
        failed=failed and failed.command,
        pending=pending,
        waiting=pending and scene.up is not fighter,
        tied=pending and scene.fighters.get(turn.tied_ahead(fighter.number) or 0),
        postures=Posture.choices(),
        movements=Movement.choices(),
        grips=[(grip, getattr(row, grip)) for grip in GRIPS],
        obvious=[name for name in OBVIOUS if name not in held],
    )


def _scene(scene: Scene, failed: CommandForm | None) -> SafeString:
    movements = {
        side: {f.row.movement for f in scene.present if f.row.side == side and not f.inanimate} for side in Side
    }
    return _render(
        "encounter/scene.html",
        scene,
        forms={"modifier": _form(scene, failed, "scene_modifier"), "map": _map_form(scene, failed)},
        sides=[(side, moves.pop() if len(moves) == 1 else None) for side, moves in movements.items() if moves],
        movements=Movement.choices(),
    )


def dialog(scene: Scene, name: str, failed: CommandForm | None = None) -> SafeString:
    """`name` is "add", "scene" or a figure's number."""
    if name == "scene":
        return _scene(scene, failed)
    if name == "add":
        return _render("encounter/add_dialog.html", scene, **_adding(scene, failed))
    fighter = scene.numbered(name)
    if fighter is None:
        raise RefusedError("that figure is not in this encounter")
    return _figure(scene, fighter, failed)

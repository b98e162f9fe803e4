"""Converts the log entries that versions 1 and 2 stored to the form of version 3.

A migration and the archive's upgrade both call `convert`. It works on plain JSON and imports nothing of the engine, so
that it stays right when the engine changes. Effects are never altered.
"""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

Json = dict[str, Any]

# The columns that `convert` reads. It alters only "turn" and "payload".
ENTRY_COLUMNS = ("number", "encounter", "kind", "turn", "secret", "folded", "payload", "effects")
COMBATANT_COLUMNS = ("number", "encounter", "label", "deleted_at")
WOUND_COLUMNS = ("number", "location", "level", "stun")

# The fields of version 1's roll form. A flag or a list that was left empty still counts as the GM's choice.
_ATTACK_FLAGS = ("hasty", "attacker_wrong_hand", "attacker_two_weapons")
_FLAGS = {
    "fire": (*_ATTACK_FLAGS, "blind", "careful_aim", "crowd"),
    "area_fire": (*_ATTACK_FLAGS, "blind", "keep_firing"),
    "melee": (
        *(*_ATTACK_FLAGS, "behind", "surprise", "close_combat", "no_block", "attacker_one_handed"),
        *("attacker_grounded", "target_grounded", "target_shield", "target_wrong_hand", "target_one_handed"),
    ),
    "collision": ("attacker_tackling", "attacker_unaware", "target_unaware"),
    "task": ("free",),
    "unjam": (),
}
_ROW_LISTS = ("attacker_picked", "target_picked", "waived")
_FIGURE_LISTS = {
    "fire": ("bystanders",),
    "area_fire": ("bystanders", "targets", "crossing"),
    "melee": ("bystanders",),
    "collision": ("ignoring",),
}
_WHOLE_NUMBERS = (
    *("target", "weapon", "bursts", "attacker_speed", "target_speed"),
    *("own_attacker_value", "own_target_value"),
)
_METRES = ("range_m", "zone_m")
_TEXTS = (
    *("attacker_movement", "target_movement", "target_posture", "own_attacker_label", "own_target_label"),
    *("called", "higher", "label", "difficulty", "skill"),
    *("attacker_heading", "attacker_struck_on", "target_heading", "target_struck_on"),
)

_ATTACKS = ("fire", "area_fire", "blast", "melee", "grapple")


def _form_values(inputs: Json, kind: str) -> Json:
    sent = {name: [text.strip() for text in texts if text.strip()] for name, texts in inputs.items()}
    last = {name: texts[-1] for name, texts in sent.items() if texts}
    values: Json = {"higher": None} if kind == "melee" else {}
    values |= {name: last.get(name, "false").lower() != "false" for name in ("secret", *_FLAGS[kind])}
    values |= {name: sent.get(name, []) for name in _ROW_LISTS}
    values |= {name: [int(text) for text in sent.get(name, [])] for name in _FIGURE_LISTS.get(kind, ())}
    values |= {name: last[name] for name in _TEXTS if name in last}
    values |= {name: str(Decimal(last[name])) for name in _METRES if name in last}
    # The form accepted "4.0" as a whole number.
    return values | {name: int(last[name].partition(".")[0]) for name in _WHOLE_NUMBERS if name in last}


def _roll_intent(entry: Json, inputs: Json) -> Json:
    """Version 1 stored the roll form as it was sent, which does not say which values the GM had set."""
    story = entry["payload"]
    kind, attacker = story["situation"]["kind"], story["situation"]["attacker"]["key"]
    intent = {"kind": kind, "actor": attacker, **_form_values(inputs, kind)}
    if story.get("corrects") is None:
        # A movement or posture that the GM set left an effect. Any other value only echoed the fight.
        declared = {(effect[0], effect[1]) for effect in entry["effects"] if effect not in story["consequences"]}
        target = (story["situation"].get("target") or {}).get("key")
        for side, figure, field in (
            ("attacker", attacker, "movement"),
            ("target", target, "movement"),
            ("target", target, "posture"),
        ):
            if (f"combatant:{figure}", field) not in declared:
                intent.pop(f"{side}_{field}", None)
    return intent


def _change_intent(entry: Json, wounds: dict[str, Json]) -> Json:
    """Version 1 stored no intents. These two changes need one; any other is replayed by its effects."""
    match entry["payload"]["words"], entry["effects"]:
        case [int(actor), " starts to get up."], _:
            return {"kind": "get_up", "actor": actor, "secret": entry["secret"]}
        case [int(actor), str(said)], [[key, "removed", True, False], *_] if key in wounds and " takes a " in said:
            wound = wounds[key]
            chosen = {"location": wound["location"], "level": wound["level"], "stunning": bool(wound["stun"])}
            return {"kind": "wound", "actor": actor, **chosen}
    return {}


def _name_recovery_dice(result: Json) -> None:
    """A collision's dice for getting up were stored in order, without their figures."""
    knocked_down = (impact["figure"] for impact in result.get("impacts", ()) if impact.get("phases"))
    for die in result.get("dice", ()):
        if die["purpose"] == "recovery":
            die["subject"] = next(knocked_down, None)


def _complete_scores(entry: Json, figures: dict[tuple[int, str], int]) -> None:
    """Version 1 summed up a figure under its label alone."""
    for score in entry["payload"].get("summary", ()):
        if score.get("figure") is None:
            score["figure"] = figures.get((entry["encounter"], score["name"]), 0)
        score["fate"] = score.get("fate") or score.get("fallen", "")


def _changes(entry: Json, *fields: str) -> bool:
    return any(effect[1] in fields for effect in entry["effects"])


def _convert_alone(entry: Json, figures: dict[tuple[int, str], int], wounds: dict[str, Json]) -> Json:
    """Everything that does not depend on the entries around this one."""
    story = entry["payload"]
    inputs, intent = story.pop("inputs", {}), story.get("intent", {})
    if not intent and story.get("situation"):
        story["intent"] = _roll_intent(entry, inputs)
    elif not intent and entry["kind"] == "change":
        story["intent"] = _change_intent(entry, wounds)
    elif intent.get("kind") == "go_ahead" and not intent.pop("keeps", False) and _changes(entry, "turn"):
        # Version 2 dropped the actions left in the turn. A replay does the same on its way to an entry of the next.
        entry["turn"] = intent["turn"]
    story["consequences"] = [effect for effect in story.get("consequences", ()) if effect[0].startswith("wound:")]
    _name_recovery_dice(story.get("result") or {})
    _complete_scores(entry, figures)
    return entry


def _intent(entry: Json) -> Json:
    intent: Json = entry["payload"].get("intent", {})
    return intent


def _is_part_of_move(entry: Json) -> bool:
    return bool(_intent(entry).get("first_steps"))


def _begins_run(entry: Json) -> bool:
    """A run is a move that fire broke up, or a tactic's action from its first attack on."""
    story = entry["payload"]
    is_tactics_attack = bool(story.get("reason")) and _intent(entry).get("kind") in _ATTACKS
    return not story.get("step") and (is_tactics_attack or _is_part_of_move(entry))


def _continues_run(run: list[Json], entry: Json) -> bool:
    if _is_part_of_move(run[0]):
        return bool(entry["kind"] != "summary")
    return bool(entry.get("folded")) and not _changes(run[-1], "up", "turn")


def _steps_of(run: list[Json]) -> tuple[Json, list[Json]]:
    """The intent that a run came from, and those of its entries that are steps of that intent."""
    steps = list(filter(_intent, run))
    first, last = _intent(steps[0]), _intent(steps[-1])
    if not _is_part_of_move(steps[0]):
        # Version 2's hidden figures never held their fire.
        return {"kind": "play_action", "actor": first["actor"], "springs": True}, steps
    if last["kind"] == "collision" or (last["kind"] == "place_group" and not last.get("reposition")):
        return last, steps
    move = {name: value for name, value in first.items() if name not in ("first_steps", "quietly")}
    return move, [step for step in steps if _intent(step)["kind"] in (move["kind"], "crossing")]


def _link_steps(entries: Iterable[Json]) -> Iterator[Json]:
    """Version 2 did not say which entries were the steps of one intent."""
    # By a roll's number, the link for a correction of it. As text, since a log may have 50,000.
    links: dict[int, str] = {}
    run: list[Json] = []

    def linked() -> list[Json]:
        whole, steps = _steps_of(run)
        for index, step in enumerate(steps):
            link = step["payload"]["step"] = {"of": whole, "first": steps[0]["number"], "index": index, "replaces": {}}
            if step["kind"] == "roll":
                links[step["number"]] = json.dumps(link | {"replaces": _intent(step)})
        return run

    for entry in entries:
        if run and not _continues_run(run, entry):
            yield from linked()
            run = []
        if run or _begins_run(entry):
            run.append(entry)
            continue
        story = entry["payload"]
        if entry["kind"] == "roll" and story.get("corrects") in links:
            story["step"] = json.loads(links[story["corrects"]])
        yield entry
    if run:
        yield from linked()


def convert(entries: Iterable[Json], combatants: Iterable[Json], wounds: Iterable[Json]) -> Iterator[Json]:
    """Takes the rows of one campaign, with `entries` oldest first. Alters each entry and yields it."""
    # A removed figure's label may have gone to another, who then comes later and wins.
    in_order = sorted(combatants, key=lambda row: not row["deleted_at"])
    figures = {(row["encounter"], row["label"]): row["number"] for row in in_order}
    by_key = {f"wound:{row['number']}": row for row in wounds}
    return _link_steps(_convert_alone(entry, figures, by_key) for entry in entries)

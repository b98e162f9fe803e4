"""What a player has chosen, in a few words."""

from typing import assert_never

from campaign.terms import plain
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.intent import Intent
from combat.engine.actions.take_aim import TakeAim
from combat.engine.actions.task import NO_SKILL_NEEDED
from combat.engine.choice import Choice, Deed, offered
from combat.engine.play import Assessment
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.terms import Posture, counted

POSTURES = {Posture.STANDING: "stand up", Posture.KNEELING: "kneel", Posture.LYING: "lie down"}


def _attack(choice: Choice, verb: str, weapon: str) -> str:
    manner = [weapon]
    if choice.deed == Deed.AREA_FIRE:
        manner.append(counted(choice.bursts, "burst"))
        if choice.keep_firing:
            manner.append("keep firing")
    if choice.hasty:
        manner.append("hasty")
    if choice.called and choice.deed == Deed.FIRE:
        manner.append(f"called: {choice.called.label}")
    if choice.all_shots:
        manner.append("all shots")
    return f"{verb} {'a hex' if choice.place else choice.target or choice.area or 'an area'} ({', '.join(manner)})"


def in_words(fight: Fight, actor: Figure, choice: Choice, intent: Intent, assessment: Assessment) -> str:
    """To follow "asks to"."""
    weapons = actor.weapons
    weapon = weapons[choice.weapon - 1].name if 0 < choice.weapon <= len(weapons) else "bare hands"
    match choice.deed:
        case Deed.FIRE:
            return _attack(choice, "take aim at" if isinstance(intent, TakeAim) else "fire at", weapon)
        case Deed.AREA_FIRE:
            return _attack(choice, "spray the area round" if choice.target or choice.place else "cover", weapon)
        case Deed.BLAST:
            verb = "throw at" if weapons[choice.weapon - 1].item.thrown else "fire at"
            return _attack(choice, "take aim at" if isinstance(intent, TakeAim) else verb, weapon)
        case Deed.GRAPPLE:
            return _attack(choice, "grapple", weapon)
        case Deed.STRIKE:
            return _attack(choice, "strike", weapon)
        case Deed.TACKLE:
            return f"tackle {choice.target}"
        case Deed.UNJAM:
            return f"unjam the {weapon}"
        case Deed.TASK:
            skill = "" if choice.skill == NO_SKILL_NEEDED else f" ({choice.skill})"
            return f"try “{choice.label}”{skill}" if choice.label else f"try a task{skill}"
        case Deed.MOVE:
            assert assessment.route is not None
            return f"{assessment.route.gait} {plain(assessment.route.metres)} m"
        case Deed.PACE:
            return f"count as {choice.movement}"
        case Deed.POSTURE:
            return POSTURES[choice.posture]
        case Deed.DRAW:
            return f"ready the {weapon}" if choice.weapon else "go bare-handed"
        case Deed.OTHER_HAND:
            return f"take the {weapon} in the other hand" if choice.weapon else "go back to one weapon"
        case Deed.OFFER:
            words = offered(fight, actor)[choice.offer].title
            return f"do “{words}”" if ":" in words else words[0].lower() + words[1:]
        case Deed.RELOAD:
            return f"reload the {weapon}"
        case Deed.GET_UP:
            return "get up"
        case Deed.DOOR:
            return "open a door" if isinstance(intent, WorkDoor) and intent.open else "close a door"
        case Deed.HASTEN:
            return "attack hastily"
        case Deed.END:
            return "end the action"
        case _:
            assert_never(choice.deed)

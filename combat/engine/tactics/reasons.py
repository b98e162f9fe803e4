"""Why a skirmisher takes a stance, in words that a GM could read aloud."""

from combat.engine.tactics.stances import Weighed
from combat.rules.terms import Posture

# The least gain that shows as a whole percentage.
_NOTICEABLE = 0.01
_TAKING = {Posture.STANDING: "stands", Posture.KNEELING: "kneels", Posture.LYING: "lies down"}


def _percent(chance: float) -> str:
    return f"{round(100 * chance)}%"


def _risks(new: Weighed, now: Weighed, there: str = "there", here: str = "here") -> str:
    return f"{_percent(new.hurt)} to be hurt {there}, {_percent(now.hurt)} {here}"


def _gains(new: Weighed, now: Weighed, there: str = "there", here: str = "here") -> str:
    assert new.shot is not None
    before = _percent(now.shot.hurt) if now.shot else "no shot"
    return f"{_percent(new.shot.hurt)} to wound {there}, {before} {here}"


def for_moving(new: Weighed, now: Weighed, steps: int, purpose: str) -> str:
    """`purpose` is for a move that gives up the attack, such as "to reload"."""
    if new.shot is None:
        where = "gets out of sight" if not new.is_exposed else "gives ground"
        return f"he {f'takes cover behind the {new.behind}' if new.behind else where}{purpose}: {_risks(new, now)}"
    name = new.shot.threat.figure.label
    if now.shot is None:
        doing = f"takes cover behind the {new.behind}, with" if new.behind else "moves to get"
        return f"he {doing} a shot at {name}: {_percent(new.shot.hurt)} to wound, {_percent(new.hurt)} to be hurt"
    if now.shot.is_past_a_friend and not new.shot.is_past_a_friend:
        return f"he moves for a shot at {name} with no friend in the way: {_percent(new.shot.hurt)} to wound"
    if new.harm - now.harm > now.danger - new.danger:
        is_flank = now.shot.line.their_cover and not new.shot.line.their_cover and now.shot.threat is new.shot.threat
        doing = f"gets round {name}'s cover" if is_flank else f"moves for a better shot at {name}"
        if new.shot.hurt - now.shot.hurt >= _NOTICEABLE:
            return f"he {doing}: {_gains(new, now)}"
        if new.shot.worth - now.shot.worth >= _NOTICEABLE:
            return f"he {doing}: {_percent(new.shot.worth)} to put him out there, {_percent(now.shot.worth)} here"
        return f"he moves to bring a second enemy under his fire: {_risks(new, now)}"
    if new.behind:
        doing = f"{'shifts' if new.behind == now.behind else 'takes cover'} behind the {new.behind}"
    elif new.watchers < now.watchers:
        doing = "moves to where fewer enemies see him"
    else:
        doing = "keeps moving, so as not to be a sitting target" if steps == 1 else "moves to a safer place"
    return f"he {doing}: {_risks(new, now)}"


def for_posture(new: Weighed, now: Weighed) -> str:
    doing, postures = _TAKING[new.stance.posture], (new.stance.posture.label, now.stance.posture.label)
    if new.shot and (now.shot is None or new.danger >= now.danger):
        return f"he {doing} for a shot at {new.shot.threat.figure.label}: {_gains(new, now, *postures)}"
    where = (
        " out of sight" if now.is_exposed and not new.is_exposed else f" behind the {new.behind}" if new.behind else ""
    )
    return f"he {doing}{where}: {_risks(new, now, *postures)}"


def for_aiming(new: Weighed, now: Weighed) -> str:
    return f"he can afford to aim: {_gains(new, now, 'with aim', 'without')}, and {_percent(new.hurt)} to be hurt"

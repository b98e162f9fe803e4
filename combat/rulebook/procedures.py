"""The house rules that no table spells out, in sentences with a rulebook's numbers."""

from typing import NamedTuple

from campaign.terms import Boldness
from combat.rulebook.wording import number
from combat.rules.tables import ModifierTable, Rulebook
from combat.rules.terms import Hindrance, counted, signed


class Procedure(NamedTuple):
    anchor: str
    title: str
    # Sentences by their heading.
    steps: dict[str, str]


def _value(book: Rulebook, key: str) -> str:
    return number(book.number(key))


def _share(book: Rulebook, key: str) -> str:
    return f"{number(book.number(key) * 100)}%"


def _modifier(book: Rulebook, table: ModifierTable, key: str) -> str:
    row = book.modifier(table, key)
    return signed(row.value) if row.enabled and row.value else "no modifier"


def _difficulty(book: Rulebook, key: str) -> str:
    row = book.difficulty(key)
    return f"{row.label} ({number(row.target)})"


def _blasts(book: Rulebook) -> Procedure:
    def hit(ring: str) -> str:
        target, factor = _value(book, f"blast_{ring}_target"), _value(book, f"blast_{ring}_factor")
        return f"Hit on {target} or more, for {factor} × DPV."

    kneeling = _modifier(book, "fire_modifiers", "target_kneeling")
    lying = _modifier(book, "fire_modifiers", "target_lying")
    steps = {
        "Throw": f"Aimed fire at a spot. A thrown weapon's range is {_value(book, 'throw_m')} m + Strength.",
        "Miss": f"For each point missed, it lands {_value(book, 'scatter_m')} m wide, or "
        f"{_share(book, 'scatter_share')} of the range if that is more. A d6 gives the direction.",
        "Fumble": "A stray lands on a bystander. Jammed or broken is a dud.",
        "Blast": f"Everyone within the radius rolls a d10, with {kneeling} kneeling and {lying} lying.",
        "Inner ring": f"To {_share(book, 'blast_inner_share')} of the radius. {hit('inner')}",
        "Outer ring": f"The rest of it. {hit('outer')}",
    }
    return Procedure("blasts", "Throwing and blasts", steps)


def _light(book: Rulebook) -> Procedure:
    steps = {
        "Light": f"Bright within its radius, and dim to {_value(book, 'dim_factor')} times that. Walls stop it.",
        "Dim": f"Fired at with {_modifier(book, 'fire_modifiers', 'target_dim')}. A gun's flash makes its firer dim "
        "until his next action.",
        "Dark": "Seen only from the next hex. Night sight turns dark to dim, and dim to bright.",
        "Smoke": f"Lasts {counted(book.whole('smoke_turns'), 'turn')}. Nobody sees into or through it, beyond the "
        "next hex.",
        "Flare": f"Burns for {counted(book.whole('flare_turns'), 'turn')}.",
    }
    return Procedure("light", "Light and smoke", steps)


def _covering(book: Rulebook) -> Procedure:
    steps = {
        "Covering": "Area fire lasts until the firer's next action, or until he falls or moves. The area may be empty.",
        "Crossing": f"Whoever comes to be in it, or moves out, is hit if a d10 reaches "
        f"{_value(book, 'area_target')} less AFV × bursts, with his speed counting. "
        "It costs no rounds, and cannot fumble.",
        "Keep firing": "Bursts left under the rate of fire may go at another area.",
        "Waiting": "An action may be held, and taken at any moment before the figure's next one.",
    }
    return Procedure("covering", "Covering fire and waiting", steps)


def _brawling(book: Rulebook) -> Procedure:
    divisor = book.ruling("attribute_divisor")
    divided = "" if divisor == "1" else f", each Strength divided by {divisor}"
    steps = {
        "On the ground": f"Someone lying strikes and blocks with {_modifier(book, 'melee_modifiers', 'grounded')}. "
        f"Someone standing over him is higher, with {_modifier(book, 'melee_modifiers', 'higher')}.",
        "Grapple": "A bare-handed strike, open to a block, that holds instead of wounding. "
        "Neither can move, and the one held can only strike or break free.",
        "Break free": f"An action: d10 + Melee + his Strength − the holder's{divided}, "
        f"against {_difficulty(book, 'routine')}.",
    }
    return Procedure("brawling", "Brawling", steps)


def _sword_and_shield(book: Rulebook) -> Procedure:
    steps = {
        "Called blow": f"It takes the part's modifier. The location roll moves toward the part by up to "
        f"{_value(book, 'called_blow_shift')} + the striker's skill.",
        "Charge": f"A run that ends in a strike with a weapon adds {_value(book, 'charge_dpv')} to its DPV. The figure "
        f"blocks with {_modifier(book, 'melee_modifiers', 'charged')} until its next action.",
        "On guard": f"It takes an action, and the figure blocks with {_modifier(book, 'melee_modifiers', 'guarding')} "
        "until its next.",
        "Shield": f"Against fire from the front, it is cover of armour {_value(book, 'shield_armour')} for the parts "
        "that the body lists as behind it.",
    }
    return Procedure("sword-and-shield", "Sword and shield", steps)


def _morale(book: Rulebook) -> Procedure:
    steps = {
        "Check": f"When {_share(book, 'morale_share')} of a group has fallen, each NPC left in it rolls once: "
        f"d10 + Coolness, against {_difficulty(book, 'difficult')}.",
        "Failure": "He flees, or surrenders if he is held or knocked down.",
    }
    return Procedure("morale", "Morale", steps)


def _sentries(book: Rulebook) -> Procedure:
    dim, low, far = (counted(book.whole(f"notice_{name}_levels"), "level") for name in Hindrance)
    steps = {
        "Unaware": f"He takes no actions, and sees the half circle in front. "
        f"A patrol is {_value(book, 'patrol_m')} m a turn.",
        "Notice": "Once in each action of an enemy in sight: d10 + eyesight − Stealth, against Simple.",
        "Harder": f"By {dim} in dim light, {low} if the enemy lies or has the lower torso covered, and {far} beyond "
        f"{_value(book, 'notice_far_m')} m.",
        "Alarm": "He is alert once he notices, is attacked, sees a fallen friend, or hears a shot or a blast within "
        f"{_value(book, 'earshot_m')} m. His first action alerts his group.",
    }
    return Procedure("sentries", "Sentries", steps)


def _skirmishing(book: Rulebook) -> Procedure:
    weights = ", ".join(f"{_value(book, f'{boldness}_weight')} if {boldness}" for boldness in Boldness)
    steps = {
        "Choice": f"The most harm done, less the harm taken times his caution: {weights}.",
        "Blows": f"An enemy with no gun, within a run, counts for {_value(book, 'closing_share')} of his threat.",
        "Patience": f"He lies low for at most {_value(book, 'patience_turns')} turns times his caution.",
        "Badly hurt": f"From {_value(book, 'badly_hurt_share')} of his Consciousness level, his caution is "
        f"{_value(book, 'badly_hurt_caution')} × as great, while a fit friend fights on.",
    }
    return Procedure("skirmishing", "Skirmishing", steps)


def _vehicles(book: Rulebook) -> Procedure:
    steps = {
        "Damage": "What exceeds its armour comes off its structure. At 0 it is wrecked, and stops.",
        "Ramming": f"Its collision rating is {_value(book, 'ram_size')} for each metre of its size, and while it moves "
        f"{_value(book, 'ram_speed')} for each metre an action of its speed.",
        "Riders": "They have its speed, and its armour as cover unless exposed, and may fire its weapons as mounted. "
        "Getting on or off is an action.",
    }
    return Procedure("vehicles", "Vehicles", steps)


def _healing(book: Rulebook) -> Procedure:
    days = counted(book.whole("healing_days"), "day")
    steps = {
        "First aid": f"An action, once for each wound: d10 + Medical, against {_difficulty(book, 'routine')}.",
        "Treated": f"The wound costs {_value(book, 'treated_initiative')} less initiative, "
        f"and heals {_value(book, 'treated_healing')} × as fast.",
        "Rest": f"Every wound heals a point of shock in {days}. "
        "A serious one with a point left counts as light. Any rest clears stun.",
    }
    return Procedure("healing", "First aid and healing", steps)


def procedures(book: Rulebook) -> list[Procedure]:
    return [
        _blasts(book),
        _covering(book),
        _brawling(book),
        _sword_and_shield(book),
        _morale(book),
        _light(book),
        _sentries(book),
        _skirmishing(book),
        _vehicles(book),
        _healing(book),
    ]

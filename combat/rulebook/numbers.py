"""The single numbers: stock value, allowed range and meaning."""

from decimal import Decimal
from typing import NamedTuple

from combat.rules.terms import Origin

TEXT, BASE, HOUSE = Origin.TEXT, Origin.BASE, Origin.HOUSE


class NumberSpec(NamedTuple):
    label: str
    # An int marks a number that must stay whole.
    stock: int | Decimal
    lowest: int
    highest: int
    origin: Origin
    help: str


N, D = NumberSpec, Decimal

NUMBERS = {
    "tackle_speed": N("Tackle speed", 14, 1, 99, TEXT, "Stands in for a tackler's speed."),
    "recovery_die": N("Getting-up die", 2, 1, 10, HOUSE, "Its roll is the phases spent down after a collision."),
    "walking_speed": N("Walking speed", 4, 0, 99, HOUSE, "Hexes per phase, filled in for a walker's collision."),
    "running_speed": N("Running speed", 12, 0, 99, TEXT, "Hexes per phase, filled in for a runner's collision."),
    "ram_size": N("Ramming by size", D(5), 0, 99, HOUSE, "An object's collision rating for each metre of its size."),
    "ram_speed": N("Ramming by speed", D("0.4"), 0, 9, HOUSE, "A vehicle's hexes per phase for each metre an action."),
    "heavy_kg": N("Heavy", D(150), 1, 999, HOUSE, "Kilograms from which mass counts in a collision."),
    "heavy_floored_share": N(
        "Wound that floors the heavy", D("0.2"), 0, 1, HOUSE, "The share of Life that it must cost to knock one down."
    ),
    "level_points": N("Points in a level", 4, 0, 20, BASE, "What one level harder costs."),
    "natural_failure": N("Natural failure", 1, 0, 9, BASE, "A d10 up to this always fails, and fumbles an attack."),
    "unskilled_levels": N("Unskilled", 1, 0, 9, HOUSE, "Levels harder with no skill at all."),
    "hasty_levels": N("Hasty attack", 1, 0, 9, TEXT, "Levels harder for a hasty attack."),
    "blind_levels": N("Shooting blind", 2, 0, 9, TEXT, "Levels harder when shooting blind."),
    "aim_rifle": N("Careful aim, rifle or mount", 2, 0, 20, TEXT, "Added to the attack roll."),
    "aim_sidearm": N("Careful aim, sidearm", 1, 0, 20, TEXT, "Added to the attack roll."),
    "crowd_chance": N("Crowd chance", 25, 0, 100, TEXT, "Percentage of misses into a crowd that hit someone."),
    "area_target": N("Area fire target", 11, 1, 99, BASE, "The d10 must reach this, less AFV × bursts."),
    "area_close_share": N("Close area range", D("0.5"), 0, 1, BASE, "The share of the area range that is close."),
    "area_close_multiplier": N("Close area multiplier", D(2), 0, 20, BASE, "Multiplies the AFV at close range."),
    "two_handed_strength": N(
        "Strength for one hand", 5, 0, 99, TEXT, "A two-handed weapon in one hand costs this, less Strength."
    ),
    "strength_step": N("Strength step", 4, 1, 99, HOUSE, "Full points of Strength for each step of melee damage."),
    "strength_damage": N("Damage per step", D("0.1"), 0, 10, HOUSE, "DPV added in melee for each Strength step."),
    "bare_hands_dpv": N("Bare hands DPV", D(0), 0, 10, HOUSE, "Before Strength is added."),
    "charge_dpv": N("Damage of a charge", D("0.2"), 0, 10, HOUSE, "DPV added to a strike that ends a run."),
    "called_blow_shift": N("Called blow", 1, 0, 9, HOUSE, "The location roll moves by up to this, plus the skill."),
    "shield_armour": N("Shield's armour", D(1), 0, 999, HOUSE, "As cover, against fire from its bearer's front."),
    "default_mq": N("Default MQ", 5, 1, 99, HOUSE, "Mechanical quality of a weapon that states none."),
    "unjam_target": N("Unjam target", 6, 1, 99, TEXT, "The unjamming roll must reach this."),
    "armour_share": N("Armour share", D("0.5"), 0, 1, HOUSE, "Of armour, taken off a blow that does not penetrate."),
    "stopped_levels": N("Stopped blow", 1, 0, 4, HOUSE, "Wound levels lost by a blow that does not penetrate."),
    "force_scale": N("Wound roll scale", D(10), 0, 100, HOUSE, "A d10 above force × this drops the wound a level."),
    "force_stands": N("Force that stands", D(1), 0, 100, HOUSE, "From this force there is no wound roll."),
    "force_rises": N("Force that raises", D(3), 0, 100, HOUSE, "From this force the wound rises a level."),
    "kill_shock": N("Most shock of a kill", 15, 1, 999, HOUSE, "Times the force, when that is above 1."),
    "consciousness_mass": N("Mass per Consciousness", 20, 1, 999, HOUSE, "Kilograms for each point of the level."),
    "life_mass": N("Mass per Life", 10, 1, 999, HOUSE, "Kilograms for each point of the level."),
    "wound_recovery": N("Getting up after a wound", 1, 1, 10, HOUSE, "Actions that it takes."),
    "lowest_initiative": N("Lowest initiative", 1, 0, 20, HOUSE, "Wounds and armour never take it below this."),
    "second_action_divisor": N("Second action", 2, 1, 20, BASE, "It comes at initiative divided by this."),
    "aim_delay": N("Careful aim delay", 1, 0, 9, TEXT, "Initiative points by which the shot comes later."),
    "hasty_lead": N("Hasty lead", 1, 0, 9, TEXT, "Initiative points by which the attack comes sooner."),
    "crawl_m": N("Crawl distance", D(2), 0, 999, HOUSE, "Metres an action on a map, lying or kneeling."),
    "walk_m": N("Walk distance", D(10), 0, 999, HOUSE, "Metres an action on a map that still count as walking."),
    "run_m": N("Run distance", D(30), 0, 999, HOUSE, "The most metres in an action on a map."),
    "step_m": N("Free step", D("0.5"), 0, 99, HOUSE, "The greatest change of height, in metres, that costs nothing."),
    "climb_m": N("Highest climb", D("1.5"), 0, 99, HOUSE, "In metres. A greater change of height needs stairs."),
    "climb_cost_m": N("Cost of a climb", D(5), 0, 999, HOUSE, "Metres of the move, besides the step itself."),
    "rough_factor": N("Rough ground", D(2), 1, 20, HOUSE, "What each metre of it counts as."),
    "higher_m": N("Higher ground", D("0.5"), 0, 99, HOUSE, "Metres above an opponent that count as higher in melee."),
    "reach_height_m": N("Reach in height", D("1.5"), 0, 99, HOUSE, "No strike reaches across more metres than this."),
    "fall_m": N("Drop that is a fall", D("1.5"), 0, 99, HOUSE, "A knock-back over more metres than this is a fall."),
    "fall_dpv": N("Damage of a fall", D("0.2"), 0, 10, HOUSE, "Blunt DPV for each metre. It ignores armour."),
    "low_wall_m": N("Low wall's height", D(1), 0, 99, HOUSE, "In metres, and a window's too, unless one is typed."),
    "wall_armour": N("Wall's armour", D(4), 0, 999, HOUSE, "As cover, unless the GM types another."),
    "low_wall_armour": N("Low wall's armour", D(2), 0, 999, HOUSE, "And a window's, unless the GM types another."),
    "ground_armour": N("Raised ground's armour", D(2), 0, 999, HOUSE, "A crate, a roof's edge or a trench's side."),
    "join_m": N("Gap that is closed", D("0.2"), 0, 1, HOUSE, "Lines that miss each other by these metres are joined."),
    "corner_hexes": N("Corner's reach", D(1), 0, 9, HOUSE, "Hexes from the target within which a corner covers."),
    "corner_aside": N("Corner's width", D("0.5"), 0, 9, HOUSE, "Hexes from the line of fire within which it does."),
    "part_heights_m": N("Size for the heights", D("1.8"), 1, 99, HOUSE, "Heights of parts are for this many metres."),
    "blast_eye_m": N("Height of a blast", D("0.1"), 0, 99, HOUSE, "It finds cover from this many metres up."),
    "lob_m": N("Highest lob", D(3), 0, 99, HOUSE, "A grenade can be thrown over anything under these metres."),
    "object_width": N("Object's width", D("0.5"), 0, 1, HOUSE, "As a share of its size, unless one is typed."),
    "object_height": N("Object's height", D("0.33"), 0, 1, HOUSE, "As a share of its size, unless one is typed."),
    "object_most_m": N("Object's usual limit", D("2.5"), 0, 99, HOUSE, "Neither share comes to more metres than this."),
    "dim_factor": N("Reach of dim light", D(2), 1, 20, HOUSE, "As a multiple of a light's bright radius."),
    "smoke_turns": N("Turns of smoke", 3, 1, 999, HOUSE, "From a weapon that states none."),
    "flare_turns": N("Turns of a flare", 10, 1, 999, HOUSE, "From a weapon that states none."),
    "throw_m": N("Throwing range", D(10), 0, 999, HOUSE, "Metres, plus Strength, where effective range ends."),
    "scatter_m": N("Least scatter", D(1), 0, 999, HOUSE, "Metres that a blast lands wide for each point missed."),
    "scatter_share": N("Scatter by range", D("0.1"), 0, 1, HOUSE, "The share of the range instead, if that is more."),
    "blast_inner_share": N("Inner ring", D("0.5"), 0, 1, HOUSE, "The share of a blast's radius that is inner."),
    "blast_inner_target": N("Inner ring target", 2, 1, 99, HOUSE, "A d10 + posture that reaches this is a hit."),
    "blast_outer_target": N("Outer ring target", 6, 1, 99, HOUSE, "A d10 + posture that reaches this is a hit."),
    "blast_inner_factor": N("Inner ring damage", D(2), 0, 20, HOUSE, "Multiplies the DPV."),
    "blast_outer_factor": N("Outer ring damage", D(1), 0, 20, HOUSE, "Multiplies the DPV."),
    "notice_dim_levels": N("Noticing in dim light", 1, 0, 9, HOUSE, "Levels harder for a sentry."),
    "notice_low_levels": N("Noticing someone low", 1, 0, 9, HOUSE, "Levels harder if he lies, or is half covered."),
    "notice_far_levels": N("Noticing far off", 1, 0, 9, HOUSE, "Levels harder beyond the sentry's near sight."),
    "notice_far_m": N("Sentry's near sight", D(30), 0, 999, HOUSE, "Metres beyond which an enemy is far off."),
    "earshot_m": N("Earshot", D(100), 0, 999, HOUSE, "Metres within which a shot or a blast is heard."),
    "patrol_m": N("Patrol's pace", D(10), 0, 999, HOUSE, "Metres that a sentry walks of his patrol in a turn."),
    "cautious_weight": N("Caution of the cautious", D(1), 0, 99, HOUSE, "Harm taken, against 1 for harm done."),
    "steady_weight": N("Caution of the steady", D("0.5"), 0, 99, HOUSE, "Harm taken, against 1 for harm done."),
    "reckless_weight": N("Caution of the reckless", D("0.1"), 0, 99, HOUSE, "Harm taken, against 1 for harm done."),
    "patience_turns": N("Skirmisher's patience", D(3), 0, 99, HOUSE, "Turns that he may lie low, times his caution."),
    "badly_hurt_share": N("Badly hurt", D("0.5"), 0, 1, HOUSE, "Shock and stun, as a share of Consciousness."),
    "badly_hurt_caution": N("Caution when badly hurt", D(4), 1, 99, HOUSE, "Multiplies it while a fit friend fights."),
    "closing_share": N("Threat of a blow", D("0.5"), 0, 1, HOUSE, "The share feared from an enemy a run away."),
    "morale_share": N("Losses that shake a group", D("0.5"), 0, 1, HOUSE, "The share fallen when the rest roll."),
    "treated_initiative": N("First aid's relief", 1, 0, 9, HOUSE, "Taken off a treated wound's initiative penalty."),
    "healing_days": N("Days to heal a point", 6, 1, 999, HOUSE, "Of rest, for each point of a wound's shock."),
    "treated_healing": N("Treated healing", D(2), 1, 20, HOUSE, "How many times as fast a treated wound heals."),
}

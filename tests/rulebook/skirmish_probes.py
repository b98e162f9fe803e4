"""Shows the skirmisher's numbers at work, under any rulebook."""

from campaign.locations import Location
from campaign.terms import Boldness, WoundLevel
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import Wound
from combat.engine.state.fight import Fight
from combat.engine.tactics.prospects import Outlook
from combat.engine.tactics.skirmish import Skirmisher, is_badly_hurt
from combat.engine.tactics.stances import Stance
from combat.geometry import hexes
from combat.rules.terms import Movement, Posture
from tests.engine.raid import raid

SKIRMISH_NUMBERS = {
    *(f"{boldness}_weight" for boldness in Boldness),
    *("patience_turns", "badly_hurt_share", "badly_hurt_caution", "closing_share"),
}


def skirmishers(book):
    scene = raid()
    figures = scene.figures.values()
    for figure in figures:
        figure.sheet = figure.sheet.varied(book=book)
    fight = Fight(scene.campaign, scene.counters, scene.encounter, book, "", figures, scene.maps)
    fight.set(fight.encounter, movement_follows_map=True)
    guard, found = next(figure for figure in fight.present if figure.label == "Guard 1"), []
    place = next(place for place in hexes.neighbours(guard.hex) if not Ground(fight).obstacle(place))
    fight.set(next(other for other in fight.present if other.threatens(guard)), hex=place)
    far = next(
        one
        for one in hexes.neighbours(guard.hex)
        if hexes.distance(one, place) == 2 and not fight.site.layout.blocked(one, place)
    )
    for other in fight.present:
        fight.set(other, weapon=0)
    for boldness in (*Boldness, Boldness.STEADY, Boldness.STEADY):
        fight.set(guard, boldness=boldness)
        one = Skirmisher(Outlook(fight, guard), may_move=True)
        danger = one.scales.weigh(Stance(far, Posture.STANDING, Movement.WALKING)).danger
        found.append((one.caution, one.patience, danger))
        fight.add_wound(guard, Wound(Location.LEG, WoundLevel.LIGHT, shock=int(len(found) > 2)))
    fight.set(guard.sheet, consciousness=20, life=40)
    for _ in range(16):
        fight.add_wound(guard, Wound(Location.LEG, WoundLevel.LIGHT, shock=1))
        found.append(is_badly_hurt(guard))
    return found

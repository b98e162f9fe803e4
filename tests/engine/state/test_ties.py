"""Equal figures of two sides take turns at a tied point."""

from combat.engine.actions import order
from combat.engine.actions.take_aim import taking_aim
from combat.engine.edits import lifetime, roster
from combat.engine.forecast import forecast
from combat.engine.play import play
from combat.engine.state.encounter import EncounterState
from combat.engine.state.fight import Fight
from combat.engine.state.sides import Side
from combat.engine.upkeep.log import close
from tests.engine.gm import GM
from tests.engine.raid import TEMPLATES


def planned(fight, hidden=0):
    mirror = Fight(fight.campaign, {}, EncounterState("Mirror"), fight.book, "mirror")
    roster.add_copies(mirror, TEMPLATES["Guard"], 3, Side.PARTY)
    if hidden:
        roster.add_copies(mirror, TEMPLATES["Guard"], hidden, Side.ENEMIES, True)
    roster.add_copies(mirror, TEMPLATES["Guard"], 3, Side.ENEMIES)
    return mirror


def started(fight, toss=0, hidden=0):
    mirror = planned(fight, hidden)
    lifetime.start(mirror, toss)
    close(mirror)
    return GM(mirror)


def coming(gm):
    return [gm.fight.figures[action.figure] for action in gm.fight.turn().coming()]


def sides(gm):
    return "".join(figure.side[0] for figure in coming(gm) if not figure.hidden)


def next_turn(gm):
    for _ in coming(gm):
        gm.next()


def test_the_lead_changes_with_each_pair_action_turn_and_toss(fight):
    gm = started(fight)
    assert sides(gm) == "peeppe" + "eppeep"
    next_turn(gm)
    assert sides(gm) == sides(started(fight, toss=1)) == "eppeep" + "peeppe"


def test_hidden_figures_leave_no_gap(fight):
    assert sides(started(fight, hidden=1)) == sides(started(fight))


def test_a_reordered_tie_stays_as_the_gm_left_it(fight):
    gm = started(fight)
    first, second, third, fourth, *rest = coming(gm)[:6]
    gm.do(order.WinTie, fourth.label)
    for _ in range(2):
        assert coming(gm) == [first, second, fourth, third, *rest] * 2
        next_turn(gm)


def test_a_fight_that_an_earlier_version_started_keeps_its_order(fight):
    gm = started(fight)
    gm.fight.encounter.toss = None
    next_turn(gm)
    assert sides(gm) == "pppeee" * 2


def test_an_aimed_action_is_not_overtaken_by_the_figures_second(fight):
    gm = started(fight)
    gm.next()
    aimer = gm.fight.up
    play(gm.fight, taking_aim(gm.intent(careful_aim=True, target=coming(gm)[2].label)))
    assert [action.index for action in gm.fight.turn().coming() if action.figure == aimer.number] == [0, 1]


def test_a_mirrored_fight_is_forecast_as_even(fight):
    assert 40 <= forecast.play_runs(forecast.opening(planned(fight)), 1, range(100)).wins("party") <= 60

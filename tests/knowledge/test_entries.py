"""What a player's view of an entry leaves out."""

from combat.engine.edits import roster
from combat.engine.state.sides import Side
from combat.engine.upkeep import reserves
from combat.engine.upkeep.log import close
from combat.knowledge import visibility
from combat.store.rows import entry_row
from tests.engine.raid import TEMPLATES


def test_an_arrival_reads_the_same_whether_or_not_others_came_unseen(field):
    guards = roster.add_copies(field, TEMPLATES["Guard"], 6, Side.ENEMIES)
    close(field)
    reserves.hold_back(field, guards)
    close(field)
    reserves.bring_in(field, guards)
    unseen = frozenset(guard.number for guard in guards[1:])
    told = visibility.entry_view(entry_row(close(field), field), visibility.Audience(is_gm=False, hidden=unseen))
    assert told.words() == reserves.arriving(guards[:1])

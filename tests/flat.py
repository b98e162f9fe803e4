"""The sample's raid with nothing but walls and doors, as `tests.engine.raid` builds it.

Most tests are about other things than ground, and count on a clear shot across the yard.
"""

from combat.services import sample
from tests.engine import raid

SHIPPED = sample.RAID


def flatten_the_sample():
    sample.RAID = sample.Raid(SHIPPED.plan._replace(lines=raid.quay().lines, terrain={}), raid.POSITIONS)

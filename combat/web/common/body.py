"""What covers a target, and the silhouette that shows it."""

from typing import NamedTuple

from campaign.locations import Location
from campaign.terms import plain
from combat.geometry.hexes import Face
from combat.rules.bodies import Body
from combat.rules.situation import Profile
from combat.rules.tables import Rulebook
from combat.rules.wounds import COVER, best_armour
from combat.web.common.outlines import diagram


class Shelter(NamedTuple):
    name: str
    armour: str
    parts: str


class Covered(NamedTuple):
    """A target as the firer sees it."""

    figure: int
    # The key of its body.
    body: str
    view_box: str
    # Each part's SVG path, and whether it is covered.
    outlines: tuple[tuple[str, bool], ...]
    shelters: tuple[Shelter, ...]
    waived: bool
    # The parts that its shell covers, if that is toward the firer.
    shell: str


def _named(parts: list[Location], body: Body) -> str:
    left = [part for part in body.locations if part not in parts]
    if len(left) > 1 or (left and len(parts) == 1):
        return ", ".join(part.label for part in parts)
    return f"all but the {left[0].label}" if left else "everything"


def covered(target: Profile, book: Rulebook) -> Covered:
    body = book.body(target.body)
    behind = {part: piece for part in body.locations if (piece := best_armour(target.cover, part))}
    shelters = tuple(
        Shelter(
            piece.name.capitalize(),
            plain(piece.value),
            _named([part for part in behind if behind[part] is piece], body),
        )
        for piece in dict.fromkeys(behind.values())
    )
    shelled = [part.location for part in body.parts.values() if part.armour and part.rear_only]
    shell = _named(shelled, body) if shelled and target.struck_on == Face.REAR else ""
    drawn = diagram(body)
    outlines = tuple((outline, part in behind) for part, outline in drawn.outlines.items())
    return Covered(target.key, body.key, drawn.view_box, outlines, shelters, COVER in target.waived, shell)

"""What each table is called, which columns it has, and which of its rows must stay."""

from typing import Any, Literal, NamedTuple

from campaign.locations import HUMAN
from combat.rulebook.stock import STOCK
from combat.rules.tables import BodyRow, Rulebook
from combat.rules.terms import Origin

# Rows of one table. Which class they are is known only from the table's name.
Rows = tuple[Any, ...]

MOST_ROWS = 100
# Of all the bodies together.
MOST_PARTS = 1000
# The columns from which a row gets its name.
NAMING = ("label", "rating", "up_to", "effect")


class Column(NamedTuple):
    name: str
    heading: str
    style: Literal["plain", "signed", "percentile", "term"] = "plain"
    # What an empty cell means.
    blank: str = ""
    # Set where the columns of one row come from different sources.
    origin: Origin | None = None


class Table(NamedTuple):
    name: str
    title: str
    group: str
    blurb: str
    help: str
    columns: tuple[Column, ...]
    # What one row is called, such as "modifier". Empty if the GM cannot add rows.
    noun: str = ""
    # Keys of the stock rows that the rules look up, and so cannot be removed. None means all of them.
    needed: tuple[str, ...] | None = ()
    # The rows of all bodies are stored as one table. This key makes it a view of one body's parts.
    body: str = ""

    @property
    def slug(self) -> str:
        """Names it in addresses."""
        return f"body-{self.body}" if self.body else self.name

    @property
    def takes_rows(self) -> bool:
        """Whether its editor adds blank rows. A body needs parts, so it is added by copying one."""
        return bool(self.noun) and self.name != "bodies"

    @property
    def most_rows(self) -> int:
        return MOST_PARTS if self.name == "parts" and not self.body else MOST_ROWS

    def rows(self, book: Rulebook) -> Rows:
        rows: Rows = getattr(book, self.name)
        return tuple(row for row in rows if row.body == self.body) if self.body else rows

    def with_rows(self, book: Rulebook, rows: Rows) -> Rulebook:
        others = [row for row in book.parts if row.body != self.body] if self.body else []
        return book.replaced(**{self.name: (*others, *rows)})

    def keyed(self, book: Rulebook) -> dict[str, Any]:
        return {row.key: row for row in self.rows(book)}

    @property
    def stock(self) -> dict[str, Any]:
        return self.keyed(STOCK)

    @property
    def row_type(self) -> Any:
        return type(getattr(STOCK, self.name)[0])

    @property
    def mixed(self) -> bool:
        """Whether each column has its own origin, rather than each row."""
        return any(column.origin for column in self.columns)

    @property
    def fixed(self) -> tuple[str, ...]:
        return tuple(self.stock) if self.needed is None else self.needed


_NAME, _ON = Column("label", "Name"), Column("enabled", "In use")
_VALUE = Column("value", "Modifier", "signed")
_MODIFIERS = (_NAME, _VALUE, _ON)

_TABLES = (
    Table(
        "collision_columns",
        "Collision table",
        "Collisions",
        "Knock-down and knock-back by rating",
        "Each figure looks up the other's Collision Rating (CR) and rolls 00 to 99. "
        "Up to KD he is knocked down; up to KB, knocked back.",
        (Column("rating", "CR"), Column("knock_down", "KD", "percentile"), Column("knock_back", "KB", "percentile")),
        "column",
    ),
    Table(
        "collision_modifiers",
        "Collision modifiers",
        "Collisions",
        "Posture, facing and heading",
        "A figure's CR is Strength + Balance + speed + these.",
        _MODIFIERS,
        "modifier",
        None,
    ),
    Table(
        "range_bands",
        "Range bands",
        "Fire",
        "Reach, difficulty and damage",
        "A band reaches up to a multiple of the weapon's range. "
        "A called shot moves the location roll by the shift plus Marksmanship.",
        (
            _NAME,
            Column("multiple", "Range ×", origin=Origin.HOUSE),
            Column("difficulty", "Difficulty", origin=Origin.BASE),
            Column("damage_factor", "Damage ×", origin=Origin.HOUSE),
            Column("shift", "Shift", blank="none", origin=Origin.TEXT),
        ),
        "band",
        ("close", "effective"),
    ),
    Table(
        "fire_modifiers",
        "Fire modifiers",
        "Fire",
        "Movement, eyesight, wounds, and your own",
        "Added to aimed and area fire.",
        _MODIFIERS,
        "modifier",
        None,
    ),
    Table(
        "size_bands",
        "Target size",
        "Fire",
        "From a rat to a truck",
        "A band includes its upper end. The last has none, and takes everything larger.",
        (Column("up_to", "Up to (m)", blank="no limit"), _VALUE),
        "band",
    ),
    Table(
        "speed_bands",
        "Target speed",
        "Fire",
        "Vehicles and other fast targets",
        "Metres an action, for a target neither stationary nor running. The last band has no upper end.",
        (Column("up_to", "Up to (m)", blank="no limit"), _VALUE),
        "band",
    ),
    Table(
        "melee_modifiers",
        "Melee modifiers",
        "Melee and tasks",
        "Surprise, shields, height, and your own",
        "Added to strikes and blocks, with the difference in Dexterity.",
        _MODIFIERS,
        "modifier",
        None,
    ),
    Table(
        "difficulties",
        "Difficulties",
        "Melee and tasks",
        "From Simple to Impossible",
        "A d10 plus skill and modifiers must reach the target. A strike is Routine and a block Difficult.",
        (_NAME, Column("target", "Target")),
        "difficulty",
        ("routine", "difficult"),
    ),
    Table(
        "bodies",
        "Bodies",
        "Bodies",
        "Copy one to make a creature",
        "A sheet has one of these. Four legs or more count in a collision. "
        "A sheet whose body is removed is human until the body is back.",
        (_NAME, Column("legs", "Legs")),
        "body",
        None,
    ),
    Table(
        "parts",
        "Parts",
        "Bodies",
        "Hit locations, called shots and heights",
        "Each face of the d10 belongs to one part, which gives the wound before armour and force. "
        "A wound hampers what its part is used for. Armour is natural armour, and a shell counts from the rear only. "
        "Heights are metres above the floor for a figure of ordinary size, and decide what a low wall covers. "
        "With Called empty, a part cannot be aimed at.",
        (
            _NAME,
            Column("first_face", "From", blank="never"),
            Column("last_face", "To", blank="never"),
            Column("potential", "Wound", "term"),
            Column("called", "Called", "signed", blank="no"),
            Column("use", "Used for", "term"),
            Column("armour", "Armour"),
            Column("rigid", "Rigid"),
            Column("rear_only", "Rear only"),
            Column("standing", "Standing"),
            Column("kneeling", "Kneeling"),
            Column("lying", "Lying"),
            Column("corner", "Behind a corner"),
            Column("shield", "Behind a shield"),
        ),
        "part",
    ),
    Table(
        "wounds",
        "Wounds",
        "Hits and fumbles",
        "What each wound level costs",
        "Points are shock or stun, and for a graze always stun. A wound that hampers makes its location count as "
        "wounded. A kill costs the victim's Life level, up to the most shock of a kill.",
        (
            Column("points", "Points"),
            Column("initiative", "Initiative", "signed"),
            Column("knocks_down", "Knocks down"),
            Column("disables", "Hampers"),
        ),
        needed=None,
    ),
    Table(
        "fumbles",
        "Fumbles",
        "Hits and fumbles",
        "Strays, jams and broken weapons",
        "Roll d10 + DAM − skill. Each total belongs to one row, so the first and last are open-ended.",
        (
            Column("lowest", "From", blank="no limit"),
            Column("highest", "To", blank="no limit"),
            Column("effect", "Effect", "term"),
        ),
        "row",
    ),
    Table(
        "conditions",
        "Conditions",
        "General",
        "Stunned, bleeding, and your own",
        "Each modifier applies to the rolls that it names. Pace is the fastest allowed. "
        "Damage is shock at the start of each turn. With no turns, a condition stays until it is cleared. "
        "Whoever has one keeps the values that it had when it was given.",
        (
            _NAME,
            Column("rolls", "Every d10", "signed"),
            Column("fire", "Fire", "signed"),
            Column("melee", "Melee", "signed"),
            Column("against", "Attacks against", "signed"),
            Column("collision", "Collision", "signed"),
            Column("skips", "Skips actions"),
            Column("initiative", "Initiative", "signed"),
            Column("pace", "Pace", "term"),
            Column("damage", "Damage"),
            Column("seen", "Players see it"),
            Column("turns", "Turns", blank="no limit"),
            Column("then", "Followed by", blank="nothing"),
        ),
        "condition",
        ("held", "surrendered", "fled", "over_the_edge"),
    ),
    Table(
        "numbers",
        "Single numbers",
        "General",
        "Tackle speed, crowd chance, aim bonuses and more",
        "Every other number that the rules use.",
        (Column("value", "Value"),),
        needed=None,
    ),
    Table(
        "rulings",
        "Rulings",
        "General",
        "Four open questions, with their odds",
        "Four questions that the texts leave open.",
        (Column("choice", "Choice"),),
        needed=None,
    ),
)

# As they are stored.
TABLES = {table.name: table for table in _TABLES}


def _parts_of(body: BodyRow) -> Table:
    table = TABLES["parts"]._replace(title=f"{body.label} body", body=body.key)
    if body.key != HUMAN:
        return table
    columns = (column._replace(origin=Origin.TEXT) if column.name == "called" else column for column in table.columns)
    return table._replace(columns=tuple(columns))


def tables_of(*books: Rulebook) -> dict[str, Table]:
    """As they are shown and edited, by slug: each body of any of these rulebooks has a table of its own."""
    bodies = {row.key: row for book in books for row in book.bodies}
    shown: list[Table] = []
    for table in _TABLES:
        shown += map(_parts_of, bodies.values()) if table.name == "parts" else [table]
    return {table.slug: table for table in shown}

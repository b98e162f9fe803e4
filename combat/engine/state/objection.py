from typing import Literal, NamedTuple


class Objection(NamedTuple):
    """A reason not to, which the GM may overrule. What nobody may overrule is a RefusedError."""

    about: Literal["turn", "aim", "wall", "reach", "allowance", "late", "down"]
    why: str

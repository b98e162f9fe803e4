"""Where on a body a wound or a piece of armour is. Pure Python."""

import unicodedata
from typing import Any, ClassVar

from pydantic_core import core_schema

from campaign.terms import NAME_LENGTH

# The key of the body that a sheet has unless it names another.
HUMAN = "human"


class Location(str):
    """The name of a part, such as "upper_torso". It reads the same after the part has left the rulebook."""

    __slots__ = ()

    # Those of the stock human body.
    HEAD: ClassVar["Location"]
    UPPER_TORSO: ClassVar["Location"]
    WEAPON_ARM: ClassVar["Location"]
    OFF_ARM: ClassVar["Location"]
    HAND: ClassVar["Location"]
    LOWER_TORSO: ClassVar["Location"]
    LEG: ClassVar["Location"]
    FOOT: ClassVar["Location"]

    @classmethod
    def named(cls, name: str) -> "Location":
        return cls("_".join(unicodedata.normalize("NFC", name).lower().replace("_", " ").split()))

    @property
    def label(self) -> str:
        return self.replace("_", " ")

    @property
    def heading(self) -> str:
        """The label with a capital."""
        return self.label.capitalize()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        name = core_schema.str_schema(max_length=NAME_LENGTH, pattern=r"^[^\x00]+$")
        return core_schema.no_info_after_validator_function(cls, name)


HUMAN_LOCATIONS = tuple(
    map(Location, ("head", "upper_torso", "weapon_arm", "off_arm", "hand", "lower_torso", "leg", "foot"))
)
for _location in HUMAN_LOCATIONS:
    setattr(Location, _location.upper(), _location)

"""How good an NPC is. The numbers are Knockdown's own."""

from typing import Any, NamedTuple

from campaign.names import same_name
from campaign.terms import Term


class _Grade(NamedTuple):
    coolness: int
    skill: int
    # Strength and Dexterity.
    physique: int


class Quality(Term):
    GREEN = "green"
    EXPERIENCED = "experienced"
    VETERAN = "veteran"
    ELITE = "elite"

    def scores(self, *more_skills: str) -> dict[str, Any]:
        """The fields of a sheet. It is as good at `more_skills` as with an ordinary weapon."""
        coolness, skill, physique = _GRADES[self]
        main = dict.fromkeys(("Sidearm", "Combat Rifleman", "Melee"), skill)
        lesser = dict.fromkeys(("Heavy Weapons", "Balance", "Marksmanship"), skill // 2)
        skills = main | lesser
        for name in more_skills:
            skills[next((known for known in skills if same_name(known, name)), name)] = skill
        return {"coolness": coolness, "strength": physique, "dexterity": physique, "skills": skills}


_GRADES = {
    Quality.GREEN: _Grade(2, 0, 9),
    Quality.EXPERIENCED: _Grade(4, 1, 10),
    Quality.VETERAN: _Grade(6, 3, 11),
    Quality.ELITE: _Grade(8, 5, 13),
}

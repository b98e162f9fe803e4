"""The one reading of numbers and of lists of skills, and the form fields on it."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from campaign import numbers, skills
from campaign.forms.fields import MeasureField, WholeField

MASS = MeasureField(min_value=0, max_value=1_000_000, unit=numbers.KILOGRAMS, required=False)
LENGTH = MeasureField(min_value=0, max_value=10_000, unit=numbers.METRES)
DPV = MeasureField(min_value=0, max_value=10_000)
MAGAZINE = WholeField(min_value=1, max_value=99_999, unit=numbers.ROUNDS)
MODIFIER = WholeField(min_value=-99, max_value=99)


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        (MASS, "82,5", "82.5"),
        (MASS, " 82.5 KG ", "82.5"),
        (MASS, "180 lb", "81.647"),
        (MASS, "1 234,567", "1234.567"),
        (MASS, "1,234.5", "1234.5"),
        (MASS, "1.2340", "1.234"),
        (MASS, "1.234", "1.234"),
        (MASS, "0,125", "0.125"),
        (MASS, "８２，５", "82.5"),
        (LENGTH, "180cm", "1.8"),
        (LENGTH, "5'11\"", "1.803"),
        (LENGTH, "12.345", "12.345"),
        (DPV, ",5", "0.5"),
        (MAGAZINE, "30 rounds", "30"),
        (MAGAZINE, "1,500", "1500"),
        (MODIFIER, "−2", "-2"),
        (MODIFIER, "\u200e–2", "-2"),
        (MODIFIER, "+3", "3"),
        (MODIFIER, "3.0", "3"),
    ],
)
def test_a_box_reads_what_people_write(field, typed, value):
    assert str(field.clean(typed)) == value


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        (DPV, "1/2", "“1/2” is not a number."),
        (DPV, "½", "is not a number"),
        (DPV, "10²", "is not a number"),
        (DPV, "2 kg", "is not a number"),
        (DPV, "NaN", "is not a number"),
        (DPV, "1.23456", "3 decimal places"),
        (MAGAZINE, "30+1", "“30+1” is not a number."),
        (MAGAZINE, "1.000", "could be 1000 or 1"),
        (MODIFIER, "two", "is not a number"),
        (MODIFIER, "2,5", "whole number"),
        (MODIFIER, "100", "from −99 to 99"),
        (MASS, "80 m", "in a unit that fits"),
        (MASS, "−1", "from 0 to 1,000,000"),
        (MASS, "1,500", "could be 1500 or 1.5: write 1500 or 1.5."),
        (MASS, "1.250", "could be 1250 or 1.25: write 1250 or 1.25."),
        (MASS, "1,234", "could be 1234 or 1.234: write 1234 or 1.2340."),
        (MASS, "1e99", "far too large"),
    ],
)
def test_a_box_refuses_the_rest(field, typed, cause):
    with pytest.raises(ValidationError) as refusal:
        field.clean(typed)
    assert cause in refusal.value.messages[0]


@pytest.mark.parametrize("value", ["81.647", "1.500", "1500", "0.125", "1234.567", "0"])
def test_a_box_reads_back_what_it_shows(value):
    assert MASS.clean(MASS.prepare_value(Decimal(value))) == Decimal(value)


def test_a_phone_gets_a_keypad_unless_a_minus_is_allowed():
    assert 'type="text"' in MASS.widget.render("mass", "")
    assert MASS.widget.attrs["inputmode"] == "decimal"
    assert MAGAZINE.widget.attrs["inputmode"] == "numeric"
    assert "inputmode" not in MODIFIER.widget.attrs


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("Medical 2, Pilot 1", {"Medical": 2, "Pilot": 1}),
        ("Medical 2,Pilot 1,", {"Medical": 2, "Pilot": 1}),
        ("Medical-2; Pilot: 1\r\n\r\nFirst aid = 0", {"Medical": 2, "Pilot": 1, "First aid": 0}),
        ("Medical (2), Pilot +1, P-Suit - 3", {"Medical": 2, "Pilot": 1, "P-Suit": 3}),
        ("Pilot (air, space) 2,3D printing 1", {"Pilot (air, space)": 2, "3D printing": 1}),
        ("Rifle 3, pistol 1, heavy-weapons 2", {"Combat Rifleman": 3, "Sidearm": 1, "Heavy Weapons": 2}),
        ("Медицина 2", {"Медицина": 2}),
    ],
)
def test_lists_of_skills(text, levels):
    assert skills.read(text) == levels


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Medical", "is not a skill and its level"),
        ("Medical 3+1", "is not a skill and its level"),
        ("Medical 2,5", "is not a skill and its level"),
        ("Medical -2", "is not a skill and its level"),
        ("Medical 2 Pilot 1", "is not a skill and its level"),
        ("Medical 2 / Pilot 1", "is not a skill and its level"),
        ("Medical, Pilot 1", "is not a skill and its level"),
        ("Medical 100", "a level from 0 to 99"),
        ("Rifle 1, Combat Rifleman 2", "“Combat Rifleman” is listed twice"),
    ],
)
def test_what_is_no_list_of_skills(text, cause):
    with pytest.raises(skills.SkillError, match=cause):
        skills.read(text)


def test_a_name_that_a_character_has_already_is_read_as_it_stands():
    kept = {"Gate 7": 1, "Rifle": 1, "Ride; horse": 2}
    assert skills.read("Gate 7 3\nRifle 1\nRide; horse 2", kept) == kept | {"Gate 7": 3}

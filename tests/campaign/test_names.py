import random
from types import SimpleNamespace

import pytest

from campaign.names import by_name, same_name, sort_key


@pytest.mark.parametrize(
    "ordered",
    [
        ["de Vries", "Dean", "Éloïse", "Emma", "Trooper", "Trooper 2", "trooper 3", "Trooper 10", "Zhou"],
        ["Lars", "Łukasz", "Lyra", "Oakes", "O\u2019Neil", "Ørsted", "Oz"],
        ["5.56mm", "5.7mm", "9mm", "12 gauge", "M2", "M-4", "M16", "M16A2"],
        ["Ann", '"Doc" Reyes', "Eve", "(Spare)", "Tom"],
        ["Jose", "José", "Josef"],
        ["Zed", "Дым", "ёж", "Жук", "Ия", "Йод", "снег", "李"],
        ["", "???", "7", "9" * 5000],
    ],
)
def test_names_sort_as_people_sort_them(ordered):
    shuffled = random.Random(1).sample(ordered, len(ordered))
    assert sorted(shuffled, key=sort_key) == ordered


def test_namesakes_keep_their_order():
    rows = [SimpleNamespace(name=name, number=number) for number, name in enumerate(["Guard", "Abe", "Guard"])]
    assert [row.number for row in by_name(rows)] == [1, 0, 2]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("O\u2019Neil", "o'neil"),
        ("O\u00b4Neil", "O\u02bcNeil"),
        ("Jose\u0301", "JOSÉ"),
        (" Trooper\u00a0 2\u200b", "trooper 2"),
        ("\uff2d\uff11\uff16", "m16"),
        ("Jean\u2013Luc \u201cDoc\u201d", 'Jean-Luc "Doc"'),
        ("Дым", "дым"),
        ("Straße", "STRASSE"),
    ],
)
def test_the_same_name_typed_another_way(one, other):
    assert same_name(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Дым", "Снег"), ("李", "王"), ("José", "Jose"), ("राम", "रमा"), ("🔥", "❄"), ("M1 6", "M16"), ("A+", "A-")],
)
def test_different_names_stay_different(one, other):
    assert not same_name(one, other)

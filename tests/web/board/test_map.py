import re


def arrange(table, **figures):
    for label, (place, facing) in figures.items():
        table.do("place", fighter=label.replace("_", " "), place=place)
        table.do("face", fighter=label.replace("_", " "), facing=facing)


def named(table, numbers):
    return [table.fight.figures[int(number)].label for number in numbers]


def test_the_map_fills_in_the_range_and_the_line_of_fire_unless_the_gm_overrides(table):
    arrange(table, Vasquez=("2,1", 3), Okafor=("2,3", 0), Guard_1=("2,8", 0))
    form = table.form(target="Guard 1")
    assert (form["range_m"], named(table, form["bystanders"])) == (["14"], ["Okafor"])
    assert "Effective range" in table.preview(target="Guard 1", range_m="300")


def test_a_quick_click_cannot_roll_on_the_previous_targets_range(table):
    form = table.form(target="Guard 1") | {"target": table["Guard 2"].number, "die-attack-0": 2}
    table.post("roll/", form)
    assert table.last.story.situation.range_m == 12


def test_a_closed_door_is_in_the_way_and_an_open_one_is_not(table):
    arrange(table, Vasquez=("8,4", 2), Guard_3=("12,6", 5))
    assert re.search("A closed door is in the way.*Shoot blind Roll anyway", table.preview(target="Guard 3"))
    table.do("door", place="10,5")
    assert "wall" not in table.preview(target="Guard 3")


def test_area_fire_takes_in_the_figures_around_its_centre(table):
    arrange(table, Guard_2=("7,5", 0))
    assert named(table, table.form(kind="area_fire", target="Guard 1")["targets"]) == ["Guard 1", "Guard 2"]


def test_the_preview_of_a_strike_or_a_collision_says_what_the_map_gave_it(table):
    arrange(table, Vasquez=("7,5", 1), Guard_1=("7,4", 0), Okafor=("7,6", 0))
    assert "Bystanders: Okafor." in table.preview(kind="melee", target="Guard 1")
    collision = table.preview(kind="collision", target="Guard 1")
    assert "Into the rear +8" in collision
    assert "Going obliquely −3" in collision


def test_a_figure_off_the_map_uses_a_typed_range(table):
    table.do("place", fighter="Guard 1")
    assert table.form(target="Guard 1")["range_m"] == ["20"]


def test_the_largest_map_draws_its_grid_as_one_pattern(table):
    page = table.do("map", columns=100, rows=100, hex_m=1).content.decode()
    assert page.count("<pattern") == 1
    assert page.split("#map-ground")[1].split("</svg>")[0].count("<path") < 10

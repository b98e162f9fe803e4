from tests.table import text_of

MISS = {"attack": [2]}


def order(table):
    turn = table.fight.turn()
    return [(turn.figures[action.figure].label, action.point) for action in turn.coming()]


def advance_to(table, *up):
    for _ in range(30):
        if table.up == up:
            return
        table.do("next")
    raise AssertionError(f"{up} never came up")


def test_everyone_acts_at_his_initiative_and_at_half_with_ties_to_dexterity(table):
    assert order(table)[:9] == [
        *[("Vasquez", 6), ("Okafor", 5), ("Guard 1", 4), ("Guard 2", 4), ("Guard 3", 4)],
        *[("Vasquez", 3), ("Rooftop sniper", 3), ("Lindqvist", 3), ("Okafor", 2)],
    ]


def test_an_action_allows_as_many_shots_as_the_rate_of_fire(table):
    table.roll(dice=MISS)
    assert "1 shot left" in text_of(table.roll(dice=MISS))
    assert table.up == ("Vasquez", 6)
    table.roll(dice=MISS)
    assert table.up == ("Okafor", 5)


def test_careful_aim_moves_the_action_and_the_aimer_is_stationary_until_he_fires(table):
    assert "Take aim, fire at point 5" in table.preview(careful_aim=True)
    table.roll(mode="aim", careful_aim=True)
    assert order(table)[:2] == [("Okafor", 5), ("Vasquez", 5)]
    assert "Target stationary +4" in table.preview(target="Vasquez")
    table.do("next")
    assert "Careful aim +2" in table.preview()
    table.roll(dice=MISS)
    assert "Careful aim +2" in table.preview()
    assert table["Vasquez"].effective_movement == "walking"
    table.do("next")
    assert "Careful aim" not in table.preview(actor="Vasquez")


def test_an_action_cannot_be_moved_after_its_first_shot(table):
    table.roll(dice=MISS)
    for option in ("hasty", "careful_aim"):
        assert "already fired in this action" in text_of(table.roll(status=422, **{option: True}))


def test_a_wound_or_moving_spoils_the_aim(table):
    table.roll(mode="aim", careful_aim=True)
    for spoil in (
        lambda: table.do("wound", fighter="Vasquez", level="graze", location="leg"),
        lambda: table.do("movement", fighter="Vasquez", movement="running"),
        lambda: table.do("place", fighter="Vasquez", place="2,4"),
    ):
        spoil()
        assert not table["Vasquez"].aiming
        assert ("Vasquez", 5) in order(table)
        table.do("undo")
        assert table["Vasquez"].aiming


def test_a_hasty_attack_comes_a_point_sooner_while_nobody_has_acted_below_it(table):
    table.do("hasten", fighter="Okafor", index=0)
    assert table.up == ("Okafor", 6)
    assert "Hasty −4" in table.preview()
    advance_to(table, "Guard 2", 4)
    assert "Too late to be hasty" in text_of(table.do("hasten", status=422, fighter="Guard 3", index=0))
    assert "Too late to be hasty" in text_of(table.roll(status=422, hasty=True))


def test_a_wound_changes_initiative_only_from_the_next_turn(table):
    table.do("wound", fighter="Okafor", level="light", location="leg")
    assert ("Okafor", 5) in order(table)
    advance_to(table, "Okafor", 4)
    assert table.encounter.turn == 2


def test_a_newcomer_gets_only_the_points_not_yet_passed(table):
    advance_to(table, "Guard 2", 4)
    table.do("copies", template=4, count=1, side="enemies")
    assert [step for step in order(table) if step[0] == "Commando 1"] == [("Commando 1", 4)]
    assert table.up == ("Guard 2", 4)


def test_the_marker_moves_on_when_whoever_is_up_dies_or_leaves(table):
    table.do("wound", fighter="Vasquez", level="kill", location="head")
    assert table.up == ("Okafor", 5)
    table.do("remove", fighter="Okafor")
    assert table.up == ("Guard 1", 4)


def test_leaving_and_rejoining_does_not_give_an_action_back(table):
    table.do("next")
    table.do("remove", fighter="Vasquez")
    table.do("party")
    assert [step for step in order(table) if step[0] == "Vasquez"] == [("Vasquez", 3)]


def test_a_condition_can_skip_actions_until_it_is_cleared(table):
    table.do("condition", fighter="Okafor", name="held", applies="rolls", skips="on")
    table.do("next")
    assert table.up == ("Guard 1", 4)
    table.do("clear", fighter="Okafor", name="held")
    assert [step for step in order(table) if step[0] == "Okafor"] == [("Okafor", 2)]


def test_the_gm_can_reorder_a_tie_and_it_lasts(table):
    table.do("win_tie", fighter="Guard 2")
    assert [name for name, _ in order(table) if "Guard" in name] == ["Guard 2", "Guard 1", "Guard 3"] * 2


def test_acting_out_of_turn_uses_that_figures_action_and_returns_the_marker(table):
    table.do("call", fighter="Lindqvist")
    assert table.up == ("Lindqvist", 3)
    table.do("next")
    assert table.up == ("Vasquez", 6)
    assert [step for step in order(table) if step[0] == "Lindqvist"] == [("Lindqvist", 1)]

"""Actions that exist only in this file reach every page."""

import pytest

from campaign.models import PlayersAct
from combat.engine import kinds
from combat.engine.actions.melee import Strike
from combat.engine.actions.roll import Roll
from combat.engine.state.wording import words
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Outcome, Posture, Procedure, TaskRule
from tests.phone import Phone, answer, set_campaign
from tests.server import form_values
from tests.table import text_of


@pytest.fixture(autouse=True)
def _new_actions(monkeypatch):
    monkeypatch.setattr(Kind, "known", dict(Kind.known))

    class ThrowSand(Roll):
        kind = Kind("throw_sand", Procedure.TASK, TaskRule("routine", has_target=True))
        aim = "to blind"
        verdicts = {Outcome.SUCCESS: "blinded"}

        upwind: bool = False

        def situation(self, fight):
            thrower = self.attacker_profile(fight, skill=2 if self.upwind else 0)
            return Situation(kind=self.kind, attacker=thrower, target=self.target_profile(fight))

        def consequences(self, fight, situation, result):
            if result.outcome != Outcome.SUCCESS:
                return []
            target = self.require_opponent(fight)
            fight.set(target, posture=Posture.KNEELING)
            return [words(target, " drops to one knee.")]

        @classmethod
        def headline(cls, report):
            return f"throws sand at {report.target}: {report.result.outcome}"

    class Kick(Strike):
        kind = Kind("kick", Procedure.MELEE)

    # As if they were listed in `kinds`.
    for action in (ThrowSand, Kick):
        monkeypatch.setitem(kinds.INTENTS, action.kind, action)
        monkeypatch.setitem(kinds.ROLLS, action.kind, action)


SAND = {"actor": "Vasquez", "kind": "throw_sand", "target": "Guard 1"}


def test_the_gms_form_has_its_tab_its_own_choice_and_its_odds(table):
    assert "Throw sand" in text_of(table.client.get(table.url))
    assert "Upwind" in text_of(table.client.get(table.url + "form/", {"kind": "throw_sand"}))
    assert "50% to blind" in table.preview(**SAND)
    assert "70% to blind" in table.preview(**SAND, upwind=True)


def test_its_roll_is_in_the_log_and_on_the_table_screen_and_can_be_corrected(table, cast):
    table.roll(**SAND, dice={"task": [9]})
    assert table["Guard 1"].posture == Posture.KNEELING
    assert "Vasquez throws sand at Guard 1: success." in table.log(cast.player)
    assert "Guard 1 drops to one knee." in table.log(cast.player)
    set_campaign(screen_token="screen")
    assert "blinded" in text_of(cast.anonymous.get("/table/screen/"))

    table.roll(entry=table.last.number, dice={"task": [2]})
    assert "Vasquez throws sand at Guard 1: failure." in table.log()
    assert table["Guard 1"].posture == Posture.STANDING


def test_a_player_chooses_it_sees_its_odds_and_asks_for_it(table, cast):
    set_campaign(players_act=PlayersAct.APPROVED)
    phone = Phone(cast.player)
    assert "Throw sand" in phone.sees()
    assert "50% to blind" in phone.sees(deed="throw_sand-0", target="Guard 1")

    phone.act("throw_sand-0", target="Guard 1", die0="9")
    assert "asks to throw sand at Guard 1" in text_of(table.client.get(table.url))
    answer(table)
    assert "Vasquez throws sand at Guard 1: success." in table.log()


def test_a_new_attack_has_its_procedures_controls_and_is_counted_in_the_summary(table):
    form = text_of(table.client.get(table.url + "form/", {"kind": "kick"}))
    assert "Kick" in form
    assert "From behind" in form
    table.roll(actor="Vasquez", kind="kick", target="Guard 1", dice={"attack": [2]})
    assert table.last.story.situation.kind == "kick"
    table.do("end")
    assert {score.name: score.strikes for score in table.last.story.summary}["Vasquez"] == 1


@pytest.mark.parametrize(("kind", "said"), [("throw_sand", "throws sand at Target"), ("kick", "Attacker")])
def test_the_calculator_rolls_it_and_leaves_out_a_choice_that_needs_a_fight(client, db, kind, said):
    page = client.get("/calculator/", {"kind": kind})
    assert "Throw sand" in text_of(page)
    assert "Upwind" not in text_of(page)
    reply = client.post("/calculator/roll/", form_values(page.content.decode()))
    assert reply.status_code == 200
    assert said in text_of(reply)

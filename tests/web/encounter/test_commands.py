"""Each command is posted once, and is known by what it logs. What they do is tested in tests/engine."""

from campaign.models import Character, Weapon
from combat.knowledge.visibility import EntryView
from combat.services import characters
from combat.web.encounter.commands import COMMANDS
from combat.web.log.narration import card_for


def test_every_command_reaches_its_change(table):
    posted = set()

    def do(command, logged, **values):
        table.do(command, **values)
        posted.add(command)
        assert logged in str(card_for(EntryView.for_gm(table.last))), command

    for tour in (turns, sentries, night, figures, equipment, groups, vehicles, ground, history):
        tour(table, do)
    assert posted == set(COMMANDS)


def turns(table, do):
    do("undo", "Undid entry")
    do("start", "The encounter begins.")
    do("hasten", "Okafor will attack hastily, at point 6.", fighter="Okafor", index=0)
    do("next", "Okafor passes.")
    do("win_tie", "Guard 2 now wins ties against Guard 1.", fighter="Guard 2")
    table.take("Vasquez", "Wait")
    do("step_in", "Vasquez stops waiting, and acts now.", fighter="Vasquez")
    do("call", "Lindqvist is called to act out of turn.", fighter="Lindqvist")


def sentries(table, do):
    enemies = " ".join(str(figure.number) for figure in table.fight.present if figure.side == "enemies")
    do("patrol", "Guard 1 is on a patrol of 2 waypoints.", fighters=table.number_of("Guard 1"), route="6,9 3,9")
    do("awareness", "the party explores.", fighters=enemies, unaware="on")
    do("start_count", "The count starts.")
    do("explore", "the party explores.")
    do("patrols", "Time passes")
    for _ in range(5):
        table.do("undo")


def night(table, do):
    do("time_of_day", "It is dusk.", time_of_day="dusk")
    okafor = table.character("Okafor")
    characters.change_sheet(table.campaign, okafor, "gm", characters.equipping(Weapon.objects.get(name="Torch")))
    do("torch", "Okafor's Torch is lit.", fighter="Okafor", lit="on")
    do("time_of_day", "It is day.", time_of_day="day")


def figures(table, do):
    guard = {"fighter": "Guard 1"}
    do("posture", "Guard 1 is kneeling.", **guard, posture="kneeling")
    do("knock_down", "Guard 1 is knocked down.", **guard)
    do("get_up", "Guard 1 gets up.", **guard)
    do("movement", "Guard 1 is running.", **guard, movement="running")
    do("side_movement", "Enemies: everyone is walking.", side="enemies", movement="walking")
    do("tactic", "Guard 1's tactic is by hand.", **guard, tactic="by_hand")
    do("boldness", "Guard 1 is now reckless.", fighters=table.number_of("Guard 1"), boldness="reckless")
    do("side_tactic", "Enemies: every NPC's tactic is hold.", side="enemies", tactic="hold")
    do("hide", "Dock worker is hidden from the players.", fighter="Dock worker", hidden="on")
    do("ambush", "Rooftop sniper is told to attack.", fighters=table.number_of("Rooftop sniper"), attack="on")
    do("details", "enemies, 2 m, 3 m an action.", **guard, label="Guard 1", side="enemies", size_m=2, speed_m=3)
    do("wound", "Guard 1 takes a light wound to the leg.", **guard, level="light", location="leg")
    do(
        "heal",
        "Guard 1 is healed of a light wound to the leg.",
        **guard,
        number=table["Guard 1"].sheet.wounds[0].number,
    )
    do("cover", "Guard 1 takes cover 2 over: leg.", **guard, value=2, covers=["leg"])
    do("uncover", "Guard 1 leaves cover.", **guard)
    do("afflict", "Guard 1 is dazzled for 2 turns.", **guard, name="dazzled")
    do("condition", "Guard 1: Lit up +1.", **guard, name="Lit up", modifier=1, applies="against")
    do("clear", "Guard 1: Lit up is cleared.", **guard, name="Lit up")
    do("scene_modifier", "The scene: Darkness −2.", name="Darkness", modifier=-2, applies="fire")


def equipment(table, do):
    guard, okafor = {"fighter": "Guard 2"}, table.number_of("Okafor")
    pistol, baton = table["Guard 2"].weapons
    do("service", "is set to 2/15, MQ 5, DAM 1.", **guard, arm=pistol.number, rounds=2, mq=5, dam=1)
    do("repair", "Guard 2's Service pistol is repaired.", **guard, arm=pistol.number)
    do("reload", "Guard 2 reloads the Service pistol.", **guard, arm=pistol.number)
    do("draw", "Guard 2 readies the Baton.", **guard, arm=baton.number)
    do("grip", "Guard 2: two weapons is on.", **guard, grip="two_weapons", on="on")
    do("second_weapon", "Service pistol in the other hand.", **guard, arm=pistol.number)
    do("drop", "Guard 2 drops the Baton.", **guard, item=baton.key)
    do("take", "Guard 3 picks up the Baton.", fighter="Guard 3", item=baton.key)
    do("give", "Guard 2 gives the Service pistol to Okafor.", **guard, item=pistol.key, other=okafor)
    table.do("wound", **guard, level="kill", location="head")
    do(
        "loot",
        "takes the Padded jacket from Guard 2.",
        item=table["Guard 2"].sheet.worn[0].key,
        other=table.number_of("Vasquez"),
    )


def groups(table, do):
    do("enemy", "Brigand", name="Brigand", count=1, quality="green", body="human", side="enemies")
    table.do("undo")
    table.do("wound", fighter="Guard 3", level="kill", location="head")
    do("check_morale", "Guard 1 checks morale", group=table["Guard 1"].group)
    table.do("undo")
    do("decline_morale", "No morale check for Guard × 3.", group=table["Guard 1"].group)
    do("copies", "Thug 1 joins.", template=Character.objects.get(name="Thug").number, count=1, side="enemies")
    do("regroup", "Thug 1 is now in Thug × 1.", members=[table.number_of("Thug 1")], group="new")
    thug = table.number_of("Thug 1")
    do("reserve", "Thug 1 is in reserve until turn 9.", fighters=thug, arrives=9)
    do("bring_in", "Thug 1 arrives.", fighters=thug)
    do("bystander", "Clerk joins.", name="Clerk")
    do("remove", "Okafor leaves.", fighter="Okafor")
    do("party", "Okafor joins.")
    table.do("remove", fighter="Okafor")
    do("characters", "Okafor joins.", characters=[table.character("Okafor").number], side="allies")


def vehicles(table, do):
    jeep = {"fighter": "Jeep"}
    do("object", "Jeep joins.", name="Jeep", size_m=4, speed_m=0)
    do("vehicle", "armour 2, structure 12/15, 20 m", **jeep, speed_m=20, hull=2, structure=15, damage=3)
    do("repair_vehicle", "Jeep is repaired.", **jeep)
    do("mount", "Jeep mounts the Shotgun.", **jeep, mounted=Weapon.objects.get(name="Shotgun").number)
    do("save_vehicle", "template “Scout car”.", **jeep, name="Scout car")
    do("unmount", "Jeep no longer has the Shotgun.", **jeep, arm=table["Jeep"].weapons[0].number)
    do("seat", "Okafor is put aboard Jeep.", fighter="Okafor", vehicle=table.number_of("Jeep"))
    do("expose", "Okafor is exposed.", fighter="Okafor", exposed="on")


def ground(table, do):
    do("place", "Vasquez moves 1 hex (2 m).", fighter="Vasquez", place="2,4")
    do(
        "place_group",
        "Thug 1 and Clerk are placed",
        fighters=f"{table.number_of('Thug 1')} {table.number_of('Clerk')}",
        place="2,3",
    )
    do("face", "Vasquez faces south.", fighter="Vasquez", facing=3)
    table.roll(actor="Vasquez", kind="melee", weapon="grapple", target="Thug 1", dice={"attack": [10], "block": [2]})
    do("let_go", "Vasquez lets go of Thug 1.", fighter="Vasquez")
    do("follow_map", "Movement follows the map.", on="on")
    do("draw_on_map", "1 hex is painted.", stroke='{"brush": {"kind": "solid", "places": ["0,1"]}}')
    table.paint_door("0,0")
    do("door", "A door opens.", place="0,0")
    do("thin_door", "A door opens.", door=3)
    do("fog", "and the sight range is 10 m.", fog="sight", sight_m=10)
    do("brush", "1 hex revealed.", places="13,5", reveal="on")
    do("unmap", "The map is put away.")
    do("show_fogged", "Guard 3 and Jeep appear.")
    do("remap", "The map is “Warehouse on the quay”.")
    do("map", "The map is 20 × 12 hexes of 1 m.", columns=20, rows=12, hex_m=1)
    do("use_map", "The map is “Warehouse on the quay”.", map=1)


def history(table, do):
    table.roll(
        actor="Lindqvist", kind="fire", target="Thug 1", range_m="5", dice={"attack": [2]}, own_attacker_value=-9
    )
    shot = table.last.number
    table.roll(actor="Thug 1", kind="task", dice={"task": [5]})
    task = table.last.number
    table.roll(entry=shot, dice={"attack": [10], "location": [1], "wound": [1]}, own_attacker_value=9)
    do("accept", "is checked and stands.", number=task)
    table.do("undo")
    do("replay", "The flagged entries are replayed: 1 change.")
    do("note", "Rain", text="Rain")
    table.do("undo")
    do("redo", "Redid entry")
    do("end", "The encounter ends, and stun clears.")
    do(
        "claim",
        "Vasquez takes the Pocket pistol from Thug 1.",
        fighter="Vasquez",
        item=table["Thug 1"].sheet.weapons[0].key,
    )

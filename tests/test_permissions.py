"""Every route, as GM, player, outsider and anonymous. A route that is not listed here fails the test."""

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from campaign.models import Campaign, Invitation
from combat.models import Handout, Picture
from tests.routes import FACES, SCREEN, routes

ANYONE = {"gm", "player", "outsider", "anonymous"}
SIGNED_IN = {"gm", "player", "outsider"}
MEMBERS = {"gm", "player"}
GM = {"gm"}
NOBODY = set()

VASQUEZ, OKAFOR, GUARD_COPY, PLANNED = 5, 6, 8, 2
NOT_SHOWN = 2

# Route names, who gets in, and the parameters that differ from the usual ones.
MATRIX = [
    ("healthz login join password_reset site_reference", ANYONE, {}),
    ("calculator calculator_form calculator_preview calculator_roll", ANYONE, {}),
    ("home logout password_change new_campaign upload_archive", SIGNED_IN, {}),
    ("setup people", NOBODY, {}),
    ("campaign campaign_live rules_reference encounter encounter_live log log_download", MEMBERS, {}),
    ("encounter encounter_live log log_download", GM, {"number": PLANNED}),
    ("sheet sheet_live notes", MEMBERS, {"number": VASQUEZ}),
    ("sheet sheet_live notes", GM, {"number": OKAFOR}),
    ("sheet sheet_live notes", GM, {"number": GUARD_COPY}),
    ("gear roll_skill choose_portrait preview_portrait sheet_portrait answer_proposals", MEMBERS, {"number": VASQUEZ}),
    ("gear roll_skill choose_portrait preview_portrait answer_proposals", GM, {"number": OKAFOR}),
    ("propose propose_equipment delete_draft make_character", {"player"}, {"number": VASQUEZ}),
    ("propose propose_equipment delete_draft sheet_portrait", NOBODY, {"number": OKAFOR}),
    ("encounter_portrait", MEMBERS, {}),
    ("table_portrait", ANYONE, {"token": SCREEN}),
    ("table_portrait", NOBODY, {}),
    ("edit_character duplicate_character give_character equipment hand_over", GM, {"number": VASQUEZ}),
    ("campaign_settings delete_campaign restore_campaign trash delete restore members invitation member", GM, {}),
    ("armoury new_weapon weapon new_armour armour new_character carried_weapon rulings house_rules", GM, {}),
    (
        "new_encounter edit_encounter duplicate_encounter roll_form preview path roll reopen dialog play_npcs unfold "
        "progress leave_npcs_on forecast_balance forecast_balance_figures",
        GM,
        {},
    ),
    ("forecast forecast_ready forecast_figures forecast_apply forecast_rehearse forecast_step", GM, {}),
    ("party party_live rest restock set_spares undo_downtime", GM, {}),
    ("first_aid undo_on_sheet", GM, {"number": VASQUEZ}),
    ("members_live armoury_live trash_live", GM, {}),
    ("encounter_picture tile", MEMBERS, {"column": 0, "row": 0}),
    ("screen_link", GM, {}),
    ("stock_offer copy copy_equipment", GM, {}),
    ("table table_live table_picture table_tile", ANYONE, {"token": SCREEN, "column": 0, "row": 0}),
    ("table table_live table_picture table_tile", NOBODY, {"column": 0, "row": 0}),
    ("turn act withdraw block", {"player"}, {}),
    ("turn act withdraw block", NOBODY, {"number": PLANNED}),
    ("answer_request edit_request", GM, {}),
    ("offer", GM, {}),
    ("first_eyes eyes eyes_live eyes_turn eyes_log eyes_log_download eyes_post", GM, {"player": 0}),
    ("eyes_picture eyes_tile eyes_portrait", GM, {"player": 0, "column": 0, "row": 0}),
    ("nudge_npcs", MEMBERS, {}),
    ("nudge_npcs", GM, {"number": PLANNED}),
    ("rules_live", MEMBERS, {}),
    ("say messages ping handouts handout handout_picture", MEMBERS, {}),
    ("ping", GM, {"number": PLANNED}),
    ("handout handout_picture", GM, {"number": NOT_SHOWN}),
    ("new_handout edit_handout change_handout", GM, {}),
    ("table_handout", ANYONE, {"token": SCREEN}),
    ("table_handout", NOBODY, {}),
    ("command", GM, {"name": "next"}),
    ("maps new_map upload_map map rename_map map_preview map_drawing fight_on_map picture thumbnail", GM, {}),
    ("transfer preview_sheet save_sheet download_archive download_compressed_archive", GM, {}),
    ("download_sheet sheet_template", GM, {"kind": "characters"}),
]


def test_every_route_is_listed():
    assert {name for name, _ in routes()} == {name for names, _, _ in MATRIX for name in names.split()}


def lets_in(client, url):
    answers = set()
    for send in (client.get, client.post):
        cookies = {name: morsel.value for name, morsel in client.cookies.items()}
        with transaction.atomic():
            reply = send(url)
            transaction.set_rollback(True)
        client.cookies.load(cookies)
        assert reply.status_code < 500
        if reply.status_code != 405:
            answers.add(reply.status_code != 404 and not reply.get("Location", "").startswith("/accounts/login/?next="))
    (answer,) = answers
    return answer


@pytest.mark.parametrize(("names", "allowed", "special"), MATRIX)
def test_a_route_lets_in_only_those_listed(cast, names, allowed, special):
    cast.gm.post("/c/demo/encounters/new/", {"name": "Planned"})
    cast.gm.post("/c/demo/members/invitation/", {"hours": 1})
    Campaign.objects.update(screen_token=SCREEN)
    pictured = {"campaign": cast.campaign, "picture_id": Picture.objects.values_list("pk", flat=True).first()}
    Handout.objects.create(number=1, shown_at=timezone.now(), on_show=True, **pictured)
    Handout.objects.create(number=NOT_SHOWN, **pictured)
    usual = {"slug": "demo", "number": 1, "entry": 1, "user": cast.player.user.pk, "kind": "character", "name": "scene"}
    usual |= {"token": Invitation.objects.get().token, "uidb64": "MQ", "extension": "csv"}
    usual["digest"] = FACES["vasquez"]
    parameters = dict(routes())
    for name in names.split():
        url = reverse(name, kwargs={key: (usual | special)[key] for key in parameters[name]})
        assert {who for who in ANYONE if lets_in(getattr(cast, who), url)} == allowed, name

from django.urls import URLPattern, URLResolver, include, path

from combat.web.board import path_views as paths
from combat.web.board import picture_views as encounter_map
from combat.web.characters import armoury_views as armoury
from combat.web.characters import note_views as notes
from combat.web.characters import portrait_views as portraits
from combat.web.characters import proposal_views as proposals
from combat.web.characters import sheet_views as sheets
from combat.web.characters import views as characters
from combat.web.chat import handout_views as handouts
from combat.web.encounter import command_views as commands
from combat.web.encounter import left_on_views as left_on
from combat.web.encounter import offer_views as offers
from combat.web.encounter import views as encounters
from combat.web.forecast import views as forecasts
from combat.web.live import views as live
from combat.web.overview import first_run
from combat.web.overview import trash_views as trash
from combat.web.overview import views as overview
from combat.web.party import views as party
from combat.web.player import eyes
from combat.web.player import views as players
from combat.web.requests import views as requests
from combat.web.rolls import calculator_views as calculator
from combat.web.rolls import views as rolls
from combat.web.table import views as table

_eyes = [
    path("", eyes.look, name="eyes"),
    path("live/", eyes.live, name="eyes_live"),
    path("turn/", eyes.turn, name="eyes_turn"),
    path("log/", eyes.log, name="eyes_log"),
    path("log.<slug:extension>", eyes.download, name="eyes_log_download"),
    path("picture.webp", eyes.picture, name="eyes_picture"),
    path("portraits/<slug:digest>.webp", eyes.portrait, name="eyes_portrait"),
    path("tiles/<int:column>-<int:row>.jpg", eyes.tile, name="eyes_tile"),
    path("<slug:name>/", eyes.refuse, name="eyes_post"),
]

# Pages link to these with relative URLs, so that one cached fragment serves every campaign.
_encounter: list[URLPattern | URLResolver] = [
    path("", encounters.encounter, name="encounter"),
    path("form/", rolls.form, name="roll_form"),
    path("preview/", rolls.preview, name="preview"),
    path("path/", paths.path, name="path"),
    path("roll/", rolls.roll, name="roll"),
    path("play/", rolls.play_npcs, name="play_npcs"),
    path("play/on/", left_on.switch, name="leave_npcs_on"),
    path("play/nudge/", left_on.nudge, name="nudge_npcs"),
    path("progress/", rolls.progress, name="progress"),
    path("offer/", offers.take, name="offer"),
    path("log/<n:entry>/", rolls.unfold, name="unfold"),
    path("reopen/<n:entry>/", rolls.reopen, name="reopen"),
    path("do/<slug:name>/", commands.command, name="command"),
    path("dialog/<slug:name>/", commands.dialog, name="dialog"),
    path("turn/", players.turn, name="turn"),
    path("act/", players.act, name="act"),
    path("withdraw/", players.withdraw, name="withdraw"),
    path("block/", players.block, name="block"),
    path("requests/", requests.answer, name="answer_request"),
    path("requests/edit/", requests.edit, name="edit_request"),
    path("live/", live.encounter, name="encounter_live"),
    path("log/", encounters.log, name="log"),
    path("log.<slug:extension>", encounters.download, name="log_download"),
    path("picture.webp", encounter_map.picture, name="encounter_picture"),
    path("portraits/<slug:digest>.webp", portraits.in_encounter, name="encounter_portrait"),
    path("tiles/<int:column>-<int:row>.jpg", encounter_map.tile, name="tile"),
    path("eyes/", eyes.first, name="first_eyes"),
    path("eyes/<n:player>/", include(_eyes)),
    path("edit/", encounters.edit, name="edit_encounter"),
    path("duplicate/", encounters.duplicate, name="duplicate_encounter"),
    path("forecast/", forecasts.forecast_page, name="forecast"),
    path("forecast/balance/", forecasts.balance_page, name="forecast_balance"),
    path("forecast/balance/figures/", forecasts.balance_figures, name="forecast_balance_figures"),
    path("forecast/ready/", forecasts.ready, name="forecast_ready"),
    path("forecast/figures/", forecasts.figures, name="forecast_figures"),
    path("forecast/apply/", forecasts.apply, name="forecast_apply"),
    path("forecast/rehearse/", forecasts.rehearse, name="forecast_rehearse"),
    path("forecast/step/", forecasts.step, name="forecast_step"),
]

_sheet = [
    path("", sheets.sheet, name="sheet"),
    path("live/", live.sheet, name="sheet_live"),
    path("equipment/", sheets.equipment, name="equipment"),
    path("roll/", sheets.roll_skill, name="roll_skill"),
    path("gear/", sheets.count_gear, name="gear"),
    path("picture/", portraits.choose, name="choose_portrait"),
    path("picture/preview/", portraits.preview, name="preview_portrait"),
    path("portraits/<slug:digest>.webp", portraits.on_sheet, name="sheet_portrait"),
    path("propose/", proposals.edit, name="propose"),
    path("propose-equipment/", sheets.propose_equipment, name="propose_equipment"),
    path("proposals/", proposals.answer, name="answer_proposals"),
    path("delete-draft/", proposals.delete_draft, name="delete_draft"),
    path("first-aid/", party.first_aid, name="first_aid"),
    path("undo/", sheets.undo, name="undo_on_sheet"),
    path("hand-over/", sheets.hand_over, name="hand_over"),
    path("notes/", notes.save, name="notes"),
]

_campaign = [
    path("", overview.overview, name="campaign"),
    path("live/", live.overview, name="campaign_live"),
    path("members/live/", live.members, name="members_live"),
    path("armoury/live/", live.edition, {"route": "armoury"}, name="armoury_live"),
    path("deleted/live/", live.edition, {"route": "trash"}, name="trash_live"),
    path("rules/live/", live.edition, {"route": "rules_reference"}, name="rules_live"),
    path("party/", party.party, name="party"),
    path("party/live/", live.party, name="party_live"),
    path("party/rest/", party.rest, name="rest"),
    path("party/restock/", party.restock, name="restock"),
    path("party/spares/", party.set_spares, name="set_spares"),
    path("party/undo/", party.undo, name="undo_downtime"),
    path("deleted/", trash.listing, name="trash"),
    path("delete/<slug:kind>/<n:number>/", trash.delete, name="delete"),
    path("restore/<slug:kind>/<n:number>/", trash.restore, name="restore"),
    path("armoury/", armoury.armoury, name="armoury"),
    path("armoury/stock/", armoury.stock_offer, name="stock_offer"),
    path("weapons/new/", armoury.item, {"kind": "weapon"}, name="new_weapon"),
    path("weapons/<n:number>/", armoury.item, {"kind": "weapon"}, name="weapon"),
    path("armour/new/", armoury.item, {"kind": "armour"}, name="new_armour"),
    path("armour/<n:number>/", armoury.item, {"kind": "armour"}, name="armour"),
    path("characters/new/", characters.new, name="new_character"),
    path("characters/make/", proposals.new, name="make_character"),
    path("characters/<n:number>/edit/", characters.edit, name="edit_character"),
    path("characters/<n:number>/duplicate/", characters.duplicate, name="duplicate_character"),
    path("characters/<n:number>/give/", characters.give, name="give_character"),
    path("carried/<n:number>/", characters.carried_weapon, name="carried_weapon"),
]

_calculator = [
    path("", calculator.calculator, name="calculator"),
    path("form/", calculator.form, name="calculator_form"),
    path("preview/", calculator.preview, name="calculator_preview"),
    path("roll/", calculator.roll, name="calculator_roll"),
]

_table = [
    path("", table.screen, name="table"),
    path("live/", live.table, name="table_live"),
    path("handout.webp", handouts.table_picture, name="table_handout"),
    path("picture.webp", table.picture, name="table_picture"),
    path("portraits/<slug:digest>.webp", table.portrait, name="table_portrait"),
    path("tiles/<int:column>-<int:row>.jpg", table.tile, name="table_tile"),
]

urlpatterns = [
    # Routes are tried in order, and most requests are a fight's.
    path("c/<slug:slug>/encounters/<n:number>/", include(_encounter)),
    path("table/<slug:token>/", include(_table)),
    path("setup/<slug:token>/", first_run.setup, name="setup"),
    path("c/<slug:slug>/", include(_campaign)),
    path("", include("combat.web.transfer.urls")),
    path("c/<slug:slug>/", include("combat.web.maps.urls")),
    path("c/<slug:slug>/", include("combat.web.chat.urls")),
    path("c/<slug:slug>/encounters/new/", encounters.new, name="new_encounter"),
    path("c/<slug:slug>/characters/<n:number>/", include(_sheet)),
    path("calculator/", include(_calculator)),
    path("", include("combat.web.rulebook.urls")),
]

from django.urls import include, path

from combat.views import calculator, commands, encounters, rolls, sheets

# The pages address these relatively, so that one cached fragment serves every campaign.
_encounter = [
    path("", encounters.encounter, name="encounter"),
    path("form/", rolls.form, name="roll_form"),
    path("preview/", rolls.preview, name="preview"),
    path("roll/", rolls.roll, name="roll"),
    path("reopen/<n:entry>/", rolls.reopen, name="reopen"),
    path("do/<slug:name>/", commands.command, name="command"),
    path("dialog/<slug:name>/", commands.dialog, name="dialog"),
    path("live/", encounters.live, name="encounter_live"),
    path("log/", encounters.log, name="log"),
    path("log.<slug:extension>", encounters.download, name="log_download"),
    path("edit/", encounters.edit, name="edit_encounter"),
    path("duplicate/", encounters.duplicate, name="duplicate_encounter"),
]

_sheet = [
    path("", sheets.sheet, name="sheet"),
    path("live/", sheets.live, name="sheet_live"),
    path("equipment/", sheets.equipment, name="equipment"),
    path("notes/", sheets.notes, name="notes"),
]

_calculator = [
    path("", calculator.calculator, name="calculator"),
    path("form/", calculator.form, name="calculator_form"),
    path("preview/", calculator.preview, name="calculator_preview"),
    path("roll/", calculator.roll, name="calculator_roll"),
]

urlpatterns = [
    path("c/<slug:slug>/encounters/<n:number>/", include(_encounter)),
    path("c/<slug:slug>/encounters/new/", encounters.new, name="new_encounter"),
    path("c/<slug:slug>/characters/<n:number>/", include(_sheet)),
    path("calculator/", include(_calculator)),
    path("", include("combat.views.rulebook_urls")),
]

from django.urls import include, path

from combat.web.transfer import copying_views as copying
from combat.web.transfer import sheet_views as sheet_import
from combat.web.transfer import views as transfer

_campaign = [
    path("", sheet_import.hub, name="transfer"),
    path("preview/", sheet_import.preview, name="preview_sheet"),
    path("save/", sheet_import.save, name="save_sheet"),
    path("archive.json", transfer.download_archive, name="download_archive"),
    path("archive.json.gz", transfer.download_archive, {"compressed": True}, name="download_compressed_archive"),
    path("<slug:kind>.<slug:extension>", transfer.download_sheet, name="download_sheet"),
    path("templates/<slug:kind>.<slug:extension>", transfer.download_sheet, {"template": True}, name="sheet_template"),
]

urlpatterns = [
    path("campaigns/import/", transfer.upload_archive, name="upload_archive"),
    path("c/<slug:slug>/copy/equipment/", copying.copy_equipment, name="copy_equipment"),
    path("c/<slug:slug>/copy/<slug:kind>/<n:number>/", copying.copy, name="copy"),
    path("c/<slug:slug>/transfer/", include(_campaign)),
]

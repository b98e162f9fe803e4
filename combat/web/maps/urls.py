from django.urls import path

from combat.web.maps import editor_views as map_editor
from combat.web.maps import views as maps

urlpatterns = [
    path("maps/", maps.listing, name="maps"),
    path("maps/new/", maps.new, name="new_map"),
    path("maps/upload/", maps.upload, name="upload_map"),
    path("maps/<n:number>/", map_editor.editor, name="map"),
    path("maps/<n:number>/rename/", maps.rename, name="rename_map"),
    path("maps/<n:number>/grid/", map_editor.preview, name="map_preview"),
    path("maps/<n:number>/drawing/", map_editor.drawing, name="map_drawing"),
    path("maps/<n:number>/fight/", maps.fight, name="fight_on_map"),
    path("pictures/<n:number>.webp", maps.picture, {"column": "data"}, name="picture"),
    path("pictures/<n:number>-small.webp", maps.picture, {"column": "thumbnail"}, name="thumbnail"),
]

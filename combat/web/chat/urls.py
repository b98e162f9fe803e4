from django.urls import path

from combat.web.chat import handout_views as handouts
from combat.web.chat import views

urlpatterns = [
    path("say/", views.say, name="say"),
    path("messages/", views.history, name="messages"),
    path("encounters/<n:number>/ping/", views.ping, name="ping"),
    path("handouts/", handouts.listing, name="handouts"),
    path("handouts/new/", handouts.edit, name="new_handout"),
    path("handouts/<n:number>/", handouts.handout, name="handout"),
    path("handouts/<n:number>/edit/", handouts.edit, name="edit_handout"),
    path("handouts/<n:number>/do/", handouts.change, name="change_handout"),
    path("handouts/<n:number>/picture.webp", handouts.picture, name="handout_picture"),
]

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaign.models import Campaign
from combat.models import Handout
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.routes import SCREEN
from tests.streams import streamed

HOME, TABLE = "/c/demo/", f"/table/{SCREEN}/"
HANDOUT = f"{HOME}handouts/1/"


def upload(data):
    return SimpleUploadedFile("traitor.png", data)


def wide_picture():
    file = io.BytesIO()
    Image.new("RGB", (5120, 40), "teal").save(file, "PNG")
    return file.getvalue()


def test_players_and_the_table_have_a_handout_only_as_long_as_the_gm_says(cast):
    def finding():
        statuses = [cast.player.get(url).status_code for url in (HANDOUT, f"{HANDOUT}picture.webp")]
        listed = "Ransom" in cast.player.get(f"{HOME}handouts/").text
        assert statuses == [200 if listed else 404] * 2
        assert ("Ransom" in streamed(cast.player, HOME)["chat"]) == listed
        on_the_table = "Pay &lt;now&gt;" in streamed(cast.anonymous, TABLE)["handout"]
        assert cast.anonymous.get(f"{TABLE}handout.webp").status_code == (200 if on_the_table else 404)
        assert ("data-url" in streamed(cast.player, HOME)["on-show"]) == on_the_table
        return listed, on_the_table

    Campaign.objects.update(screen_token=SCREEN)
    cast.gm.post(f"{HOME}handouts/new/", {"name": "Ransom", "text": "Pay <now>", "file": upload(wide_picture())})
    assert finding() == (False, False)
    for change, expected in (("show", (True, True)), ("put_away", (True, False)), ("take_back", (False, False))):
        cast.gm.post(f"{HANDOUT}do/", {"do": change})
        assert finding() == expected
    cast.gm.post(f"{HANDOUT}edit/", {"name": "Ransom note", "text": "Pay <now>", "also": ""})
    assert finding() == (True, True)
    cast.gm.post(f"{HOME}delete/handout/1/")
    assert finding() == (False, False)
    cast.gm.post(f"{HOME}restore/handout/1/")
    assert finding() == (True, False)

    twin = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    picture = cast.gm.get(f"/c/{twin.slug}/handouts/1/picture.webp").content
    assert Image.open(io.BytesIO(picture)).size == (2560, 20)


def test_a_bad_picture_is_explained_and_the_text_is_kept(cast, monkeypatch):
    monkeypatch.setattr("combat.web.chat.handout_form.MAX_HANDOUT_BYTES", 2**20)
    for data, why in ((b"%PDF-1.7", "That file is a PDF"), (b"x" * (2**20 + 1), "larger than the limit of 1 MB")):
        reply = cast.gm.post(f"{HOME}handouts/new/", {"text": "Dear Anna", "file": upload(data)})
        assert (reply.status_code, why in reply.text, "Dear Anna" in reply.text) == (422, True, True)
    assert "needs a text or a picture" in cast.gm.post(f"{HOME}handouts/new/", {"name": "Empty"}).text
    assert not Handout.objects.exists()
    assert cast.gm.post(f"{HOME}handouts/new/?back=//example.org/", {"text": "Hi"}).url == f"{HOME}#handouts"

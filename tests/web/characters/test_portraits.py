"""Pictures on tokens and sheets."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaign.models import Campaign, Character, Portrait
from campaign.services import campaigns
from combat.transfer.archive import importing
from combat.transfer.copying import sending
from tests.archives import dumps
from tests.routes import FACES, SCREEN
from tests.web.characters.test_proposals import SHEET, answer, vasquez

GUARD = "/c/demo/characters/2/"


def red_and_blue():
    picture, file = Image.new("RGB", (200, 100), "red"), BytesIO()
    picture.paste("blue", (100, 0, 200, 100))
    picture.save(file, "PNG")
    return file.getvalue()


def upload(client, sheet, data, **crop):
    values = {"file": SimpleUploadedFile("face.png", data), "x": 1, "y": 0.5, "zoom": 2}
    return client.post(f"{sheet}picture/", values | crop)


def test_a_templates_picture_is_cropped_and_reaches_its_copies_and_every_copy_of_the_campaign(cast, table):
    assert upload(cast.gm, GUARD, red_and_blue()).json() == {"url": GUARD}
    guard = Character.objects.get(name="Guard")
    address = f"portraits/{guard.portrait}.webp"
    assert cast.player.get(table.url).text.count(address) == 3
    with Image.open(BytesIO(cast.player.get(table.url + address).content)) as picture:
        assert picture.size == (256, 256)
        assert picture.getextrema()[0][1] < 20
    assert not Portrait.objects.filter(digest=FACES["guard"]).exists()

    cast.gm.post(f"{GUARD}gear/", {"name": "Keys", "count": 2})
    cast.gm.post(f"{GUARD}duplicate/")
    twin = Character.objects.latest("number")
    other = campaigns.create_campaign(Campaign(name="Other"), cast.gm.user)
    sending.send(cast.campaign, [guard], other)
    imported = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    for copy in (twin, Character.living(other).last(), Character.living(imported).get(number=guard.number)):
        assert copy.pk != guard.pk
        assert copy.gear == "2 × Keys"
        assert cast.gm.get(f"/c/{copy.campaign.slug}/characters/{copy.number}/{address}").status_code == 200


def test_a_players_picture_waits_for_the_gm(cast, table):
    upload(cast.player, SHEET, red_and_blue())
    address = f"portraits/{Portrait.objects.latest('number').digest}.webp"
    assert vasquez().portrait == FACES["vasquez"]
    assert cast.gm.get(SHEET + address).status_code == 200
    answer(cast.gm, "approve")
    assert address in cast.player.get(table.url).text


def test_a_picture_is_served_only_while_someone_who_has_it_is_seen(cast, table):
    Campaign.objects.update(screen_token=SCREEN)

    def statuses(name):
        pages = ((cast.player, table.url), (cast.anonymous, f"/table/{SCREEN}/"))
        for client, page in pages:
            status = client.get(f"{page}portraits/{FACES[name]}.webp").status_code
            assert (FACES[name] in client.get(page).text) == (status == 200)
            yield status

    assert set(statuses("soldier")) == {404}
    assert cast.player.get(f"{SHEET}portraits/{FACES['soldier']}.webp").status_code == 404
    assert cast.gm.get(f"{table.url}portraits/{FACES['soldier']}.webp").status_code == 200
    assert set(statuses("guard")) == {200}
    table.do("fog", fog="sight")
    for number in (1, 2, 3):
        table.do("place", fighter=f"Guard {number}", place=f"14,{number + 2}")
    assert set(statuses("guard")) == {404}


def test_a_bad_picture_is_refused_with_its_cause(cast):
    huge = BytesIO()
    Image.new("1", (9000, 9000)).save(huge, "PNG")
    for data, crop, cause in (
        (b"%PDF-1.7", {}, "The file is a PDF"),
        (red_and_blue()[:120], {}, "cut short"),
        (huge.getvalue(), {}, "9,000 × 9,000 pixels"),
        (red_and_blue(), {"zoom": "nan"}, "crop"),
    ):
        assert cause in upload(cast.gm, SHEET, data, **crop).json()["problem"]
    assert vasquez().portrait == FACES["vasquez"]

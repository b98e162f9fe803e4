"""Characters' pictures. Undo passes over them, so one that nothing shows any more can be deleted."""

from io import BytesIO

from PIL import Image

from campaign.models import Campaign, Character, Portrait, Proposal
from campaign.services.writing import insert
from campaign.terms import TEMPLATE_KINDS, CharacterKind
from combat.engine.upkeep.labels import unmarked
from combat.services.pictures import digest_of


def cropped(picture: bytes, x: float, y: float, zoom: float) -> bytes:
    """A square of a WebP that Knockdown itself has encoded. `x` and `y` are its centre, as shares of the picture."""
    with Image.open(BytesIO(picture), formats=["WEBP"]) as image:
        side = max(1, round(min(image.size) / zoom))
        left = min(max(0, round(x * image.width - side / 2)), image.width - side)
        top = min(max(0, round(y * image.height - side / 2)), image.height - side)
        square = image.resize((Portrait.SIDE, Portrait.SIDE), box=(left, top, left + side, top + side))
    encoded = BytesIO()
    square.save(encoded, "WEBP", quality=85)
    return encoded.getvalue()


def keep(locked: Campaign, data: bytes) -> str:
    """Returns the digest. Put it to use in the same transaction, or `discard_unused` may take the picture."""
    digest = digest_of(data)
    if not Portrait.living(locked).filter(digest=digest).exists():
        insert(locked, Portrait(digest=digest, data=data))
    return digest


def discard_unused(locked: Campaign) -> None:
    shown = Character.objects.filter(campaign=locked).values("portrait")
    proposed = Proposal.objects.filter(character__campaign=locked, key="portrait").values_list("value", flat=True)
    Portrait.living(locked).exclude(digest__in=shown).exclude(digest__in=list(filter(None, proposed))).delete()


def put(locked: Campaign, character: Character, digest: str) -> None:
    """A template's copies follow it, unless they have been given a name or a picture of their own."""
    characters = Character.objects.filter(campaign=locked)
    character, alike = characters.get(pk=character.pk), []
    if character.kind in TEMPLATE_KINDS:
        copies = characters.filter(kind=CharacterKind.COPY, portrait=character.portrait).values_list("pk", "name")
        alike = [pk for pk, name in copies if character.name in (name, unmarked(name))]
    characters.filter(pk__in=[character.pk, *alike]).update(portrait=digest)
    discard_unused(locked)

"""Players' changes to their own sheets. Each becomes a Proposal, which is carried out at once unless it must wait."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from django.db import models, transaction
from django.db.models import F, Q, QuerySet

from campaign import gear
from campaign.models import Armour, Campaign, Character, Proposal, User, Weapon
from campaign.models.campaign import PlayersEdit
from campaign.models.proposal import Subject
from campaign.services.namesakes import require_free_name
from campaign.services.writing import Seen, chatting, insert, merged, writing
from campaign.skills import MAX_SKILLS
from campaign.terms import CharacterKind, RefusedError
from combat.engine.upkeep.equipment import require_room
from combat.models import Combatant
from combat.rulebook.store import rulebook_for
from combat.services import characters, portraits
from combat.store import rows
from combat.store.loading import load_sheet

MAX_WAITING = 200
# Of one player's, beyond which only the GM makes more.
MAX_CHARACTERS = 20

_ARMOURY: dict[str, type[Weapon | Armour]] = {"weapon": Weapon, "armour": Armour}


class Wish(NamedTuple):
    subject: Subject
    key: str = ""
    value: Any = None


def standing(campaign: Campaign | int) -> QuerySet[Proposal]:
    """Oldest first. A proposal lapses when its character is deleted, or goes to another player."""
    own = Proposal.objects.filter(character__campaign=campaign, character__deleted_at=None, user=F("character__owner"))
    return own.filter(~Q(subject=Subject.DRAFT) | Q(character__kind=CharacterKind.DRAFT)).order_by("pk")


def on(character: Character) -> QuerySet[Proposal]:
    return standing(character.campaign_id).filter(character=character)


def gear_asked(character: Character) -> dict[str, int]:
    """How many more of each item the player has asked for."""
    return {proposal.key: proposal.value for proposal in on(character).filter(subject=Subject.GEAR, declined=False)}


def is_free(campaign: Campaign, character: Character) -> bool:
    """Whether the player needs nobody's approval. An NPC that is lent to a player stays the GM's."""
    if campaign.players_edit != PlayersEdit.FREELY or character.kind not in (CharacterKind.PLAYER, CharacterKind.DRAFT):
        return False
    return not Combatant.fighting(campaign).filter(character=character).exists()


def column(name: str) -> "models.Field[Any, Any]":
    field = Character._meta.get_field(name)
    assert isinstance(field, models.Field)
    return field


def armoury_item(campaign: Campaign | int, key: str) -> Weapon | Armour | None:
    kind, _, number = key.partition(":")
    return _ARMOURY[kind].living(campaign).filter(number=int(number)).first()


def _values(character: Character, proposals: Iterable[Proposal]) -> dict[str, Any]:
    """The fields that these proposals would give the character."""
    values: dict[str, Any] = {}
    for proposal in proposals:
        if proposal.subject == Subject.FIELD:
            values[proposal.key] = column(proposal.key).to_python(proposal.value)
        elif proposal.subject == Subject.SKILL:
            levels = values.get("skills", character.skills) | {proposal.key: proposal.value}
            values["skills"] = {name: level for name, level in levels.items() if level is not None}
        elif proposal.subject == Subject.GEAR:
            values["gear"] = gear.changed(values.get("gear", character.gear), proposal.key, proposal.value)
        elif proposal.subject == Subject.DRAFT:
            values |= {"kind": CharacterKind.PLAYER}
    return values


def as_proposed(character: Character) -> Character:
    """An unsaved copy with the fields and skills that wait, for the player to go on editing."""
    proposed, waiting = copy(character), on(character).filter(declined=False)
    for name, value in _values(character, waiting.filter(subject__in=[Subject.FIELD, Subject.SKILL])).items():
        setattr(proposed, name, value)
    return proposed


def _require_player_name(character: Character, name: str) -> None:
    require_free_name(rows.twin(character, id=character.pk, kind=CharacterKind.PLAYER), name)


def _require_possible(campaign: Campaign, character: Character, wish: Wish) -> None:
    """Tells the player now what would be refused on approval."""
    if wish.subject == Subject.FIELD and wish.key == "name":
        _require_player_name(character, wish.value)
    elif wish.subject == Subject.GEAR:
        gear.changed(character.gear, wish.key, wish.value)
    elif wish.subject in (Subject.GIVE, Subject.TAKE):
        sheet = load_sheet(character, rulebook_for(campaign))
        if wish.subject == Subject.TAKE and all(piece.key != wish.key for piece in sheet.equipment):
            raise RefusedError(f"{character} no longer has that")
        if wish.subject == Subject.GIVE and (item := armoury_item(campaign, wish.key)):
            require_room(sheet, rows.item_of(item))


def _changes_nothing(character: Character, wish: Wish) -> bool:
    if wish.subject == Subject.FIELD:
        return bool(getattr(character, wish.key) == wish.value)
    if wish.subject == Subject.SKILL:
        return bool(character.skills.get(wish.key) == wish.value)
    return wish.subject == Subject.GEAR and not wish.value


def _note(campaign: Campaign, character: Character, user: User, wish: Wish) -> Proposal | None:
    """Replaces an earlier wish about the same thing. Counts of gear add up, and a second weapon is a second wish."""
    if wish.subject == Subject.GEAR:
        counts, earlier = gear.read(character.gear), gear_asked(character)
        name = gear.spelling(earlier | counts, wish.key)
        wish = Wish(Subject.GEAR, name, max(earlier.get(name, 0) + wish.value, -counts.get(name, 0)))
    _require_possible(campaign, character, wish)
    same = Proposal.objects.filter(character=character, subject=wish.subject, key=wish.key)
    is_weapon = wish.subject == Subject.GIVE and wish.key.startswith("weapon:")
    (same.filter(declined=True) if is_weapon else same).delete()
    if _changes_nothing(character, wish):
        return None
    with chatting(campaign):
        return Proposal.objects.create(character=character, user=user, **wish._asdict())


def _carry_out(campaign: Campaign, character: Character, author: str, proposals: Sequence[Proposal]) -> None:
    """Call it in a transaction that holds the lock. Equipment that is gone by now is passed over."""
    values = _values(character, proposals)
    if len(values.get("skills", ())) > MAX_SKILLS:
        raise RefusedError(f"a character can have at most {MAX_SKILLS} skills")
    if "kind" in values:
        _require_player_name(character, character.name)
    portrait = values.pop("portrait", character.portrait)
    if values:
        characters.change_sheet(campaign, character, author, characters.editing(values))
    held = {piece.key for piece in load_sheet(character, rulebook_for(campaign)).equipment}
    for proposal in proposals:
        if proposal.subject == Subject.TAKE and proposal.key in held:
            characters.click(campaign, character, author, characters.dropping(proposal.key))
    for proposal in proposals:
        if proposal.subject == Subject.GIVE and (item := armoury_item(campaign, proposal.key)):
            characters.click(campaign, character, author, characters.equipping(item))
    with writing(campaign) as locked:
        Proposal.objects.filter(pk__in=[proposal.pk for proposal in proposals]).delete()
        portraits.put(locked, character, portrait)


def _require_allowed(locked: Campaign) -> None:
    if locked.players_edit == PlayersEdit.NEVER:
        raise RefusedError("the GM edits the characters in this campaign")


@transaction.atomic
def propose(campaign: Campaign, character: Character, user: User, wishes: Iterable[Wish]) -> bool:
    """Returns whether anything now waits for the GM because of it."""
    with writing(campaign) as locked:
        _require_allowed(locked)
        character.refresh_from_db()
        if character.owner_id != user.pk or character.removed:
            raise RefusedError(f"{character} is no longer yours")
        noted = [proposal for wish in wishes if (proposal := _note(locked, character, user, wish))]
        if on(character).count() > MAX_WAITING:
            raise RefusedError(f"at most {MAX_WAITING} changes can wait for the GM")
        if noted and character.kind == CharacterKind.DRAFT:
            _note(locked, character, user, Wish(Subject.DRAFT))
        portraits.discard_unused(locked)
    if character.kind != CharacterKind.DRAFT and not is_free(locked, character):
        return bool(noted)
    _carry_out(campaign, character, user.username, noted)
    return False


@transaction.atomic
def edit(campaign: Campaign, character: Character, user: User, values: Mapping[str, Any], seen: Seen) -> bool:
    """Proposes the values of a form that showed the character `as_proposed`."""
    with writing(campaign):
        character.refresh_from_db()
        shown = as_proposed(character)
        mine = merged(shown, values, seen)
    levels = mine.pop("skills", shown.skills)
    skills = (name for name in shown.skills | levels if levels.get(name) != shown.skills.get(name))
    wishes = [Wish(Subject.FIELD, name, value) for name, value in mine.items()]
    wishes += [Wish(Subject.SKILL, name, levels.get(name)) for name in skills]
    return propose(campaign, character, user, wishes)


def create(campaign: Campaign, character: Character, user: User) -> Character:
    """Saves a player's new character, as a draft if the GM approves changes."""
    with writing(campaign) as locked:
        _require_allowed(locked)
        if Character.living(locked).filter(owner=user).count() >= MAX_CHARACTERS:
            raise RefusedError(f"you have {MAX_CHARACTERS} characters already: ask the GM to delete one")
        is_draft = locked.players_edit != PlayersEdit.FREELY
        character.campaign, character.owner = locked, user
        character.kind = CharacterKind.DRAFT if is_draft else CharacterKind.PLAYER
        _require_player_name(character, character.name)
        require_free_name(character, character.name)
        insert(locked, character)
        if is_draft:
            _note(locked, character, user, Wish(Subject.DRAFT))
    return character


def _as_shown(character: Character, keys: Collection[int]) -> list[Proposal]:
    character.refresh_from_db()
    found = [proposal for proposal in on(character).filter(declined=False) if proposal.pk in keys]
    if not found or len(found) < len(keys):
        raise RefusedError("that has changed since the page showed it, so nothing was done: look at it again")
    return found


@transaction.atomic
def approve(campaign: Campaign, character: Character, author: str, keys: Collection[int], by_gm: bool) -> None:
    """A player may carry out what has waited, once nothing holds it back: after a fight, for one."""
    with writing(campaign) as locked:
        proposals = _as_shown(character, keys)
        if not (by_gm or is_free(locked, character)):
            raise RefusedError("that waits for the GM")
    _carry_out(campaign, character, author, proposals)


def decline(campaign: Campaign, character: Character, keys: Collection[int]) -> None:
    with writing(campaign):
        on(character).filter(pk__in=[proposal.pk for proposal in _as_shown(character, keys)]).update(declined=True)


def withdraw(campaign: Campaign, character: Character, keys: Collection[int]) -> None:
    """Takes back what waits, or clears what was declined. A draft is deleted instead."""
    with writing(campaign) as locked:
        wanted = [proposal.pk for proposal in on(character).exclude(subject=Subject.DRAFT) if proposal.pk in keys]
        Proposal.objects.filter(pk__in=wanted).delete()
        portraits.discard_unused(locked)

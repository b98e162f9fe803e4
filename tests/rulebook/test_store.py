"""The rows are what is read."""

from decimal import Decimal

import pytest

from campaign import cache
from combat.models import TABLE_MODELS, Snapshot
from combat.rulebook import store
from combat.rulebook.stock import STOCK
from combat.rules.tables import ModifierRow
from combat.services.rulebooks import save_rulebook
from tests.rulebook.editor import with_row


@pytest.fixture(autouse=True)
def new_process():
    cache._SHARED.clear()


def test_the_rows_are_read_and_the_history_is_not(db):
    Snapshot.objects.all().delete()
    TABLE_MODELS["numbers"].objects.filter(key="tackle_speed").update(value=17)
    assert store.rulebook_for(None).whole("tackle_speed") == 17


def test_the_rows_give_back_the_digest_that_they_were_saved_under_and_are_read_once(db, django_assert_num_queries):
    version = store.version_for(None)
    assert (version.book, version.digest) == (STOCK, store.digest_of(version.book))
    with django_assert_num_queries(1):
        assert store.rulebook_for(None) is version.book


def test_rows_that_were_saved_after_their_record_was_read_do_not_pass_for_its_version(db):
    stale = store.record_for(None)
    faster = with_row(STOCK, "numbers", "tackle_speed", value=Decimal(17))
    save_rulebook(store.record_for(None), faster, "", "Faster")
    cache._SHARED.clear()
    version = store.in_force(stale)
    assert version.book.whole("tackle_speed") == 17
    assert version.digest == store.digest_of(version.book)


def test_a_rulebook_of_the_longest_rows_uses_up_no_less_of_the_caches_allowance_than_it_takes(db):
    rows = tuple(ModifierRow(key=f"own_{n:050}", label=f"🎲{n:079}", value=-99, enabled=True) for n in range(75))
    save_rulebook(store.record_for(None), STOCK.replaced(fire_modifiers=(*STOCK.fire_modifiers, *rows)), "", "More")
    cache._SHARED.clear()
    book = store.rulebook_for(None)
    assert len(book.fire_modifiers) > len(rows)
    assert cache.size_of(book) <= cache._SHARED.currsize

from urllib.parse import unquote

import pytest

from campaign.file_names import file_stem
from campaign.models import Campaign
from combat.models import Encounter
from tests.rulebook.editor import Editor


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Warehouse raid", "warehouse-raid"),
        ("Éloïse's run", "eloises-run"),
        ("Łódź", "łódź"),
        ("Дым / Снег 2", "дым-снег-2"),
        ("धुआँ", "धुआँ"),
        ("???", ""),
    ],
)
def test_a_file_name_keeps_the_letters_of_any_script(name, stem):
    assert file_stem(name) == stem


def test_downloads_are_named_in_the_script_of_what_they_hold(cast):
    Campaign.objects.update(name="Дым")
    Encounter.objects.update(name="Дым")
    for url in (Editor(cast.gm).url + "download/", "/c/demo/encounters/1/log.csv"):
        assert "''дым" in unquote(cast.gm.get(url)["Content-Disposition"])

import pytest

from campaign.models import Campaign, Role
from tests.conftest import signed_in
from tests.rulebook.editor import Editor


@pytest.fixture
def editor(request, db):
    """The GM's editor: of the sample campaign when the test uses the cast, else of an empty one, which is quicker."""
    if "cast" in request.fixturenames:
        return Editor(request.getfixturevalue("cast").gm)
    gm = signed_in("gm")
    Campaign.objects.create(name="Empty", slug="demo").memberships.create(user=gm.user, role=Role.GM)
    return Editor(gm)
